package compile

import (
	"github.com/krait/krait/internal/compile/schema"
	ast "github.com/krait/krait/internal/syntax"
)

// Simplify makes in the tree itself the rewrites that Compile makes as it goes. It is what
// ast.parse shows when asked to optimise.
func Simplify(tree ast.Mod, optimize int) {
	schema.Rewrite(tree, func(node any) any {
		switch n := node.(type) {
		case *ast.Name:
			if n.ID == "__debug__" && n.Ctx == ast.Load {
				return &ast.Constant{Span: n.Span, Value: optimize == 0}
			}
		case *ast.BinOp:
			if formatted := percentAsFString(n); formatted != nil {
				return formatted
			}
		case *ast.MatchValue:
			n.Value = foldPatternLiteral(n.Value)
		case *ast.MatchMapping:
			for i, key := range n.Keys {
				n.Keys[i] = foldPatternLiteral(key)
			}
		case *ast.Module:
			n.Body = stripDocstring(n.Body, optimize)
		case *ast.ClassDef:
			n.Body = stripDocstring(n.Body, optimize)
		case *ast.FunctionDef:
			n.Body = stripDocstring(n.Body, optimize)
		}
		return node
	})
}

func foldPatternLiteral(e ast.Expr) ast.Expr {
	if _, isLiteral := e.(*ast.Constant); !isLiteral {
		if value, ok := patternLiteral(e); ok {
			return &ast.Constant{Span: e.Pos(), Value: value}
		}
	}
	return e
}

// stripDocstring leaves a body that is not empty and does not start with a string.
func stripDocstring(body []ast.Stmt, optimize int) []ast.Stmt {
	doc := docstring(body)
	if doc == nil || optimize < 2 {
		return body
	}
	if len(body) == 1 {
		at := body[0].Pos()
		at.EndLine, at.EndCol = at.Line, at.Col+int32(len("pass"))
		return []ast.Stmt{&ast.Pass{Span: at}}
	}
	if next := docstring(body[1:]); next != nil {
		body[1].(*ast.ExprStmt).Value = &ast.JoinedStr{Span: next.Span, Values: []ast.Expr{next}}
	}
	return body[1:]
}

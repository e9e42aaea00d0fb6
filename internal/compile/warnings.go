package compile

import (
	"slices"

	"github.com/krait/krait/internal/compile/constant"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

const missingComma = "; perhaps you missed a comma?"

func (c *compiler) warn(at ast.Span, format string, args ...any) {
	warning := scope.ErrorAt(at, format, args...)
	if c.Warn == nil || c.warned[*warning] {
		return
	}
	if c.warned == nil {
		c.warned = map[ast.Error]bool{}
	}
	c.warned[*warning] = true
	if err := c.Warn(warning); err != nil {
		scope.Abort(err)
	}
}

// evidentType is the name of an expression's type if its form alone decides that, or "".
func evidentType(node ast.Expr) string {
	switch e := node.(type) {
	case *ast.Constant:
		return constant.TypeName(literalValue(e.Value))
	case *ast.Tuple:
		return "tuple"
	case *ast.List, *ast.ListComp:
		return "list"
	case *ast.Dict, *ast.DictComp:
		return "dict"
	case *ast.Set, *ast.SetComp:
		return "set"
	case *ast.GeneratorExp:
		return "generator"
	case *ast.Lambda:
		return "function"
	case *ast.JoinedStr, *ast.FormattedValue:
		return "str"
	case *ast.TemplateStr, *ast.Interpolation:
		return "string.templatelib.Template"
	}
	return ""
}

func (c *compiler) checkCallable(e ast.Expr) {
	if name := evidentType(e); name != "" && name != "function" {
		c.warn(e.Pos(), "'%s' object is not callable"+missingComma, name)
	}
}

func (c *compiler) checkSubscript(e *ast.Subscript) {
	switch name := evidentType(e.Value); name {
	case "", "dict":
	case "str", "bytes", "tuple", "list":
		if index := evidentType(e.Slice); index != "" && index != "int" && index != "bool" {
			c.warn(e.Value.Pos(), "%s indices must be integers or slices, not %s"+missingComma, name, index)
		}
	default:
		c.warn(e.Value.Pos(), "'%s' object is not subscriptable"+missingComma, name)
	}
}

// lacksIdentity reports whether e is a literal that need not be the same object each time.
func lacksIdentity(node ast.Expr) bool {
	switch e := node.(type) {
	case *ast.Tuple:
		return !slices.ContainsFunc(e.Elts, func(item ast.Expr) bool {
			_, ok := item.(*ast.Constant)
			return !ok
		})
	case *ast.Constant:
		switch e.Value.(type) {
		case nil, bool, ast.Ellipsis:
			return false
		}
		return true
	}
	return false
}

func (c *compiler) checkIdentityTests(e *ast.Compare) {
	left := e.Left
	for i, right := range e.Comparators {
		if op := e.Ops[i]; op == ast.Is || op == ast.IsNot {
			literal, format := left, `"is" with '%s' literal. Did you mean "=="?`
			if !lacksIdentity(left) {
				literal = right
			}
			if op == ast.IsNot {
				format = `"is not" with '%s' literal. Did you mean "!="?`
			}
			if lacksIdentity(literal) {
				c.warn(e.Span, format, evidentType(literal))
				return
			}
		}
		left = right
	}
}

func (c *compiler) checkAssertion(s *ast.Assert) {
	tuple, isTuple := s.Test.(*ast.Tuple)
	literal, isLiteral := s.Test.(*ast.Constant)
	if isTuple && len(tuple.Elts) > 0 || isLiteral && evidentType(literal) == "tuple" && constant.Truth(literal.Value) {
		c.warn(s.Span, "assertion is always true, perhaps remove parentheses?")
	}
}

// checkFinallyExit warns of a statement that would swallow an exception (PEP 765).
func (u *unit) checkFinallyExit(at ast.Span, keyword string) {
	for i := len(u.regions) - 1; i >= 0 && !u.regions[i].isLoop(); i-- {
		if kind := u.regions[i].kind; kind == finallyBody || kind == raisedFinally || kind == pendingReturn {
			u.warn(at, "'%s' in a 'finally' block", keyword)
			return
		}
	}
}

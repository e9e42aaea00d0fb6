package compile

import (
	"slices"
	"strings"
	"unicode/utf8"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// docstring is the string that opens a body, or nil.
func docstring(body []ast.Stmt) *ast.Constant {
	if len(body) == 0 {
		return nil
	}
	if s, ok := body[0].(*ast.ExprStmt); ok {
		if literal, ok := s.Value.(*ast.Constant); ok {
			if _, ok := literal.Value.(string); ok {
				return literal
			}
		}
	}
	return nil
}

// dedent removes the indentation that the lines of a docstring share, and all of the first line's.
func dedent(doc string) string {
	doc = strings.TrimLeft(expandTabs(doc), " ")
	first := strings.IndexByte(doc, '\n') + 1
	if first == 0 {
		return doc
	}
	margin := len(doc)
	for line := range strings.Lines(doc[first:]) {
		if content := strings.TrimLeft(line, " "); content != "\n" && content != "" {
			margin = min(margin, len(line)-len(content))
		}
	}
	if margin == len(doc) || margin == 0 {
		return doc
	}
	var out strings.Builder
	out.Grow(len(doc))
	out.WriteString(doc[:first])
	for line := range strings.Lines(doc[first:]) {
		out.WriteString(line[min(margin, len(line)-len(strings.TrimLeft(line, " "))):])
	}
	return out.String()
}

func expandTabs(s string) string {
	if !strings.Contains(s, "\t") {
		return s
	}
	var out []byte
	column := 0
	for _, c := range []byte(s) {
		switch {
		case c == '\t':
			out, column = append(out, "        "[column%8:]...), 0
			continue
		case c == '\n' || c == '\r':
			column = 0
		case utf8.RuneStart(c):
			column++
		}
		out = append(out, c)
	}
	return string(out)
}

// namespaceBody compiles the statements of a module or class.
func (u *unit) namespaceBody(body []ast.Stmt, start ast.Span) {
	top := u.Here()
	u.prepareAnnotations(start)
	if doc := docstring(body); doc != nil && (u.parent != nil || !u.interactive) {
		if body = body[1:]; u.Optimize < 2 {
			u.constant(doc.Span, dedent(doc.Value.(string)))
			u.store(nowhere, "__doc__")
		}
	}
	u.statements(body)
	if len(u.annotations) == 0 {
		return
	}
	if u.scope.Kind == scope.Module {
		u.EmitAt(top, func() { u.defineAnnotate(start, "__annotate__") })
	} else {
		u.defineAnnotate(start, "__annotate_func__")
	}
}

// decorated evaluates the decorators, then the definition, and binds the decorated result.
func (u *unit) decorated(at ast.Span, name string, decorators []ast.Expr, define func(firstLine int32)) {
	u.expressions(decorators)
	if len(decorators) > 0 {
		define(decorators[0].Pos().Line)
	} else {
		define(at.Line)
	}
	for _, decorator := range slices.Backward(decorators) {
		u.arg(decorator.Pos(), bc.Call, 0)
	}
	u.store(at, name)
}

func (u *unit) function(s *ast.FunctionDef) {
	u.decorated(s.Span, s.Name, s.DecoratorList, func(firstLine int32) {
		defaults := u.defaults(s.Span, s.Args)
		if len(s.TypeParams) > 0 {
			u.genericFunction(s, firstLine, defaults)
		} else {
			u.plainFunction(s, firstLine, defaults)
		}
	})
}

// defaults pushes the default values, and returns the function attributes that they are.
func (u *unit) defaults(at ast.Span, args *ast.Arguments) (attributes int) {
	if len(args.Defaults) > 0 {
		u.expressions(args.Defaults)
		u.arg(at, bc.BuildTuple, len(args.Defaults))
		attributes |= bc.FunctionDefaults
	}
	count := 0
	for i, value := range args.KwDefaults {
		if value != nil {
			u.constant(at, u.scope.Mangle(args.KwOnlyArgs[i].Arg))
			u.expression(value)
			count++
		}
	}
	if count > 0 {
		u.arg(at, bc.BuildMap, count)
		attributes |= bc.FunctionKwDefaults
	}
	return attributes
}

func (u *unit) setSignature(args *ast.Arguments) {
	code := u.code
	code.PosOnlyArgCount, code.KwOnlyArgCount = len(args.PosOnlyArgs), len(args.KwOnlyArgs)
	code.ArgCount = len(args.PosOnlyArgs) + len(args.Args)
	if args.VarArg != nil {
		code.Flags |= bc.FlagVarArgs
	}
	if args.KwArg != nil {
		code.Flags |= bc.FlagVarKeywords
	}
}

// plainFunction makes the function, given the defaults on the stack.
func (u *unit) plainFunction(s *ast.FunctionDef, firstLine int32, attributes int) {
	attributes |= u.functionAnnotations(s)
	f := u.enter(u.table.Of(s, scope.OfBody), s.Name, firstLine)
	f.setSignature(s.Args)
	body := s.Body
	if doc := docstring(body); doc != nil && u.Optimize < 2 {
		f.Consts.Add(dedent(doc.Value.(string)))
		f.code.Flags |= bc.FlagHasDocstring
		body = body[1:]
	} else if doc != nil && len(body) > 1 {
		body = body[1:]
	}
	f.resumableBody(func() {
		f.statements(body)
		f.returnNone()
	})
	u.makeFunction(s.Span, f, attributes)
}

func (u *unit) lambda(e *ast.Lambda) {
	attributes := u.defaults(e.Span, e.Args)
	f := u.enter(u.table.Of(e, scope.OfBody), "<lambda>", e.Line)
	f.setSignature(e.Args)
	f.expression(e.Body)
	f.op(e.Body.Pos(), bc.ReturnValue)
	u.makeFunction(e.Span, f, attributes)
}

func (u *unit) class(s *ast.ClassDef) {
	u.decorated(s.Span, s.Name, s.DecoratorList, func(firstLine int32) {
		if len(s.TypeParams) > 0 {
			u.genericClass(s, firstLine)
			return
		}
		u.beginClass(s, firstLine)
		u.callWith(s.Span, 2, s.Bases, s.Keywords)
	})
}

// beginClass pushes __build_class__ and its first two arguments.
func (u *unit) beginClass(s *ast.ClassDef, firstLine int32) {
	body := u.enter(u.table.Of(s, scope.OfBody), s.Name, firstLine)
	body.classBody(s, ast.Span{Line: firstLine, EndLine: firstLine})
	u.op(s.Span, bc.LoadBuildClass, bc.PushNull)
	u.makeFunction(s.Span, body, 0)
	u.constant(s.Span, s.Name)
}

func (u *unit) classBody(s *ast.ClassDef, start ast.Span) {
	u.load(start, "__name__")
	u.store(start, "__module__")
	u.constant(start, u.code.QualName)
	u.store(start, "__qualname__")
	u.integer(start, u.code.FirstLine)
	u.store(start, "__firstlineno__")
	if len(s.TypeParams) > 0 {
		u.load(start, scope.TypeParams)
		u.store(start, "__type_params__")
	}
	hasDictCell := u.scope.ClassCells.Index(scope.ClassDict) >= 0
	if hasDictCell {
		u.op(start, bc.LoadLocals)
		u.arg(start, bc.StoreDeref, u.cellIndex(scope.ClassDict, scope.Cell))
	}
	u.namespaceBody(s.Body, start)

	slices.Sort(u.staticAttributes.List)
	u.constant(nowhere, namesTuple(u.staticAttributes.List))
	u.store(nowhere, "__static_attributes__")
	if hasDictCell {
		u.arg(nowhere, bc.LoadClosure, u.cellIndex(scope.ClassDict, scope.Cell))
		u.store(nowhere, "__classdictcell__")
	}
	if u.scope.ClassCells.Index(scope.ClassCell) < 0 {
		u.returnNone()
		return
	}
	u.arg(nowhere, bc.LoadClosure, u.cellIndex(scope.ClassCell, scope.Cell))
	u.arg(nowhere, bc.Copy, 1)
	u.store(nowhere, "__classcell__")
	u.op(nowhere, bc.ReturnValue)
}

// noteStaticAttribute records an assignment to self.name for the enclosing class.
func (u *unit) noteStaticAttribute(target *ast.Attribute) {
	if receiver, ok := target.Value.(*ast.Name); !ok || receiver.ID != "self" {
		return
	}
	for outer := u.parent; outer != nil; outer = outer.parent {
		if outer.scope.Kind == scope.Class {
			outer.staticAttributes.Add(target.Attr)
			return
		}
	}
}

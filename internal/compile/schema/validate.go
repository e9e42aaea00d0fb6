package schema

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// Fault is what is wrong with a tree that a program built: a ValueError, or else a TypeError.
type Fault struct {
	Msg       string
	WrongType bool
}

func (f *Fault) Error() string { return f.Msg }

func require(ok bool, format string, args ...any) {
	if !ok {
		scope.Abort(&Fault{Msg: fmt.Sprintf(format, args...)})
	}
}

func requireName(target ast.Expr, message string) {
	if _, ok := target.(*ast.Name); !ok {
		scope.Abort(&Fault{Msg: message, WrongType: true})
	}
}

// Validate checks what the compiler takes for granted in a tree from the parser. The fields that
// are not optional must be filled in already, apart from the items of lists.
func Validate(tree ast.Mod) error {
	return scope.Catch(func() { validate(reflect.ValueOf(tree), ast.Load) })
}

func validate(node reflect.Value, context ast.Context) {
	class := ClassOf(node)
	if class.HasSpan {
		validateSpan(*SpanOf(node))
	}
	switch n := node.Interface().(type) {
	case ast.Expr:
		validateContext(n, context)
		validateExpression(n)
	case ast.Pattern:
		validatePattern(n)
	default:
		validateOther(n, class.Name)
	}
	for i := range class.Fields {
		if field := &class.Fields[i]; field.List && field.Of(node).Len() == 0 {
			require(mayBeEmpty(class, field), "empty %s on %s", field.Name, class.Name)
		}
	}
	children(node, func(field *Field, place reflect.Value) {
		if place.IsNil() {
			require(field.Optional, "None disallowed in %s list", listNoun(field))
			return
		}
		if field.Name == "generators" {
			return // see validateExpression
		}
		if _, isStar := place.Interface().(*ast.MatchStar); isStar {
			require(class.Name == "MatchSequence", "can't use MatchStar here")
		}
		validate(Concrete(place), contextOf(class, field, context))
	})
	if args, ok := node.Interface().(*ast.Arguments); ok {
		require(len(args.Defaults) <= len(args.PosOnlyArgs)+len(args.Args), "more positional defaults than args on arguments")
		require(len(args.KwDefaults) == len(args.KwOnlyArgs), "length of kwonlyargs is not the same as kw_defaults on arguments")
	}
}

func listNoun(field *Field) string {
	switch field.Type {
	case "expr":
		return "expression"
	case "stmt":
		return "statement"
	}
	return field.Type
}

func mayBeEmpty(class *Class, field *Field) bool {
	switch field.Name {
	case "body":
		return class.Base != nil && class.Base.Name == "mod"
	case "targets", "items", "cases", "names":
		return false
	}
	return true
}

// contextOf is the context that the expressions in a field must have, given that of their parent.
func contextOf(class *Class, field *Field, parent ast.Context) ast.Context {
	switch {
	case class.Name == "Delete":
		return ast.Del
	case field.Name == "target", field.Name == "targets", field.Name == "optional_vars", field.Name == "name":
		return ast.Store
	case field.Name == "elts", class.Name == "Starred":
		return parent
	}
	return ast.Load
}

func validateSpan(s ast.Span) {
	require(s.Line <= s.EndLine, "AST node line range (%d, %d) is not valid", s.Line, s.EndLine)
	require((s.Line >= 0 || s.EndLine == s.Line) && (s.Col >= 0 || s.Col == s.EndCol),
		"AST node column range (%d, %d) for line range (%d, %d) is not valid", s.Col, s.EndCol, s.Line, s.EndLine)
	require(s.Line != s.EndLine || s.Col <= s.EndCol, "line %d, column %d-%d is not a valid range", s.Line, s.Col, s.EndCol)
}

func validateContext(e ast.Expr, want ast.Context) {
	field := reflect.ValueOf(e).Elem().FieldByName("Ctx")
	if !field.IsValid() {
		require(want == ast.Load, "expression which can't be assigned to in %s context", want)
		return
	}
	has := ast.Context(field.Uint())
	require(has == want, "expression must have %s context but has %s instead", want, has)
}

func validateNames(names ...string) {
	for _, name := range names {
		require(name != "None" && name != "True" && name != "False", "identifier field can't represent '%s' constant", name)
	}
}

func validateExpression(node ast.Expr) {
	switch e := node.(type) {
	case *ast.Name:
		validateNames(e.ID)
	case *ast.BoolOp:
		require(len(e.Values) >= 2, "BoolOp with less than 2 values")
	case *ast.Dict:
		require(len(e.Keys) == len(e.Values), "Dict doesn't have the same number of keys as values")
	case *ast.Compare:
		require(len(e.Comparators) > 0, "Compare with no comparators")
		require(len(e.Comparators) == len(e.Ops), "Compare has a different number of comparators and operands")
	case *ast.NamedExpr:
		requireName(e.Target, "NamedExpr target must be a Name")
	case *ast.ListComp, *ast.SetComp, *ast.DictComp, *ast.GeneratorExp:
		// The clauses run before the element, so their faults come first.
		clauses := reflect.ValueOf(e).Elem().FieldByName("Generators")
		require(clauses.Len() > 0, "comprehension with no generators")
		for i := range clauses.Len() {
			validate(clauses.Index(i), ast.Load)
		}
	}
}

func validateOther(node any, name string) {
	switch n := node.(type) {
	case *ast.AnnAssign:
		if n.Simple {
			requireName(n.Target, "AnnAssign with simple non-Name target")
		}
	case *ast.TypeAlias:
		requireName(n.Name, "TypeAlias with non-Name name")
	case *ast.AugAssign:
		switch n.Target.(type) {
		case *ast.List, *ast.Tuple, *ast.Starred:
			require(false, "invalid target for augmented assignment")
		}
	case *ast.Raise:
		require(n.Exc != nil || n.Cause == nil, "Raise with cause but no exception")
	case *ast.ImportFrom:
		require(n.Level >= 0, "Negative ImportFrom level")
	case *ast.Try:
		require(len(n.Body) > 0, "empty body on %s", name)
		if len(n.Handlers)+len(n.FinalBody) == 0 { // a fault in the body is reported first
			validate(reflect.ValueOf(&ast.Module{Body: n.Body}), ast.Load)
		}
		require(len(n.Handlers)+len(n.FinalBody) > 0, "%s has neither except handlers nor finalbody", name)
		require(len(n.Handlers) > 0 || len(n.OrElse) == 0, "%s has orelse but no except handlers", name)
	case ast.TypeParam:
		_, name, _, _ := scope.TypeParamParts(n)
		validateNames(name)
	}
}

func validateCapture(name string) {
	require(name != "_", "can't capture name '_' in patterns")
	validateNames(name)
}

func validatePattern(node ast.Pattern) {
	switch p := node.(type) {
	case *ast.MatchValue:
		validatePatternValue(p.Value)
	case *ast.MatchSingleton:
		require(isSingleton(p.Value), "MatchSingleton can only contain None, True and False")
	case *ast.MatchMapping:
		require(len(p.Keys) == len(p.Patterns), "MatchMapping doesn't have the same number of keys as patterns")
		validateCapture(p.Rest)
		for _, key := range p.Keys {
			if literal, ok := key.(*ast.Constant); !ok || !isSingleton(literal.Value) {
				validatePatternValue(key)
			}
		}
	case *ast.MatchClass:
		require(len(p.KwdAttrs) == len(p.KwdPatterns), "MatchClass doesn't have the same number of keyword attributes as patterns")
		require(isDottedName(p.Cls), "MatchClass cls field can only contain Name or Attribute nodes.")
		validateNames(p.KwdAttrs...)
	case *ast.MatchStar:
		validateCapture(p.Name)
	case *ast.MatchAs:
		validateCapture(p.Name)
		require(p.Pattern == nil || p.Name != "", "MatchAs must specify a target name if a pattern is given")
	case *ast.MatchOr:
		require(len(p.Patterns) >= 2, "MatchOr requires at least 2 patterns")
	}
}

func isSingleton(value any) bool { return slices.Contains([]any{nil, true, false}, value) }

func isDottedName(node ast.Expr) bool {
	if e, ok := node.(*ast.Attribute); ok {
		return isDottedName(e.Value)
	}
	_, ok := node.(*ast.Name)
	return ok
}

// numberKind classifies a literal number, which may be negated if signed is set.
func numberKind(node ast.Expr, signed bool) (isReal, isImaginary bool) {
	switch e := node.(type) {
	case *ast.UnaryOp:
		if signed && e.Op == ast.USub {
			return numberKind(e.Operand, false)
		}
	case *ast.Constant:
		switch e.Value.(type) {
		case int64, *big.Int, float64:
			return true, false
		case complex128:
			return false, true
		}
	}
	return false, false
}

func validatePatternValue(node ast.Expr) {
	isReal, isImaginary := numberKind(node, true)
	ok := isReal || isImaginary
	switch e := node.(type) {
	case *ast.Constant:
		_, isText := e.Value.(string)
		_, isBytes := e.Value.(ast.Bytes)
		require(ok || isText || isBytes, "unexpected constant inside of a literal pattern")
		return
	case *ast.Attribute, *ast.JoinedStr, *ast.TemplateStr: // the compiler has its own message for the last two
		return
	case *ast.BinOp:
		isReal, _ = numberKind(e.Left, true)
		_, isImaginary = numberKind(e.Right, false)
		ok = isReal && isImaginary && (e.Op == ast.Add || e.Op == ast.Sub)
	}
	require(ok, "patterns may only match literals and attribute lookups")
}

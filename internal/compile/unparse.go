package compile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/krait/krait/internal/compile/constant"
	ast "github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/text"
)

// precedence orders the kinds of expression, from the loosest binding to the tightest.
type precedence uint8

const (
	tupleLevel precedence = iota
	testLevel
	orLevel
	andLevel
	notLevel
	compareLevel
	bitOrLevel
	bitXorLevel
	bitAndLevel
	shiftLevel
	sumLevel
	termLevel
	factorLevel
	powerLevel
	awaitLevel
	atomLevel
)

type operatorSyntax struct {
	symbol string
	level  precedence
}

var (
	binarySyntax = [...]operatorSyntax{
		ast.Add: {"+", sumLevel}, ast.Sub: {"-", sumLevel}, ast.Mult: {"*", termLevel}, ast.MatMult: {"@", termLevel},
		ast.Div: {"/", termLevel}, ast.Modulo: {"%", termLevel}, ast.FloorDiv: {"//", termLevel}, ast.Pow: {"**", powerLevel},
		ast.LShift: {"<<", shiftLevel}, ast.RShift: {">>", shiftLevel},
		ast.BitOr: {"|", bitOrLevel}, ast.BitXor: {"^", bitXorLevel}, ast.BitAnd: {"&", bitAndLevel},
	}
	unarySyntax = [...]operatorSyntax{
		ast.Invert: {"~", factorLevel}, ast.Not: {"not ", notLevel}, ast.UAdd: {"+", factorLevel}, ast.USub: {"-", factorLevel},
	}
	booleanSyntax = [...]operatorSyntax{ast.And: {" and ", andLevel}, ast.Or: {" or ", orLevel}}
	compareSyntax = [...]string{
		ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
		ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
	}
)

// unparse gives the text that "from __future__ import annotations" keeps of an annotation.
func unparse(e ast.Expr) string { return textAt(testLevel, e) }

// textAt is the text of an expression, in parentheses if it binds more loosely than level.
func textAt(level precedence, e ast.Expr) string {
	source, own := operationText(e)
	if own < level {
		return "(" + source + ")"
	}
	return source
}

func textsAt(level precedence, items []ast.Expr) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = textAt(level, item)
	}
	return texts
}

func commaList(items []ast.Expr) string { return strings.Join(textsAt(testLevel, items), ", ") }

func operationText(node ast.Expr) (string, precedence) {
	switch e := node.(type) {
	case *ast.BoolOp:
		op := booleanSyntax[e.Op]
		return strings.Join(textsAt(op.level+1, e.Values), op.symbol), op.level
	case *ast.BinOp:
		op := binarySyntax[e.Op]
		left, right := op.level, op.level+1
		if e.Op == ast.Pow {
			left, right = right, left
		}
		return textAt(left, e.Left) + " " + op.symbol + " " + textAt(right, e.Right), op.level
	case *ast.UnaryOp:
		op := unarySyntax[e.Op]
		return op.symbol + textAt(op.level, e.Operand), op.level
	case *ast.Compare:
		source := textAt(compareLevel+1, e.Left)
		for i, op := range e.Ops {
			source += " " + compareSyntax[op] + " " + textAt(compareLevel+1, e.Comparators[i])
		}
		return source, compareLevel
	case *ast.IfExp:
		return textAt(orLevel, e.Body) + " if " + textAt(orLevel, e.Test) + " else " + unparse(e.OrElse), testLevel
	case *ast.Lambda:
		params := parametersText(e.Args)
		if len(e.Args.PosOnlyArgs)+len(e.Args.Args) > 0 {
			params = " " + params
		}
		return "lambda" + params + ": " + unparse(e.Body), testLevel
	case *ast.NamedExpr:
		return textAt(atomLevel, e.Target) + " := " + textAt(atomLevel, e.Value), tupleLevel
	case *ast.Await:
		return "await " + textAt(atomLevel, e.Value), awaitLevel
	case *ast.Tuple:
		if len(e.Elts) == 1 {
			return unparse(e.Elts[0]) + ",", tupleLevel
		} else if len(e.Elts) > 1 {
			return commaList(e.Elts), tupleLevel
		}
		return "()", atomLevel
	}
	return atomText(node), atomLevel
}

func atomText(node ast.Expr) string {
	switch e := node.(type) {
	case *ast.Name:
		return e.ID
	case *ast.Constant:
		return constantText(e)
	case *ast.Attribute:
		if evidentType(e.Value) == "int" {
			return textAt(atomLevel, e.Value) + " ." + e.Attr
		}
		return textAt(atomLevel, e.Value) + "." + e.Attr
	case *ast.Subscript:
		return textAt(atomLevel, e.Value) + "[" + textAt(tupleLevel, e.Slice) + "]"
	case *ast.Slice:
		return prefixed("", e.Lower) + ":" + prefixed("", e.Upper) + prefixed(":", e.Step)
	case *ast.Starred:
		return "*" + textAt(bitOrLevel, e.Value)
	case *ast.Call:
		return callText(e)
	case *ast.List:
		return "[" + commaList(e.Elts) + "]"
	case *ast.Set:
		return "{" + cmp.Or(commaList(e.Elts), "*()") + "}"
	case *ast.Dict:
		entries := make([]string, len(e.Keys))
		for i, key := range e.Keys {
			if key == nil {
				entries[i] = "**" + textAt(bitOrLevel, e.Values[i])
			} else {
				entries[i] = unparse(key) + ": " + unparse(e.Values[i])
			}
		}
		return "{" + strings.Join(entries, ", ") + "}"
	case *ast.ListComp:
		return "[" + unparse(e.Elt) + clausesText(e.Generators) + "]"
	case *ast.SetComp:
		return "{" + unparse(e.Elt) + clausesText(e.Generators) + "}"
	case *ast.DictComp:
		return "{" + unparse(e.Key) + ": " + unparse(e.Value) + clausesText(e.Generators) + "}"
	case *ast.GeneratorExp:
		return "(" + unparse(e.Elt) + clausesText(e.Generators) + ")"
	case *ast.Yield:
		return "(yield" + prefixed(" ", e.Value) + ")"
	case *ast.YieldFrom:
		return "(yield from " + unparse(e.Value) + ")"
	case *ast.JoinedStr:
		return "f" + text.Quote(fieldsText(e.Values...))
	case *ast.TemplateStr:
		return "t" + text.Quote(fieldsText(e.Values...))
	}
	return fieldsText(node)
}

// prefixed is the text of an optional expression after a prefix, or nothing.
func prefixed(prefix string, e ast.Expr) string {
	if e == nil {
		return ""
	}
	return prefix + unparse(e)
}

func constantText(e *ast.Constant) string {
	source := constant.Repr(literalValue(e.Value))
	switch e.Value.(type) {
	case ast.Ellipsis:
		return "..."
	case float64, complex128:
		return strings.ReplaceAll(source, "inf", "1e309")
	}
	return e.Kind + source
}

func callText(e *ast.Call) string {
	args := textsAt(testLevel, e.Args)
	if len(args) == 1 && len(e.Keywords) == 0 && evidentType(e.Args[0]) == "generator" {
		return textAt(atomLevel, e.Func) + args[0]
	}
	for _, keyword := range e.Keywords {
		if isUnpacked(keyword) {
			args = append(args, prefixed("**", keyword.Value))
		} else {
			args = append(args, prefixed(keyword.Arg+"=", keyword.Value))
		}
	}
	return textAt(atomLevel, e.Func) + "(" + strings.Join(args, ", ") + ")"
}

func parametersText(args *ast.Arguments) string {
	var parts []string
	positional := slices.Concat(args.PosOnlyArgs, args.Args)
	for i, param := range positional {
		part := param.Arg
		if j := i - len(positional) + len(args.Defaults); j >= 0 {
			part += prefixed("=", args.Defaults[j])
		}
		if parts = append(parts, part); i == len(args.PosOnlyArgs)-1 {
			parts = append(parts, "/")
		}
	}
	if args.VarArg != nil {
		parts = append(parts, "*"+args.VarArg.Arg)
	} else if len(args.KwOnlyArgs) > 0 {
		parts = append(parts, "*")
	}
	for i, param := range args.KwOnlyArgs {
		parts = append(parts, param.Arg+prefixed("=", args.KwDefaults[i]))
	}
	if args.KwArg != nil {
		parts = append(parts, "**"+args.KwArg.Arg)
	}
	return strings.Join(parts, ", ")
}

func clausesText(clauses []*ast.Comprehension) string {
	source := ""
	for _, clause := range clauses {
		if clause.IsAsync {
			source += " async"
		}
		source += " for " + textAt(tupleLevel, clause.Target) + " in " + textAt(orLevel, clause.Iter)
		for _, condition := range clause.Ifs {
			source += " if " + textAt(orLevel, condition)
		}
	}
	return source
}

// fieldsText is what stands between the quotes of an f-string or t-string.
func fieldsText(parts ...ast.Expr) string {
	source := ""
	for _, part := range parts {
		switch e := part.(type) {
		case *ast.Constant:
			plain, _ := e.Value.(string)
			source += strings.ReplaceAll(strings.ReplaceAll(plain, "{", "{{"), "}", "}}")
		case *ast.JoinedStr:
			source += fieldsText(e.Values...)
		case *ast.FormattedValue:
			source += fieldText(textAt(orLevel, e.Value), e.Conversion, e.FormatSpec)
		case *ast.Interpolation:
			written, ok := e.Str.(string)
			if !ok {
				written = textAt(orLevel, e.Value)
			}
			source += fieldText(written, e.Conversion, e.FormatSpec)
		}
	}
	return source
}

func fieldText(value string, conversion int, spec ast.Expr) string {
	if strings.HasPrefix(value, "{") {
		value = " " + value
	}
	if conversionArg(conversion) != 0 {
		value += "!" + string(rune(conversion))
	}
	if spec != nil {
		value += ":" + fieldsText(spec)
	}
	return "{" + value + "}"
}

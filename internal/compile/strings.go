package compile

import (
	"cmp"
	"slices"
	"strings"

	bc "github.com/krait/krait/internal/bytecode"
	ast "github.com/krait/krait/internal/syntax"
)

func (u *unit) joinedString(e *ast.JoinedStr) {
	switch count := len(e.Values); {
	case count == 0:
		u.constant(e.Span, "")
	case count == 1:
		u.expression(e.Values[0])
	case count <= maxStackItems:
		u.expressions(e.Values)
		u.arg(e.Span, bc.BuildString, count)
	default:
		u.constant(e.Span, "")
		u.arg(e.Span, bc.LoadAttr, u.names.Add("join")<<1|1)
		u.display(e.Span, 0, e.Values, bc.BuildList)
		u.arg(e.Span, bc.Call, 1)
	}
}

// conversionArg turns 's', 'r' and 'a' into the argument of ConvertValue, and anything else into 0.
func conversionArg(conversion int) int { return strings.IndexRune("sra", rune(conversion)) + 1 }

func (u *unit) formattedValue(e *ast.FormattedValue) {
	u.expression(e.Value)
	if conversion := conversionArg(e.Conversion); conversion != 0 {
		u.arg(e.Span, bc.ConvertValue, conversion)
	}
	if e.FormatSpec == nil {
		u.op(e.Span, bc.FormatSimple)
		return
	}
	u.expression(e.FormatSpec)
	u.op(e.Span, bc.FormatWithSpec)
}

// template pushes one more string than there are interpolations, with empty ones where needed.
func (u *unit) template(e *ast.TemplateStr) {
	var interpolations []ast.Expr
	texts := 0
	for _, part := range e.Values {
		if _, ok := part.(*ast.Interpolation); !ok {
			u.expression(part)
			texts++
			continue
		}
		if interpolations = append(interpolations, part); texts < len(interpolations) {
			u.constant(e.Span, "")
			texts++
		}
	}
	if texts == len(interpolations) {
		u.constant(e.Span, "")
		texts++
	}
	u.arg(e.Span, bc.BuildTuple, texts)
	u.expressions(interpolations)
	u.arg(e.Span, bc.BuildTuple, len(interpolations))
	u.op(e.Span, bc.BuildTemplate)
}

func (u *unit) interpolation(e *ast.Interpolation) {
	const always, hasSpec = 2, 1
	u.expression(e.Value)
	u.constant(e.Span, literalValue(e.Str))
	arg := conversionArg(e.Conversion)<<2 | always
	if e.FormatSpec != nil {
		u.expression(e.FormatSpec)
		arg |= hasSpec
	}
	u.arg(e.Span, bc.BuildInterpolation, arg)
}

// percentAsFString rewrites "%s: %r" % (a, b) as an f-string, which needs no tuple and no parsing
// at run time. It gives nil for any other operation.
func percentAsFString(e *ast.BinOp) *ast.JoinedStr {
	literal, isLiteral := e.Left.(*ast.Constant)
	tuple, isTuple := e.Right.(*ast.Tuple)
	if e.Op != ast.Modulo || !isLiteral || !isTuple || slices.ContainsFunc(tuple.Elts, isStarred) {
		return nil
	}
	format, ok := literal.Value.(string)
	if !ok {
		return nil
	}
	joined, values, plain := &ast.JoinedStr{Span: e.Span}, tuple.Elts, ""
	for {
		before, after, found := strings.Cut(format, "%")
		if plain += before; strings.HasPrefix(after, "%") {
			plain, format = plain+"%", after[1:]
			continue
		}
		if plain != "" {
			joined.Values, plain = append(joined.Values, &ast.Constant{Span: nowhere, Value: plain}), ""
		}
		if !found && len(values) == 0 {
			return joined
		}
		if !found || len(values) == 0 {
			return nil
		}
		var field *ast.FormattedValue
		if field, format = percentField(after, values[0]); field == nil {
			return nil
		}
		joined.Values, values = append(joined.Values, field), values[1:]
	}
}

// percentField converts the specifier that starts format, if it is a short %s, %r or %a.
func percentField(format string, value ast.Expr) (field *ast.FormattedValue, rest string) {
	const longestNumber = 3
	take := func(set string) string {
		taken := format[:len(format)-len(strings.TrimLeft(format, set))]
		format = format[len(taken):]
		return taken
	}
	flags, width, precision := take("-+ #0"), take("0123456789"), ""
	if strings.HasPrefix(format, ".") {
		format = format[1:]
		precision = "." + cmp.Or(take("0123456789"), "0")
	}
	if format == "" || conversionArg(int(format[0])) == 0 || len(width) > longestNumber || len(precision) > 1+longestNumber {
		return nil, ""
	}
	field = &ast.FormattedValue{Span: value.Pos(), Value: value, Conversion: int(format[0])}
	if width != "" && !strings.Contains(flags, "-") {
		width = ">" + width
	}
	if spec := width + precision; spec != "" {
		field.FormatSpec = &ast.Constant{Span: nowhere, Value: spec}
	}
	return field, format[1:]
}

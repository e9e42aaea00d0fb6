package syntax

import (
	"fmt"
	"reflect"
	"strings"
)

// dump writes a tree as an S-expression, leaving out empty fields.
func dump(node any, withSpans bool) string {
	var out strings.Builder
	dumpValue(&out, reflect.ValueOf(node), withSpans)
	return out.String()
}

func dumpValue(out *strings.Builder, v reflect.Value, withSpans bool) {
	switch {
	case v.Kind() == reflect.Interface && v.IsNil():
		out.WriteString("nil")
	case v.Kind() == reflect.Interface:
		dumpValue(out, v.Elem(), withSpans)
	case v.Kind() == reflect.Slice:
		out.WriteString("[")
		for i := range v.Len() {
			if i > 0 {
				out.WriteString(" ")
			}
			dumpValue(out, v.Index(i), withSpans)
		}
		out.WriteString("]")
	case v.Kind() == reflect.String:
		fmt.Fprintf(out, "%q", v.String())
	case v.Kind() == reflect.Pointer && v.Elem().Type().PkgPath() != "math/big":
		dumpNode(out, v.Elem(), withSpans)
	default:
		fmt.Fprint(out, v.Interface())
	}
}

func dumpNode(out *strings.Builder, node reflect.Value, withSpans bool) {
	out.WriteString("(" + node.Type().Name())
	for field, value := range node.Fields() {
		if span, ok := value.Interface().(Span); ok {
			if withSpans {
				fmt.Fprintf(out, "@%d:%d-%d:%d", span.Line, span.Col, span.EndLine, span.EndCol)
			}
		} else if !value.IsZero() || field.Name == "Op" {
			out.WriteString(" ")
			dumpValue(out, value, withSpans)
		}
	}
	out.WriteString(")")
}

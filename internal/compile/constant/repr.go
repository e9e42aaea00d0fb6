package constant

import (
	"fmt"
	"strings"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/text"
)

// Repr is repr(value), for a literal or a collection of them.
func Repr(value any) string {
	switch v := value.(type) {
	case nil:
		return "None"
	case bool:
		if v {
			return "True"
		}
		return "False"
	case float64:
		return floatfmt.Repr(v)
	case complex128:
		return string(floatfmt.AppendComplexRepr(nil, v))
	case string:
		return text.Quote(v)
	case bc.Bytes:
		return text.QuoteBytes(string(v))
	case bc.Ellipsis:
		return "Ellipsis"
	case bc.Tuple:
		if len(v) == 1 {
			return "(" + Repr(v[0]) + ",)"
		}
		return "(" + reprItems(v) + ")"
	case bc.FrozenSet:
		if len(v) == 0 {
			return "frozenset()"
		}
		return "frozenset({" + reprItems(v) + "})"
	}
	return fmt.Sprint(value)
}

func reprItems(items []any) string {
	reprs := make([]string, len(items))
	for i, item := range items {
		reprs[i] = Repr(item)
	}
	return strings.Join(reprs, ", ")
}

package krait

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/krait/krait/internal/object"
)

// A field is one of a struct's that Python sees.
type field struct {
	name  *object.Str
	index []int
}

var fieldCache sync.Map // of reflect.Type to []field

// fieldsOf lists the exported fields of a struct. Those of an embedded struct without a tag count as its own.
func fieldsOf(typ reflect.Type) []field {
	if cached, ok := fieldCache.Load(typ); ok {
		return cached.([]field)
	}
	var fields []field
	var whole []int // the last field that was not opened up
	for _, f := range reflect.VisibleFields(typ) {
		name := f.Tag.Get("py")
		if whole != nil && len(f.Index) > len(whole) && slices.Equal(f.Index[:len(whole)], whole) || name == "" && isFlattened(f) {
			continue
		}
		if whole = f.Index; !f.IsExported() || name == "-" {
			continue
		} else if name == "" {
			name = snakeCase(f.Name)
		}
		fields = append(fields, field{object.Intern(name), f.Index})
	}
	fieldCache.Store(typ, fields)
	return fields
}

func isFlattened(f reflect.StructField) bool {
	typ := f.Type
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	return f.Anonymous && typ.Kind() == reflect.Struct && typ != timeType && typ != bigIntType && typ != valueType
}

// snakeCase turns HTTPServerID into http_server_id.
func snakeCase(name string) string {
	var result strings.Builder
	letters := []rune(name)
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && letters[i-1] != '_' {
			isPlural := i+2 == len(letters) && letters[i+1] == 's' // as in IDs
			if !unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1]) && !isPlural {
				result.WriteByte('_')
			}
		}
		result.WriteRune(unicode.ToLower(r))
	}
	return result.String()
}

package sre

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regex"
	"github.com/krait/krait/internal/types/generics"
)

type pattern struct {
	object.Object
	source                object.Value // None for the pattern of a re.Scanner
	flags, groups         int
	numbers               *object.Dict  // of the groups, by name
	names                 *object.Tuple // of the groups, by number
	code                  []uint32
	regexp                *regex.Regexp
	takesText, takesBytes bool
	lastTemplate          atomic.Pointer[cachedTemplate]
}

// A compiled regular expression.
var patternType = object.Define[pattern]("re.Pattern", nil, object.Weakrefs)

//py:field Pattern.pattern source
//py:field Pattern.flags flags
//py:field Pattern.groups groups

// groupIndex maps the names of groups to their numbers.
//
//py:getter Pattern.groupindex
func (p *pattern) groupIndex(t *object.Thread) (object.Value, error) {
	if p.numbers.Len() == 0 {
		return object.NewDict().Value(), nil
	}
	return t.Call(object.BuiltinTypeNamed("mappingproxy").Value(), p.numbers.Value())
}

// flagNames is indexed by the number of a flag's bit.
var flagNames = [...]string{1: "IGNORECASE", "LOCALE", "MULTILINE", "DOTALL", "UNICODE", "VERBOSE", "DEBUG", "ASCII"}

const flagLocale, flagUnicode, flagASCII = 1 << 2, 1 << 5, 1 << 8

//py:slot Pattern.__repr__
func (p *pattern) repr(t *object.Thread) (string, error) {
	source, err := shortRepr(t, p.source, 200)
	flags := p.flags
	if !p.takesBytes && flags&(flagLocale|flagUnicode|flagASCII) == flagUnicode {
		flags &^= flagUnicode // the default for text
	}
	if flags == 0 {
		return "re.compile(" + source + ")", err
	}
	var names []string
	for bit, name := range flagNames {
		if name != "" && flags&(1<<bit) != 0 {
			names, flags = append(names, "re."+name), flags&^(1<<bit)
		}
	}
	if flags != 0 {
		names = append(names, fmt.Sprintf("%#x", uint32(flags)))
	}
	return "re.compile(" + source + ", " + strings.Join(names, "|") + ")", err
}

func shortRepr(t *object.Thread, v object.Value, limit int) (string, error) {
	repr, err := t.Repr(v)
	if err != nil {
		return "", err
	}
	return repr.Slice(0, min(limit, repr.Len())).Text(), nil
}

//py:slot Pattern.__hash__
func (p *pattern) hash(t *object.Thread) (int, error) {
	return t.HashItems([]object.Value{p.source, object.Int(p.flags), object.Int(len(p.code))})
}

//py:slot Pattern.Equality
func (p *pattern) compare(t *object.Thread, v object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.As[pattern](v, patternType)
	if !ok {
		return object.NotImplemented, nil
	}
	if p.flags != other.flags || p.takesText != other.takesText || !slices.Equal(p.code, other.code) {
		return object.Bool(op == object.NotEqual), nil
	}
	equal, err := t.Equal(p.source, other.source)
	return object.Bool(equal == (op == object.Equal)), err
}

//py:method Pattern.__copy__()
//py:method Match.__copy__()
func copyImmutable(self object.Value) object.Value { return self }

//py:method Pattern.__deepcopy__(memo, /)
//py:method Match.__deepcopy__(memo, /)
func deepCopyImmutable(self, _ object.Value) object.Value { return self }

//py:classmethod Pattern.__class_getitem__(object, /)
//py:classmethod Match.__class_getitem__(object, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

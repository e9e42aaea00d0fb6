package object

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/spelling"
)

// Parameters describe a builtin's signature, for the generated code that parses
// its arguments. The receiver is not among them.
type Parameters struct {
	Function   string // as most messages name it
	Qualified  string // with its class or module
	Names      []string
	PosOnly    int
	Positional int
	Required   uint64 // a bit for each name without a default
	VarArgs    bool
	VarKw      bool
	IsSlot     bool
}

func plural(n int) string {
	if n == 1 {
		return ""
	}
	return "s"
}

// CountError is the error for a wrong number of positional-only arguments.
func CountError(function string, given, least, most int) error {
	if function != "" {
		function += " "
	}
	bound, limit := "at least ", least
	if given > most {
		bound, limit = "at most ", most
	}
	if least == most {
		bound = ""
	}
	return TypeError.Errorf("%sexpected %s%d argument%s, got %d", function, bound, limit, plural(limit), given)
}

func (p *Parameters) requiredPositional() int {
	n := 0
	for n < p.Positional && p.Required&(1<<n) != 0 {
		n++
	}
	return n
}

// Mismatch is the error for a call that does not fit a signature without keywords.
func (p *Parameters) Mismatch(given int, kw *Tuple) error {
	least, most := p.requiredPositional(), p.Positional
	switch {
	case kw != nil:
		return TypeError.Errorf("%s() takes no keyword arguments", p.Qualified)
	case p.VarArgs:
		most = MaxItems
	case most == 0 && p.IsSlot:
		return TypeError.Errorf("%s() takes no positional arguments", p.Function)
	case most == 0:
		return TypeError.Errorf("%s() takes no arguments (%d given)", p.Qualified, given)
	case least == 1 && most == 1 && !p.IsSlot:
		return TypeError.Errorf("%s() takes exactly one argument (%d given)", p.Qualified, given)
	}
	return CountError(p.Function, given, least, most)
}

// LeavesKeywordsTo reports whether one half of typ's constructor, which takes no
// keywords, ignores them because a subclass overrides the other half.
func (typ *Type) LeavesKeywordsTo(cls *Type, half string) bool { return !cls.InheritsSlot(typ, half) }

// Bind puts each argument in its place in bound, leaving Null for those absent.
// It returns what *args and **kwargs receive.
func (p *Parameters) Bind(args []Value, kw *Tuple, bound []Value) (rest []Value, extra *Dict, err error) {
	if kw == nil && len(args) <= p.Positional && p.Required>>len(args) == 0 {
		copyValues(unsafe.SliceData(bound), args)
		return nil, nil, nil
	}
	if kw == nil && p.VarArgs && p.Positional == 0 && p.Required == 0 {
		return args, nil, nil
	}
	given := len(args) - kw.Len()
	if !p.VarArgs && !p.VarKw && len(args) > len(p.Names) || !p.VarArgs && given > p.Positional {
		return nil, nil, p.tooMany(given, len(args))
	}
	rest = args[copy(bound[:p.Positional], args[:given]):given]
	var unknown *Str
	for i, key := range kw.Items() {
		name := Cast[Str](key)
		switch at := p.PosOnly + slices.Index(p.Names[p.PosOnly:], name.text); {
		case at < p.PosOnly && p.VarKw:
			if extra == nil {
				extra = NewDict()
			}
			extra.putStr(name, args[given+i])
		case at < p.PosOnly:
			unknown = name
		case !bound[at].IsNull():
			return nil, nil, TypeError.Errorf("argument for %s() given by name ('%s') and position (%d)", p.Function, name, at+1)
		default:
			bound[at] = args[given+i]
		}
	}
	for i := range p.Names {
		if p.Required&(1<<i) != 0 && bound[i].IsNull() {
			return nil, nil, p.missing(i, given)
		}
	}
	if unknown != nil {
		return nil, nil, UnexpectedKeyword(p.Function, unknown.text, p.Names[p.PosOnly:])
	}
	return rest, extra, nil
}

// UnexpectedKeyword is the error for a keyword argument that matches none of the names.
func UnexpectedKeyword(function, keyword string, names []string) error {
	hint := ""
	if closest, ok := spelling.Closest(keyword, names); ok {
		hint = fmt.Sprintf(". Did you mean '%s'?", closest)
	}
	return TypeError.Errorf("%s() got an unexpected keyword argument '%s'%s", function, keyword, hint)
}

func (p *Parameters) tooMany(positional, total int) error {
	switch most := len(p.Names); {
	case total > most && !p.VarKw && positional == 0:
		return TypeError.Errorf("%s() takes at most %d keyword argument%s (%d given)", p.Function, most, plural(most), total)
	case total > most && !p.VarKw:
		return TypeError.Errorf("%s() takes at most %d argument%s (%d given)", p.Function, most, plural(most), total)
	case p.Positional == 0:
		return TypeError.Errorf("%s() takes no positional arguments", p.Function)
	}
	return p.positionalCount("at most", p.Positional, positional)
}

func (p *Parameters) positionalCount(bound string, limit, given int) error {
	if limit == p.requiredPositional() && limit == p.Positional && !p.VarArgs {
		bound = "exactly"
	}
	return TypeError.Errorf("%s() takes %s %d positional argument%s (%d given)", p.Function, bound, limit, plural(limit), given)
}

func (p *Parameters) missing(i, given int) error {
	if i < p.PosOnly {
		return p.positionalCount("at least", min(p.PosOnly, p.requiredPositional()), given)
	}
	return TypeError.Errorf("%s() missing required argument '%s' (pos %d)", p.Function, p.Names[i], i+1)
}

// WrongType is the error for argument i when it is not what the function expects.
func (p *Parameters) WrongType(i int, expected string, got Value) error {
	which := "argument"
	if i >= p.PosOnly {
		which = "argument '" + p.Names[i] + "'"
	} else if len(p.Names) > 1 || p.Required == 0 {
		which = fmt.Sprint("argument ", i+1)
	}
	actual := got.TypeName()
	if got.IsNone() {
		actual = "None"
	}
	return TypeError.Errorf("%s() %s must be %s, not %s", p.Function, which, expected, actual)
}

// WrongAttrType is the error for assigning a value of the wrong type to an attribute.
func WrongAttrType(name, expected string) error {
	return TypeError.Errorf("%s must be set to a %s object", name, expected)
}

// CannotDelete is the error for deleting an attribute that must have a value.
func CannotDelete(name string) error { return TypeError.Errorf("cannot delete '%s' attribute", name) }

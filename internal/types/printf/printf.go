// Package printf implements the % operator of str, bytes and bytearray.
//
//	"%" ["(" key ")"] flag* [width | "*"] ["." (precision | "*")] ["h" | "l" | "L"] verb
package printf

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// A directive is one parsed conversion.
type directive struct {
	verb             rune
	width, precision int // the precision is -1 if absent
	sign             byte
	left, zero, alt  bool
}

// A formatter hands out the arguments to the directives of one template.
type formatter struct {
	t       *object.Thread
	isBytes bool
	tuple   []object.Value // the arguments not yet used, if they came as a tuple
	single  object.Value   // the argument not yet used, if not
	mapping object.Value   // Null unless directives may have keys
}

// Append appends template % arguments, for a template of bytes or of text.
func Append(t *object.Thread, dst []byte, template string, arguments object.Value, isBytes bool) ([]byte, error) {
	f := formatter{t: t, isBytes: isBytes}
	if tuple, ok := arguments.AsTuple(); ok {
		f.tuple = tuple.Items()
	} else {
		f.single = arguments
		kind := arguments.Kind()
		isString := kind == object.KindStr || isBytes && (kind == object.KindBytes || kind == object.KindByteArray)
		if arguments.IsMapping() && !isString {
			f.mapping = arguments
		}
	}
	for rest := template; ; {
		if dst, rest = appendLiteral(dst, rest); rest == "" {
			return dst, f.checkAllUsed()
		} else if rest = rest[1:]; rest != "" && rest[0] == '%' {
			dst, rest = append(dst, '%'), rest[1:]
			continue
		}
		d := directive{precision: -1}
		var err error
		if rest != "" && (rest[0] == 's' || rest[0] == 'd') { // as most are
			d.verb, rest = rune(rest[0]), rest[1:]
		} else if rest, err = f.parse(&d, rest); err != nil {
			return nil, err
		}
		argument, err := f.next()
		if err != nil {
			return nil, err
		}
		switch d.verb {
		case 'd', 'i', 'u', 'o', 'x', 'X':
			dst, err = f.appendInt(dst, &d, argument)
		case 'e', 'E', 'f', 'F', 'g', 'G':
			dst, err = f.appendFloat(dst, &d, argument)
		default:
			if d.verb != 's' && d.verb != 'r' && d.verb != 'a' && d.verb != 'c' && (d.verb != 'b' || !isBytes) {
				return nil, unsupported(d.verb, f.alphabet().Len(template[:len(template)-len(rest)])-1)
			}
			dst, err = f.appendText(dst, &d, argument)
		}
		if err != nil {
			return nil, err
		}
	}
}

// appendLiteral appends what comes before the next percent sign, which is usually too little to be worth two calls.
func appendLiteral(dst []byte, template string) (_ []byte, rest string) {
	const short = 8
	for i := range min(len(template), short) {
		if template[i] == '%' {
			return dst, template[i:]
		}
		dst = append(dst, template[i])
	}
	if len(template) <= short {
		return dst, ""
	}
	literal, _, _ := strings.Cut(template[short:], "%")
	return append(dst, literal...), template[short+len(literal):]
}

func unsupported(verb rune, index int) error {
	shown := verb
	if verb < 0x1F || verb > '~' {
		shown = '?'
	}
	return object.ValueError.Errorf("unsupported format character '%c' (%#x) at index %d", shown, verb, index)
}

func (f *formatter) alphabet() text.Alphabet {
	if f.isBytes {
		return text.Bytes
	}
	return text.Unicode
}

func (f *formatter) next() (argument object.Value, err error) {
	switch {
	case len(f.tuple) > 0:
		argument, f.tuple = f.tuple[0], f.tuple[1:]
	case !f.single.IsNull():
		argument, f.single = f.single, object.Null
	default:
		err = object.TypeError.Errorf("not enough arguments for format string")
	}
	return argument, err
}

func (f *formatter) checkAllUsed() error {
	switch {
	case len(f.tuple) == 0 && f.single.IsNull() || !f.mapping.IsNull():
		return nil
	case f.isBytes:
		return object.TypeError.Errorf("not all arguments converted during bytes formatting")
	}
	return object.TypeError.Errorf("not all arguments converted during string formatting")
}

// parse reads a directive from just after its percent sign.
func (f *formatter) parse(d *directive, s string) (rest string, err error) {
	if s != "" && s[0] == '(' {
		if s, err = f.parseKey(s); err != nil {
			return "", err
		}
	}
	for s != "" && d.setFlag(s[0]) {
		s = s[1:]
	}
	if s != "" && s[0] <= '9' {
		if d.width, s, err = f.parseCount(s, "width", math.MaxInt); err != nil {
			return "", err
		}
		if d.width < 0 {
			d.left, d.width = true, -max(d.width, -math.MaxInt)
		}
	}
	if s != "" && s[0] == '.' {
		what := "precision"
		if f.isBytes {
			what = "prec"
		}
		if d.precision, s, err = f.parseCount(s[1:], what, math.MaxInt32); err != nil {
			return "", err
		}
		d.precision = max(d.precision, 0)
	}
	if s != "" && (s[0] == 'h' || s[0] == 'l' || s[0] == 'L') {
		s = s[1:]
	}
	if s == "" {
		return "", object.ValueError.Errorf("incomplete format")
	}
	verb, size := text.DecodeRune(s)
	if f.isBytes {
		verb, size = rune(s[0]), 1
	}
	d.verb = verb
	return s[size:], nil
}

func (d *directive) setFlag(c byte) bool {
	switch c {
	case '-':
		d.left = true
	case '0':
		d.zero = true
	case '#':
		d.alt = true
	case '+', ' ':
		d.sign = max(d.sign, c) // a plus overrides a space
	default:
		return false
	}
	return true
}

// parseKey makes the value under a parenthesised key the next argument.
func (f *formatter) parseKey(s string) (rest string, err error) {
	if f.mapping.IsNull() {
		return "", object.TypeError.Errorf("format requires a mapping")
	}
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth > 0 {
			continue
		}
		if f.isBytes {
			f.single, err = f.t.GetItem(f.mapping, f.t.CopyData(s[1:i]).Value())
		} else {
			f.single, err = ItemNamed(f.t, f.mapping, s[1:i])
		}
		return s[i+1:], err
	}
	return "", object.ValueError.Errorf("incomplete format key")
}

// ItemNamed returns mapping[name], without making a str if a dict has it.
func ItemNamed(t *object.Thread, mapping object.Value, name string) (object.Value, error) {
	if mapping.Is(object.DictType) {
		if item := object.Cast[object.Dict](mapping).GetText(name); !item.IsNull() {
			return item, nil
		}
	}
	return t.GetItem(mapping, object.StrValue(name))
}

// parseCount reads digits, or a star that takes the count from the arguments.
func (f *formatter) parseCount(s, what string, limit int) (count int, rest string, err error) {
	if s != "" && s[0] == '*' {
		count, err = f.countArgument(limit)
		return count, s[1:], err
	}
	for ; s != "" && s[0]-'0' < 10; s = s[1:] {
		digit := int(s[0] - '0')
		if count > (limit-digit)/10 {
			return 0, "", object.ValueError.Errorf("%s too big", what)
		}
		count = count*10 + digit
	}
	return count, s, nil
}

func (f *formatter) countArgument(limit int) (int, error) {
	argument, err := f.next()
	switch {
	case err != nil:
		return 0, err
	case !argument.IsInt():
		return 0, object.TypeError.Errorf("* wants int")
	case limit == math.MaxInt32:
		count, err := f.t.ToInt32(argument)
		return int(count), err
	}
	return f.t.ToInt(argument)
}

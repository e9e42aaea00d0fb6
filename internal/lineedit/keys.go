package lineedit

import "io"

// A key is a character, perhaps with meta. The arrows, Home and End arrive as the Emacs keys that
// do the same.
type key rune

const (
	escape    key = 0x1b
	backspace key = 0x7f
	meta      key = 1 << 21
	deleteKey key = 1 << 22
	noKey     key = 0
)

func control(letter key) key { return letter - '@' }

func readKey(in io.RuneReader) (key, error) {
	r, _, err := in.ReadRune()
	if err != nil || key(r) != escape {
		return key(r), err
	}
	if r, _, err = in.ReadRune(); r != '[' && r != 'O' {
		return meta | key(r), err
	}
	// A control sequence has parameters, and then one final character from '@' up.
	sequence := ""
	for r = 0; err == nil && r < '@'; sequence += string(r) {
		r, _, err = in.ReadRune()
	}
	switch sequence {
	case "A":
		return control('P'), err
	case "B":
		return control('N'), err
	case "C":
		return control('F'), err
	case "D":
		return control('B'), err
	case "H", "1~", "7~":
		return control('A'), err
	case "F", "4~", "8~":
		return control('E'), err
	case "1;5C", "1;3C":
		return meta | 'f', err
	case "1;5D", "1;3D":
		return meta | 'b', err
	case "3~":
		return deleteKey, err
	}
	return noKey, err
}

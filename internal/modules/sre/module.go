// Package sre is the _sre module: the patterns and matches of the re module, on top of package regex.
//
// The engine works in byte offsets. Positions become character indices only when a program asks for one.
package sre

import (
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regex"
	"github.com/krait/krait/internal/text/ucd"
)

// The matching engine behind the re module.
//
//py:module _sre
func setup(t *object.Thread, m *object.Module) error {
	m.SetInt(t, "MAGIC", regex.Magic)
	m.SetInt(t, "CODESIZE", regex.CodeSize)
	m.SetInt(t, "MAXREPEAT", regex.MaxRepeat)
	m.SetInt(t, "MAXGROUPS", regex.MaxGroups)
	return nil
}

//py:function _sre.compile(pattern, flags, code, groups, groupindex, indexgroup)
func compile(t *object.Thread, source object.Value, flags int32, list *object.List, groups int,
	numbers *object.Dict, names *object.Tuple) (*pattern, error) {
	p := object.New[pattern](patternType)
	p.source, p.flags, p.groups, p.numbers, p.names = source, int(flags), groups, numbers, names
	for _, item := range list.Items() {
		if !item.IsInt() {
			return nil, object.TypeError.Errorf("an integer is required")
		}
		code, fits := item.AsInt()
		if !fits || code != int(uint32(code)) {
			return nil, object.OverflowError.Errorf("regular expression code size limit exceeded")
		}
		p.code = append(p.code, uint32(code))
	}
	p.takesText, p.takesBytes = source.IsNone() || source.Kind() == object.KindStr, source.IsNone() || source.HasBuffer()
	if !p.takesText && !p.takesBytes {
		return nil, notASubject(source)
	}
	if err := t.ReserveEach(groups, 4*object.WordSize); groups > 0 && err != nil {
		return nil, err
	}
	var err error
	if p.regexp, err = regex.Compile(p.code, groups); err != nil {
		return nil, object.RuntimeError.Errorf("%s", err)
	}
	return p, nil
}

//py:function _sre.getcodesize()
func codeSize() int { return regex.CodeSize }

//py:function _sre.ascii_iscased(character, /)
func isCasedASCII(r int32) bool { return uint32(r) < utf8.RuneSelf && isCased(r) }

//py:function _sre.ascii_tolower(character, /)
func lowerASCII(r int32) int32 {
	if uint32(r) < utf8.RuneSelf {
		return lower(r)
	}
	return r
}

//py:function _sre.unicode_iscased(character, /)
func isCased(r int32) bool {
	return uint32(r) <= utf8.MaxRune && (r != ucd.ToLower(r) || r != ucd.ToUpper(r))
}

//py:function _sre.unicode_tolower(character, /)
func lower(r int32) int32 {
	if uint32(r) <= utf8.MaxRune {
		return ucd.ToLower(r)
	}
	return r
}

package sre

import (
	"fmt"

	"github.com/krait/krait/internal/object"
)

type match struct {
	object.Object
	pattern     *pattern
	subject     object.Value
	pos, endPos int
	whole       span
	// Only the groups from firstGroup on that may have taken part are kept: few, of a lexer's many.
	kept                  []span
	firstGroup, lastGroup int32
}

// A span holds byte offsets, or -1 twice for a group that took no part in the match.
type span struct{ start, end int }

// The result of a successful match or search. It is always true.
var matchType = object.Define[match]("re.Match", nil, object.NotSequence)

//py:field Match.string subject
//py:field Match.re pattern
//py:field Match.pos pos
//py:field Match.endpos endPos

// A matchWith is a match and the storage of its bounds, in one allocation.
type matchWith[Storage any] struct {
	match
	storage Storage
}

func allocMatch(groups int) *match {
	switch {
	case groups == 0:
		return object.New[match](matchType)
	case groups == 1:
		m := object.New[matchWith[[1]span]](matchType)
		m.kept = m.storage[:]
		return &m.match
	case groups <= 3:
		m := object.New[matchWith[[3]span]](matchType)
		m.kept = m.storage[:groups]
		return &m.match
	case groups <= 7:
		m := object.New[matchWith[[7]span]](matchType)
		m.kept = m.storage[:groups]
		return &m.match
	}
	m := object.New[match](matchType)
	m.kept = make([]span, groups)
	return m
}

func (s *search) newMatch() *match {
	first, count := s.engine.GroupRange()
	m := allocMatch(count)
	m.pattern, m.subject, m.pos, m.endPos = s.pattern, s.value, s.pos, s.endPos
	m.whole, m.firstGroup, m.lastGroup = span{s.engine.Start, s.engine.End}, int32(first), int32(s.engine.LastGroup)
	for i := range m.kept {
		m.kept[i].start, m.kept[i].end = s.engine.Group(first + i)
	}
	return m
}

// bounds takes the number of a group that the pattern has.
func (m *match) bounds(group int) span {
	if i := group - int(m.firstGroup); uint(i) < uint(len(m.kept)) {
		return m.kept[i]
	} else if group == 0 {
		return m.whole
	}
	return span{-1, -1}
}

// find returns the bounds of the group with a given number or name.
func (m *match) find(t *object.Thread, group object.Value) (bounds span, err error) {
	if group.IsSmallInt() && uint(group.SmallInt()) <= uint(m.pattern.groups) {
		return m.bounds(group.SmallInt()), nil
	}
	number := -1
	if !group.HasIndex() && m.pattern.numbers.Len() > 0 {
		group, err = m.pattern.numbers.Get(t, group)
	}
	if !group.IsNull() && group.HasIndex() {
		number, err = t.ClampedInt(group)
	}
	switch {
	case err != nil:
		return span{}, err
	case number < 0 || number > m.pattern.groups:
		return span{}, object.IndexError.Errorf("no such group")
	}
	return m.bounds(number), nil
}

func (m *match) text(t *object.Thread, bounds span, absent object.Value) (object.Value, error) {
	if bounds.start < 0 {
		return absent, nil
	}
	if s, ok := m.subject.AsStr(); ok {
		return t.Substring(s, s.Text()[bounds.start:bounds.end]).Value(), nil
	}
	var s subject
	if err := s.open(t, m.subject); err != nil {
		return object.Null, err
	}
	text := s.slice(bounds.start, bounds.end)
	s.close(t)
	return text, nil
}

func (m *match) lookup(t *object.Thread, group, absent object.Value) (object.Value, error) {
	bounds, err := m.find(t, group)
	if err != nil {
		return object.Null, err
	}
	return m.text(t, bounds, absent)
}

//py:slot Match.__getitem__
func (m *match) getItem(t *object.Thread, group object.Value) (object.Value, error) {
	return m.lookup(t, group, object.None)
}

// group returns the text of the match, of one group given by number or name, or a tuple for several.
//
//py:method Match.group(*groups)
func (m *match) group(t *object.Thread, groups []object.Value) (_ object.Value, err error) {
	switch len(groups) {
	case 0:
		return m.text(t, m.whole, object.None)
	case 1:
		return m.getItem(t, groups[0])
	}
	texts := object.AllocTuple(len(groups))
	for i := 0; err == nil && i < len(groups); i++ {
		texts.Items()[i], err = m.getItem(t, groups[i])
	}
	return texts.Value(), err
}

// groups returns the text of every group, with default for those that took no part.
//
//py:method Match.groups(default=None)
func (m *match) groups(t *object.Thread, absent object.Value) (texts *object.Tuple, err error) {
	texts = object.AllocTuple(m.pattern.groups)
	for i := 1; err == nil && i <= m.pattern.groups; i++ {
		texts.Items()[i-1], err = m.text(t, m.bounds(i), absent)
	}
	return texts, err
}

// groupDict returns the text of every named group, with default for those that took no part.
//
//py:method Match.groupdict(default=None)
func (m *match) groupDict(t *object.Thread, absent object.Value) (*object.Dict, error) {
	texts := object.NewDictWithRoom(m.pattern.numbers.Len())
	for name, number := range m.pattern.numbers.All {
		text, err := m.lookup(t, number, absent)
		if err == nil {
			err = texts.Set(t, name, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// index turns a byte offset into what Python sees.
func (m *match) index(offset int) int {
	if s, ok := m.subject.AsStr(); ok && offset > 0 {
		return s.IndexAt(offset)
	}
	return offset
}

func (m *match) indices(t *object.Thread, bounds span) *object.Tuple {
	return t.NewPair(object.Int(m.index(bounds.start)), object.Int(m.index(bounds.end)))
}

// start returns where a group begins, or -1 if it took no part.
//
//py:method Match.start(group=0, /)
func (m *match) start(t *object.Thread, group object.Value) (int, error) {
	bounds, err := m.find(t, group)
	return m.index(bounds.start), err
}

// end returns where a group ends, or -1 if it took no part.
//
//py:method Match.end(group=0, /)
func (m *match) end(t *object.Thread, group object.Value) (int, error) {
	bounds, err := m.find(t, group)
	return m.index(bounds.end), err
}

// span returns the start and the end of a group.
//
//py:method Match.span(group=0, /)
func (m *match) span(t *object.Thread, group object.Value) (*object.Tuple, error) {
	bounds, err := m.find(t, group)
	return m.indices(t, bounds), err
}

//py:getter Match.regs
func (m *match) spans(t *object.Thread) *object.Tuple {
	spans := object.AllocTuple(m.pattern.groups + 1)
	for i := range spans.Items() {
		spans.Items()[i] = m.indices(t, m.bounds(i)).Value()
	}
	return spans
}

// lastIndex is the number of the group that closed last, or None.
//
//py:getter Match.lastindex
func (m *match) lastIndex() object.Value {
	if m.lastGroup == 0 {
		return object.None
	}
	return object.Int(int(m.lastGroup))
}

// lastName is the name of the group that closed last, or None.
//
//py:getter Match.lastgroup
func (m *match) lastName() object.Value {
	if m.lastGroup == 0 || int(m.lastGroup) >= m.pattern.names.Len() {
		return object.None
	}
	return m.pattern.names.At(int(m.lastGroup))
}

//py:slot Match.__repr__
func (m *match) repr(t *object.Thread) (string, error) {
	whole := m.whole
	text, err := m.text(t, whole, object.None)
	if err != nil {
		return "", err
	}
	shown, err := shortRepr(t, text, 50)
	return fmt.Sprintf("<re.Match object; span=(%d, %d), match=%s>", m.index(whole.start), m.index(whole.end), shown), err
}

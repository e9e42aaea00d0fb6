package sre

import (
	"fmt"

	"github.com/krait/krait/internal/object"
)

type match struct {
	object.Object
	pattern     *pattern
	subject     object.Value
	bounds      []span // of each group
	pos, endPos int
	lastGroup   int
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
	case groups <= 1:
		m := object.New[matchWith[[1]span]](matchType)
		m.bounds = m.storage[:groups]
		return &m.match
	case groups <= 4:
		m := object.New[matchWith[[4]span]](matchType)
		m.bounds = m.storage[:groups]
		return &m.match
	case groups <= 8:
		m := object.New[matchWith[[8]span]](matchType)
		m.bounds = m.storage[:groups]
		return &m.match
	}
	m := object.New[match](matchType)
	m.bounds = make([]span, groups)
	return m
}

func (s *search) newMatch() *match {
	m := allocMatch(s.pattern.groups + 1)
	m.pattern, m.subject, m.pos, m.endPos, m.lastGroup = s.pattern, s.value, s.pos, s.endPos, s.engine.LastGroup
	for group := range m.bounds {
		m.bounds[group].start, m.bounds[group].end = s.engine.Group(group)
	}
	return m
}

// find returns the bounds of the group with a given number or name.
func (m *match) find(t *object.Thread, group object.Value) (bounds span, err error) {
	if group.IsSmallInt() && uint(group.SmallInt()) < uint(len(m.bounds)) {
		return m.bounds[group.SmallInt()], nil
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
	case number < 0 || number >= len(m.bounds):
		return span{}, object.IndexError.Errorf("no such group")
	}
	return m.bounds[number], nil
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
		return m.text(t, m.bounds[0], object.None)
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
	texts = object.AllocTuple(len(m.bounds) - 1)
	for i := 1; err == nil && i < len(m.bounds); i++ {
		texts.Items()[i-1], err = m.text(t, m.bounds[i], absent)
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

func (m *match) indices(bounds span) *object.Tuple {
	return object.NewPair(object.Int(m.index(bounds.start)), object.Int(m.index(bounds.end)))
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
	return m.indices(bounds), err
}

//py:getter Match.regs
func (m *match) spans() *object.Tuple {
	spans := object.AllocTuple(len(m.bounds))
	for i, bounds := range m.bounds {
		spans.Items()[i] = m.indices(bounds).Value()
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
	return object.Int(m.lastGroup)
}

// lastName is the name of the group that closed last, or None.
//
//py:getter Match.lastgroup
func (m *match) lastName() object.Value {
	if m.lastGroup == 0 || m.lastGroup >= m.pattern.names.Len() {
		return object.None
	}
	return m.pattern.names.At(m.lastGroup)
}

//py:slot Match.__repr__
func (m *match) repr(t *object.Thread) (string, error) {
	whole := m.bounds[0]
	text, err := m.text(t, whole, object.None)
	if err != nil {
		return "", err
	}
	shown, err := shortRepr(t, text, 50)
	return fmt.Sprintf("<re.Match object; span=(%d, %d), match=%s>", m.index(whole.start), m.index(whole.end), shown), err
}

package sre

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regex"
)

// A cursor is a place in the successive matches of a pattern.
type cursor struct {
	pos, endPos int // as the program gave them, clipped
	offset, end int // the bytes that remain
	options     regex.Options
}

// A search is one call's use of a pattern on a subject.
type search struct {
	subject
	cursor
	pattern *pattern
	program *regex.Program
	engine  *engine // nil until needed
}

// An engine is what searches reuse, so that they allocate only their results.
type engine struct {
	regex.Matcher
	output []byte
	next   *engine
}

// Each thread keeps a list of idle engines, since a callback may search while its caller is searching.
var idleEngines = object.NewState[*engine]()

const maxIdleOutput = 64 << 10

// begin readies s, which is zero. Unless it fails, the caller must call finish.
func (s *search) begin(t *object.Thread, p *pattern, v object.Value, pos, endPos int) error {
	if err := s.open(t, v); err != nil {
		return err
	}
	if s.str != nil && !p.takesText {
		return object.TypeError.Errorf("cannot use a bytes pattern on a string-like object")
	}
	if s.str == nil && !p.takesBytes {
		s.close(t)
		return object.TypeError.Errorf("cannot use a string pattern on a bytes-like object")
	}
	s.pattern, s.program = p, p.regexp.Program(encodingOf(s.str))
	s.pos, s.offset = s.locate(pos)
	s.endPos, s.end = s.locate(endPos)
	return nil
}

func (s *search) finish(t *object.Thread) {
	s.close(t)
	if e := s.engine; e != nil {
		if e.Release(); cap(e.output) > maxIdleOutput {
			e.output = nil
		}
		idle := idleEngines.OfThread(t)
		e.next, *idle = *idle, e
	}
}

func (s *search) takeEngine(t *object.Thread) *engine {
	if s.engine == nil {
		idle := idleEngines.OfThread(t)
		if s.engine = *idle; s.engine == nil {
			s.engine = &engine{Matcher: regex.Matcher{Host: t}}
		}
		*idle = s.engine.next
	}
	return s.engine
}

// matchHere looks for a match at the cursor, and moves past it.
func (s *search) matchHere(t *object.Thread) (bool, error) {
	window := s.text[:max(s.offset, s.end)]
	if !s.program.MayMatchAt(window, s.offset) {
		return false, nil
	}
	return s.advance(s.takeEngine(t).Match(s.program, window, s.offset, s.options))
}

// findNext looks for a match at or after the cursor, and moves past it.
func (s *search) findNext(t *object.Thread) (bool, error) {
	if err := t.Poll(); err != nil || s.offset > s.end {
		return false, err
	}
	return s.advance(s.takeEngine(t).Search(s.program, s.text[:s.end], s.offset, s.options))
}

func (s *search) advance(found bool, err error) (bool, error) {
	if found {
		if s.offset, s.options = s.engine.End, 0; s.engine.Start == s.engine.End {
			s.options = regex.MustAdvance
		}
	}
	return found, err
}

// captured returns the text of a group of the latest match.
func (s *search) captured(group int, absent object.Value) object.Value {
	start, end := s.engine.Group(group)
	return s.group(start, end, absent)
}

// once finishes a search that wants one match, and returns that, or nil.
func (s *search) once(t *object.Thread, anchored bool) (m *match, err error) {
	var found bool
	if anchored {
		found, err = s.matchHere(t)
	} else {
		found, err = s.findNext(t)
	}
	if found {
		m = s.newMatch()
	}
	s.finish(t)
	return m, err
}

// matchStart returns the match that begins at pos, or None.
//
//py:method Pattern.match(string, pos=0, endpos=sys.maxsize)
func (p *pattern) matchStart(t *object.Thread, v object.Value, pos, endPos int) (*match, error) {
	// A lexer tries many patterns at each place, and most fail at the first byte (app_pygments).
	if s, ok := v.AsStr(); ok && p.takesText && 0 <= pos && pos < min(s.Len(), endPos) &&
		!p.regexp.Program(encodingOf(s)).MayMatchAt(s.Text(), s.Offset(pos)) {
		return nil, nil
	}
	return p.matchAt(t, v, pos, endPos)
}

func (p *pattern) matchAt(t *object.Thread, v object.Value, pos, endPos int) (*match, error) {
	var s search
	if err := s.begin(t, p, v, pos, endPos); err != nil {
		return nil, err
	}
	return s.once(t, true)
}

// matchAll returns the match that reaches from pos to endpos, or None.
//
//py:method Pattern.fullmatch(string, pos=0, endpos=sys.maxsize)
func (p *pattern) matchAll(t *object.Thread, v object.Value, pos, endPos int) (*match, error) {
	var s search
	if err := s.begin(t, p, v, pos, endPos); err != nil {
		return nil, err
	}
	s.options = regex.ToEnd
	return s.once(t, s.offset <= s.end)
}

// search returns the first match, or None.
//
//py:method Pattern.search(string, pos=0, endpos=sys.maxsize)
func (p *pattern) search(t *object.Thread, v object.Value, pos, endPos int) (*match, error) {
	var s search
	if err := s.begin(t, p, v, pos, endPos); err != nil {
		return nil, err
	}
	return s.once(t, false)
}

// findAll returns a list with an item for each match: its text, its only group, or a tuple of its groups.
//
//py:method Pattern.findall(string, pos=0, endpos=sys.maxsize)
func (p *pattern) findAll(t *object.Thread, v object.Value, pos, endPos int) (*object.List, error) {
	var s search
	if err := s.begin(t, p, v, pos, endPos); err != nil {
		return nil, err
	}
	defer s.finish(t)
	for list, empty := object.NewList(), s.slice(0, 0); ; {
		if found, err := s.findNext(t); !found {
			return list, err
		}
		var item object.Value
		if p.groups <= 1 {
			item = s.captured(p.groups, empty)
		} else {
			groups := object.AllocTuple(p.groups)
			for i := range p.groups {
				groups.Items()[i] = s.captured(i+1, empty)
			}
			item = groups.Value()
		}
		if err := s.collect(t, list, item); err != nil {
			return nil, err
		}
	}
}

// collect appends an item, after accounting for text that a lookahead could have captured many times over.
func (s *search) collect(t *object.Thread, list *object.List, item object.Value) error {
	size := 0
	for group := range s.pattern.groups + 1 {
		start, end := s.engine.Group(group)
		size += end - start + 4*object.WordSize
	}
	t.Hold(list)
	defer t.Release()
	if err := t.Reserve(size); err != nil {
		return err
	}
	return list.Append(t, item)
}

// split returns the pieces between matches, each followed by the groups of the match that ends it.
//
//py:method Pattern.split(string, maxsplit=0)
func (p *pattern) split(t *object.Thread, v object.Value, limit int) (*object.List, error) {
	var s search
	if err := s.begin(t, p, v, 0, object.MaxSmallInt); err != nil {
		return nil, err
	}
	defer s.finish(t)
	list := object.NewList()
	for n := 0; limit == 0 || n < limit; n++ {
		start := s.offset
		found, err := s.findNext(t)
		if found {
			err = s.collect(t, list, s.slice(start, s.engine.Start))
		} else if err == nil {
			break
		}
		for group := 1; err == nil && group <= p.groups; group++ {
			err = list.Append(t, s.captured(group, object.None))
		}
		if err != nil {
			return nil, err
		}
	}
	return list, list.Append(t, s.slice(s.offset, s.end))
}

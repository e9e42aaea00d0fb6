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
	items  []object.Value
	next   *engine
	idle   **engine // its thread's list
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
		e.next, *e.idle = *e.idle, e
	}
}

func (s *search) takeEngine(t *object.Thread) *engine {
	if s.engine == nil {
		idle := idleEngines.OfThread(t)
		if s.engine = *idle; s.engine == nil {
			s.engine = &engine{Matcher: regex.Matcher{Host: t}, idle: idle}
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

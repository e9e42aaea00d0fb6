package sre

import "github.com/krait/krait/internal/object"

// A scanner finds successive matches. Until the last, it keeps a mutable subject from being resized.
type scanner struct {
	object.Object
	object.Lock
	pattern *pattern
	subject object.Value   // Null once exhausted
	lease   *object.Buffer // nil unless the subject is mutable
	cursor  cursor
	running bool
}

var (
	scannerType       = object.Define[scanner]("_sre.SRE_Scanner", nil, 0)
	matchIteratorType = object.Define[scanner]("_sre.match_iterator", nil, 0)
)

//py:field SRE_Scanner.pattern pattern
//py:iterator match_iterator

func (p *pattern) newScanner(t *object.Thread, cls *object.Type, v object.Value, pos, endPos int) (*scanner, error) {
	var s search
	if err := s.begin(t, p, v, pos, endPos); err != nil {
		return nil, err
	}
	if s.buffer != nil {
		s.buffer.Keep()
	}
	result := object.New[scanner](cls)
	result.pattern, result.subject, result.lease, result.cursor = p, v, s.buffer, s.cursor
	return result, nil
}

//py:method Pattern.scanner(string, pos=0, endpos=sys.maxsize)
func (p *pattern) scanner(t *object.Thread, v object.Value, pos, endPos int) (*scanner, error) {
	return p.newScanner(t, scannerType, v, pos, endPos)
}

// findIter returns an iterator over the matches, which do not overlap.
//
//py:method Pattern.finditer(string, pos=0, endpos=sys.maxsize)
func (p *pattern) findIter(t *object.Thread, v object.Value, pos, endPos int) (*scanner, error) {
	return p.newScanner(t, matchIteratorType, v, pos, endPos)
}

func (sc *scanner) step(t *object.Thread, anchored bool) (m *match, err error) {
	if sc.running {
		return nil, object.ValueError.Errorf("regular expression scanner already executing")
	}
	if sc.subject.IsNull() {
		return nil, nil
	}
	sc.running = true
	var s search
	s.cursor, s.pattern = sc.cursor, sc.pattern
	if err = s.open(t, sc.subject); err == nil {
		s.program = s.pattern.regexp.Program(encodingOf(s.str))
		s.end = min(s.end, len(s.text))
		m, err = s.once(t, anchored && s.offset <= s.end)
	}
	if sc.cursor.offset, sc.cursor.options, sc.running = s.offset, s.options, false; m == nil && err == nil {
		if sc.subject = object.Null; sc.lease != nil {
			sc.lease.Release(t)
		}
	}
	return m, err
}

//py:method SRE_Scanner.match()
func (sc *scanner) match(t *object.Thread) (*match, error) { return sc.step(t, true) }

//py:method SRE_Scanner.search()
func (sc *scanner) search(t *object.Thread) (*match, error) { return sc.step(t, false) }

//py:slot match_iterator.__next__
func (sc *scanner) next(t *object.Thread) (object.Value, error) {
	m, err := sc.step(t, false)
	if m == nil {
		return object.Null, err
	}
	return m.Value(), nil
}

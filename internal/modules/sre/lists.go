package sre

import "github.com/krait/krait/internal/object"

// findAll returns a list with an item for each match: its text, its only group, or a tuple of its groups.
//
//py:method Pattern.findall(string, pos=0, endpos=sys.maxsize)
func (p *pattern) findAll(t *object.Thread, v object.Value, pos, endPos int) (*object.List, error) {
	var s search
	if err := s.begin(t, p, v, pos, endPos); err != nil {
		return nil, err
	}
	defer s.finish(t)
	items := s.beginList(t)
	for empty := s.slice(0, 0); ; {
		if found, err := s.findForList(t); !found {
			return s.finishList(t, err)
		} else if p.groups <= 1 {
			*items = append(*items, s.captured(p.groups, empty))
			continue
		}
		groups := object.AllocTuple(p.groups)
		for i := range p.groups {
			groups.Items()[i] = s.captured(i+1, empty)
		}
		*items = append(*items, groups.Value())
	}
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
	items := s.beginList(t)
	for n := 0; limit == 0 || n < limit; n++ {
		start := s.offset
		if found, err := s.findForList(t); err != nil {
			return s.finishList(t, err)
		} else if !found {
			break
		}
		*items = append(*items, s.slice(start, s.engine.Start))
		for group := 1; group <= p.groups; group++ {
			*items = append(*items, s.captured(group, object.None))
		}
	}
	*items = append(*items, s.slice(s.offset, s.end))
	return s.finishList(t, nil)
}

// beginList returns where to gather the items of a list, which finishList makes at its final size.
func (s *search) beginList(t *object.Thread) *[]object.Value {
	items := &s.takeEngine(t).items
	*items = object.ScratchValues.Take(t)
	t.Hold(items)
	return items
}

// findForList is findNext, and accounts for the items to come. A lookahead could capture the same text many times over.
func (s *search) findForList(t *object.Thread) (bool, error) {
	const bytesPerItem = 6 * object.WordSize
	size := -s.offset
	if found, err := s.findNext(t); !found {
		return false, err
	}
	size += s.offset + (s.pattern.groups+1)*bytesPerItem
	first, count := s.engine.GroupRange()
	for i := range count {
		start, end := s.engine.Group(first + i)
		size += end - start
	}
	err := t.Reserve(size)
	return err == nil, err
}

func (s *search) finishList(t *object.Thread, err error) (list *object.List, _ error) {
	if err == nil {
		list, err = t.CopyList(s.engine.items)
	}
	t.Release()
	object.ScratchValues.PutBack(t, s.engine.items)
	s.engine.items = nil
	return list, err
}

package object

// These make a list in one allocation of the right size and kind.

// JoinItems returns a list of the items of a and then b, all repeated some number of times.
func (t *Thread) JoinItems(a, b []Value, times int) (*List, error) {
	period := len(a) + len(b)
	if period == 0 || times <= 0 {
		return NewList(), nil
	}
	total := period * min(times, MaxItems+1)
	if err := t.ReserveValues(total); err != nil {
		return nil, err
	}
	if period == 1 && len(a) == 1 {
		return t.filledList(a[0], total)
	}
	// Another thread could put a pointer in the source after its kind is checked.
	l := allocList(total, total >= minScalarItems && !t.Shared && allScalar(a) && allScalar(b))
	block := l.block
	block.store(0, a)
	block.store(len(a), b)
	block.length.n = uint32(total)
	if times == 1 {
		return l, nil
	}
	return l, t.repeatBlock(block, period)
}

// repeatBlock needs no write barrier, since the new block has each of the items already.
func (t *Thread) repeatBlock(block *Block, period int) error {
	return t.Repeat(period, int(block.length.n), func(at, n int) { copyWords(block.slot(at), block.slot(0), n, true) })
}

func (t *Thread) filledList(item Value, n int) (*List, error) {
	const seed = 32 // beyond this, copying beats storing
	l := allocList(n, isScalar(item))
	block := l.block
	block.length.n = uint32(n)
	for i := range min(n, seed) {
		*block.slot(i) = item
	}
	if n <= seed {
		return l, nil
	}
	return l, t.repeatBlock(block, seed)
}

// Slice returns a plain list of the items that span selects.
func (l *List) Slice(t *Thread, span Span) (*List, error) {
	if t.Shared {
		t.Lock(&l.lock)
		defer t.Unlock()
	}
	source := l.block
	items := source.items()
	n := span.Clip(len(items))
	if err := t.ReserveValues(n); err != nil {
		return nil, err
	}
	return strided(items, source.isScalar(), span.Start, n, span.Step), nil
}

// Strided is Slice for n items that are known to be in range, with no check of the memory limit.
func (l *List) Strided(start, n, step int) *List {
	return strided(l.Items(), l.block.isScalar(), start, n, step)
}

func strided(items []Value, scalar bool, start, n, step int) *List {
	if n == 0 {
		return NewList()
	}
	result := allocList(n, scalar)
	block := result.block
	if step == 1 && n > maxInlineItems {
		block.store(0, items[start:start+n])
	} else {
		for i := range n {
			*block.slot(i) = items[start+i*step]
		}
	}
	block.length.n = uint32(n)
	return result
}

// The rest are for an interpreter with one thread.

func (l *List) extendWithRange(t *Thread, it *RangeIterator) error {
	start, n := l.Len(), min(it.Remaining, MaxItems+1)
	if n <= 0 {
		return nil
	}
	if start+n > l.Cap() {
		if err := l.makeRoom(t, start+n, true); err != nil {
			return err
		}
	}
	block := l.block
	for i := range n {
		*block.slot(start + i) = SmallInt(it.Current + i*it.Stride)
	}
	block.setSize(uint32(start + n))
	it.Current, it.Remaining = it.Current+n*it.Stride, 0
	return nil
}

// Overwrite replaces n items, from position at, with those that source.Strided would copy. It declines
// if that needs an allocation.
func (l *List) Overwrite(at int, source *List, start, n, step int) bool {
	to, from := l.block, source.block
	switch {
	case to.isScalar() && !from.isScalar():
		return false
	case to == from && step == -1 && start == at+n-1:
		for ; at < start; at, start = at+1, start-1 {
			*to.slot(at), *to.slot(start) = *to.slot(start), *to.slot(at)
		}
	case step == 1:
		to.store(at, from.items()[start:start+n])
	case to == from:
		return false
	default:
		for i := range n {
			*to.slot(at + i) = *from.slot(start + i*step)
		}
	}
	return true
}

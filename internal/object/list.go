package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/krait/krait/internal/fence"
	"github.com/krait/krait/internal/heap"
)

// A List points at the block that holds its items. Its primitives lock it to
// change it; reads take no lock.
type List struct {
	Object
	block *Block
	lock  Lock
	_     uint32 // countTag, when the list shares scanned words with its block
}

// A Block is a list's storage, followed in memory by its items. Its capacity
// and kind never change. Slots past the length hold None or Null, and those
// that once held an item hold None, so a stale view never shows Null.
type Block struct {
	capacity count // its tag has scalarBlock set if the items are not scanned
	length   count
}

// A scalar block holds only immediates and bools, encoded as anywhere else, so
// only stores need to know the kind.
const scalarBlock = 1

// maxInlineItems is the largest block allocated together with its list.
const maxInlineItems = 15

// Below minScalarItems the scanning saved is not worth a conversion.
const minScalarItems = 16

var emptyBlock = &struct {
	Block
	_ Value
}{}

func isScalar(v Value) bool { return !v.IsPointer() || v.IsBool() }

func allScalar(items []Value) bool {
	for _, item := range items {
		if !isScalar(item) {
			return false
		}
	}
	return true
}

func newBlock(capacity int, scalar bool) *Block {
	var b *Block
	if scalar && capacity >= minScalarItems {
		b = (*Block)(allocScalars(headerWords + capacity))
		b.capacity = count{uint32(capacity), countTag | scalarBlock}
	} else {
		b = (*Block)(AllocWords(headerWords + capacity))
		b.capacity = count{uint32(capacity), countTag}
	}
	b.length.tag = countTag
	return b
}

func (b *Block) isScalar() bool { return b.capacity.tag&scalarBlock != 0 }

func (b *Block) accepts(v Value) bool { return !b.isScalar() || isScalar(v) }

func (b *Block) slot(i int) *Value { return wordAt(unsafe.Pointer(b), headerWords+i) }

// size and setSize make sure that a reader which sees a length sees the items below it.
func (b *Block) size() uint32 {
	if fence.Needed {
		return atomic.LoadUint32(&b.length.n)
	}
	return b.length.n
}

func (b *Block) setSize(n uint32) {
	if fence.Needed {
		atomic.StoreUint32(&b.length.n, n)
	} else {
		b.length.n = n
	}
}

func (b *Block) items() []Value { return unsafe.Slice(b.slot(0), b.size()) }

// store copies items to position i, which the block has room and the kind for.
func (b *Block) store(i int, items []Value) {
	switch {
	case len(items) == 0:
	case len(items) == 1:
		*b.slot(i) = items[0]
	default:
		copyWords(b.slot(i), &items[0], len(items), b.isScalar())
	}
}

// NewList returns a list of the given items, which it copies.
func NewList(items ...Value) *List {
	l := allocList(len(items), len(items) >= minScalarItems && allScalar(items))
	if len(items) > maxInlineItems {
		l.block.store(0, items)
	} else if len(items) > 0 {
		copyValues(l.block.slot(0), items)
	} else {
		return l
	}
	l.block.length.n = uint32(len(items))
	return l
}

// NewListWithRoom returns an empty list that can take n items without growing.
func NewListWithRoom(n int) *List { return allocList(n, true) }

func allocList(capacity int, scalar bool) *List {
	if capacity == 0 {
		return heap.Copy(List{Object: Object{&ListType.root}, block: &emptyBlock.Block})
	}
	if capacity > maxInlineItems {
		return heap.Copy(List{Object: Object{&ListType.root}, block: newBlock(capacity, scalar)})
	}
	capacity |= 1 // fills Go's size class
	const listWords = int(unsafe.Sizeof(List{}) / WordSize)
	p := AllocWords(listWords + headerWords + capacity)
	l, b := (*List)(p), (*Block)(unsafe.Add(p, listWords*WordSize))
	*(*count)(unsafe.Pointer(&l.lock)) = count{0, countTag}
	*b = Block{count{uint32(capacity), countTag}, count{0, countTag}}
	l.shape, l.block = &ListType.root, b
	return l
}

// NewListOf returns an empty instance of cls, which is list or a subclass.
func NewListOf(cls *Type) *List {
	l := New[List](cls)
	l.block = &emptyBlock.Block
	return l
}

// AsList returns v if it is a list or an instance of a subclass.
func (v Value) AsList() (*List, bool) { return asKind[List](v, KindList) }

// Lock returns the lock to hold around a change made of several primitives.
func (l *List) Lock() *Lock { return &l.lock }

// Len returns the number of items.
func (l *List) Len() int { return int(l.block.length.n) }

// Cap returns the number of items that fit without growing.
func (l *List) Cap() int { return int(l.block.capacity.n) }

// Items returns a view of the items. It is always safe to read, but goes stale
// when Python code runs. The caller may permute it under the list's lock, and
// must store nothing new through it.
func (l *List) Items() []Value { return l.block.items() }

// Peek returns item i if it exists and is not None, which is also what a racing
// removal leaves behind. It is the inlined half of Get.
func (l *List) Peek(i int) (Value, bool) {
	if b := l.block; uint(i) < uint(b.size()) {
		v := *b.slot(i)
		return v, !v.IsNone()
	}
	return Value{}, false
}

// Get returns item i, or Null if i is negative or past the end.
func (l *List) Get(t *Thread, i int) Value {
	v, sure := l.Peek(i)
	if !sure && t.Shared {
		t.Lock(&l.lock)
		v, _ = l.Peek(i)
		t.Unlock()
	}
	return v
}

// Poke is the inlined half of Set, for a list that no other thread is changing.
func (l *List) Poke(i int, v Value) bool {
	b := l.block
	if uint(i) >= uint(b.length.n) || v.IsPointer() && b.isScalar() {
		return false
	}
	*b.slot(i) = v
	return true
}

// Set stores v as item i. It reports false if i is negative or past the end.
func (l *List) Set(t *Thread, i int, v Value) bool {
	if t.Shared {
		if t.lockBriefly(&l.lock) {
			done := l.Poke(i, v)
			if l.lock.unlockBriefly(); done {
				return true
			}
		}
		t.Lock(&l.lock)
		defer t.Unlock()
	}
	b := l.block
	if uint(i) >= uint(b.length.n) {
		return false
	}
	if !b.accepts(v) {
		b = l.moveTo(newBlock(l.Cap(), false))
	}
	*b.slot(i) = v
	return true
}

// Push is the inlined half of Append, for a list that no other thread is changing.
func (l *List) Push(v Value) bool {
	b := l.block
	n := b.length.n
	if n == b.capacity.n || v.IsPointer() && b.isScalar() {
		return false
	}
	*wordAt(unsafe.Pointer(b), headerWords+int(n)) = v
	b.setSize(n + 1)
	return true
}

// Append adds v at the end.
func (l *List) Append(t *Thread, v Value) error {
	if b := l.block; !t.Shared && b.length.n < b.capacity.n && b.accepts(v) {
		*b.slot(int(b.length.n)) = v
		b.length.n++
		return nil
	}
	return l.appendSlowly(t, v)
}

func (l *List) appendSlowly(t *Thread, v Value) error {
	if t.Shared {
		if t.lockBriefly(&l.lock) {
			done := l.Push(v)
			if l.lock.unlockBriefly(); done {
				return nil
			}
		}
		t.Lock(&l.lock)
		defer t.Unlock()
	}
	b := l.block
	n := b.length.n
	if n == b.capacity.n || !b.accepts(v) {
		if err := l.makeRoom(t, int(n)+1, isScalar(v)); err != nil {
			return err
		}
		b = l.block
	}
	*b.slot(int(n)) = v
	b.setSize(n + 1)
	return nil
}

// makeRoom moves to a block for at least n items, ready for pointers unless the
// new items are scalar.
func (l *List) makeRoom(t *Thread, n int, scalar bool) error {
	old, capacity := l.block, l.Cap()
	switch {
	case n <= capacity:
	case capacity < 1024:
		capacity = max(n+2, 2*capacity+2, 4) // an extension is often followed by an item or two
	default:
		capacity = max(n, min(capacity+capacity/2, MaxItems))
	}
	if err := t.ReserveValues(capacity); err != nil {
		return err
	}
	// A list that has held a pointer in a large block stays general, or
	// alternating stores would convert it back and forth.
	scalar = scalar && capacity >= minScalarItems &&
		(old.isScalar() || old.length.n < minScalarItems && allScalar(old.items()))
	l.moveTo(newBlock(capacity, scalar))
	return nil
}

func (l *List) moveTo(b *Block) *Block {
	items := l.Items()
	b.store(0, items)
	b.length.n = uint32(len(items))
	l.replaceBlock(b)
	return b
}

func (l *List) replaceBlock(b *Block) {
	old := l.block
	fence.Stores()
	l.block = b
	if l.isInline(old) {
		old.truncate(0) // an inline block lives as long as the list, and must not keep items alive
	}
}

func (l *List) isInline(b *Block) bool {
	return uintptr(unsafe.Pointer(b)) == uintptr(unsafe.Pointer(l))+unsafe.Sizeof(List{})
}

// SelfReference returns the word with which the list points into its own allocation, or nil.
func (l *List) SelfReference() *Value {
	if !l.isInline(l.block) {
		return nil
	}
	return (*Value)(unsafe.Pointer(&l.block))
}

func (b *Block) truncate(n int) {
	end := int(b.length.n)
	if n == end {
		return
	}
	b.length.n = uint32(n)
	for i := n; i < end; i++ {
		*b.slot(i) = None
	}
}

// Pop removes and returns the last item, or Null if there is none.
func (l *List) Pop(t *Thread) Value {
	if t.Shared {
		t.Lock(&l.lock)
		defer t.Unlock()
	}
	b := l.block
	if b.length.n == 0 {
		return Null
	}
	last := int(b.length.n - 1)
	v := *b.slot(last)
	b.truncate(last)
	l.shrink()
	return v
}

func (l *List) shrink() {
	if b := l.block; b.capacity.n > 64 && b.length.n < b.capacity.n/8 {
		l.moveTo(newBlock(2*int(b.length.n)+2, b.isScalar()))
	}
}

// Extend adds items at the end. They may be a view of the list itself.
func (l *List) Extend(t *Thread, items []Value) error {
	return l.Splice(t, MaxItems, MaxItems, items)
}

// Splice replaces the items from start to end, both clipped to the length,
// with the given ones, which may be a view of the list itself.
func (l *List) Splice(t *Thread, start, end int, items []Value) error {
	if t.Shared {
		t.Lock(&l.lock)
		defer t.Unlock()
		items = append([]Value(nil), items...) // another thread may change the source after its kind is checked
	} else if len(items) > 0 && l.holds(&items[0]) {
		items = append([]Value(nil), items...)
	}
	b := l.block
	length := int(b.length.n)
	start = min(start, length)
	end = max(start, min(end, length))
	total := length - (end - start) + len(items)
	if total > int(b.capacity.n) || b.isScalar() && !allScalar(items) {
		if err := l.makeRoom(t, total, allScalar(items)); err != nil {
			return err
		}
		b = l.block
	}
	if total != length {
		b.store(start+len(items), b.items()[end:])
	}
	b.store(start, items)
	if total < length {
		b.truncate(total)
		l.shrink()
	} else if total > length {
		b.setSize(uint32(total))
	}
	return nil
}

func (l *List) holds(item *Value) bool {
	return uintptr(unsafe.Pointer(item))-uintptr(unsafe.Pointer(l.block.slot(0))) < uintptr(l.Cap())*WordSize
}

// Clear removes every item.
func (l *List) Clear(t *Thread) {
	t.Lock(&l.lock)
	l.replaceBlock(&emptyBlock.Block)
	t.Unlock()
}

// Swap exchanges the items of l with those of a list that no other thread can
// see, in constant time. Sorting uses it to take the items aside.
func (l *List) Swap(t *Thread, private *List) {
	t.Lock(&l.lock)
	fence.Stores()
	l.block, private.block = private.block, l.block
	t.Unlock()
}

// ToTuple returns a tuple of the items.
func (l *List) ToTuple() *Tuple { return NewTuple(l.Items()...) }

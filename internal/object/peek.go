package object

import "unsafe"

// Lookups that are sure to run no Python code. Machine code keeps what it knows across them.

var unsure Object

// Unsure is the answer of a peek when only Python code could tell.
var Unsure = unsure.Value()

func init() { unsure.shape = &ObjectType.root }

func (v Value) isUnsure() bool { return v.p == unsafe.Pointer(&unsure) }

// Peek returns the value under key, or Null, or Unsure.
func (d *Dict) Peek(key Value) Value {
	hash, table := quickHash(key), d.table
	if hash == noHash {
		return Unsure
	}
	return table.valueOf(table.locate(key, hash))
}

// Peek returns True if the set has item, or Null, or Unsure.
func (s *Set) Peek(item Value) Value {
	hash := quickHash(item)
	if hash == noHash {
		return Unsure
	}
	switch _, found := s.current().locate(item, hash); {
	case found.IsNull():
		return Null
	case found.isUnsure():
		return Unsure
	}
	return True
}

// PeekTuple is Peek of a dict or a set, for a short tuple that need not be made.
func PeekTuple(container Value, items []Value) Value {
	var room TupleRoom
	room.tuple = Tuple{Object{&TupleType.root}, count{uint32(len(items)), countTag}}
	for i := range min(len(items), MaxPeekedItems) { // quicker than a call to copy so few
		room.items[i] = items[i]
	}
	key := room.tuple.Value()
	if container.hasKind(KindDict) {
		return Cast[Dict](container).Peek(key)
	}
	return Cast[Set](container).Peek(key)
}

// MaxPeekedItems is the most that PeekTuple takes.
const MaxPeekedItems = len(TupleRoom{}.items)

// Put is Set, but does nothing and reports false where that would need a lock, Python code or a binding.
func (d *Dict) Put(t *Thread, key, value Value) (done bool, err error) {
	return d.putHashed(t, key, quickHash(key), value)
}

func (d *Dict) putHashed(t *Thread, key Value, hash int, value Value) (done bool, err error) {
	if hash == noHash || t.Shared || d.bindings != nil {
		return false, nil
	}
	table := d.table
	switch i, found := table.locate(key, hash); {
	case i >= 0:
		*table.value(i) = value
	case found.isUnsure():
		return false, nil
	case table.isFull():
		_, err = d.store(t, key, hash, value, true)
	default:
		table.add(hash, key, value)
		d.size++
	}
	return true, err
}

// Put is Add, as Dict.Put is Set.
func (s *Set) Put(t *Thread, item Value) (done bool, err error) {
	hash := quickHash(item)
	if hash == noHash || t.Shared {
		return false, nil
	}
	return s.addPlainly(t, item, hash)
}

// PositionFrom returns the position of the first item that is not before the given one, or -1.
func (d *Dict) PositionFrom(position int) int {
	if key, _, next := d.Next(position); !key.IsNull() {
		return next - 1
	}
	return -1
}

// PositionFrom is that of a dict.
func (s *Set) PositionFrom(position int) int { return s.current().next(position) }

package lower

import (
	"math/bits"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
)

// Bytearrays, and arrays of ints or doubles.

func (tr *translator) byteArrayView(v, needs *ssa.Value) view {
	return view{tr.Load(byteArrayData, v, needs), tr.Load(byteArraySize, v, needs), byteArrayBytes}
}

// appendBytePath is for what is known to be a plain bytearray.
func (tr *translator) appendBytePath(b *ssa.Value, item input, general func() *ssa.Value) func() *ssa.Value {
	if !tr.unshared() || tr.kinds(item) != profile.Natural {
		return nil
	}
	return func() *ssa.Value {
		n := tr.asInt(item)
		tr.requireWithin(n, 0, 255)
		var refused, done join
		items := tr.byteArrayView(b, tr.Anchor())
		tr.leaveUnless(&refused, ssa.Eq, tr.Load(byteArrayLent, b, tr.Anchor()), tr.Int(0))
		tr.leaveUnless(&refused, ssa.Lt, items.length, tr.Load(byteArrayRoom, b, tr.Anchor()))
		tr.StoreIndexed(byteArrayBytes, items.base, items.length, n)
		tr.Store(byteArraySize, b, tr.Op(ssa.Add, items.length, tr.Int(1)))
		tr.arrive(&done, tr.none)
		tr.merge(refused)
		tr.arrive(&done, tr.rarely(general)())
		return tr.mergeOne(done, ssa.Tagged)
	}
}

// elementOf returns the element to expect of x, if typ is array.array and machine code can handle that element.
func (tr *translator) elementOf(x input, typ *object.Type) (e layout.Element, ok bool) {
	if typ != object.ArrayType || !tr.unshared() {
		return e, false
	}
	code := x.seen.ArrayCode
	if array, isKnown := known(x.Value); isKnown {
		code = object.Cast[object.Array](array).Element.Code
	}
	e, ok = layout.Native(code)
	return e, ok && (e.Kind == layout.Signed || e.Kind == layout.Unsigned || e.Kind == layout.Float && e.Size == 8)
}

func (tr *translator) arrayView(array *ssa.Value, e layout.Element, needs *ssa.Value) view {
	items := tr.byteArrayView(array, tr.require(ssa.Eq, tr.Load(arrayCode, array, needs), tr.Int(int64(e.Code))))
	items.length = tr.Op(ssa.Shr, items.length, tr.Int(int64(bits.TrailingZeros(uint(e.Size)))))
	if items.items.Width = uint8(e.Size); e.Kind == layout.Float {
		items.items.Type = ssa.Float
	}
	return items
}

func (tr *translator) arrayItem(array *ssa.Value, e layout.Element, key input, needs *ssa.Value) *ssa.Value {
	items := tr.arrayView(array, e, needs)
	index, exists := tr.position(key, items.length)
	item := tr.LoadIndexed(items.items, items.base, index, exists)
	switch spare := tr.Int(int64(64 - 8*e.Size)); {
	case e.Kind == layout.Float:
		return tr.Op(ssa.BoxFloat, item)
	case e.Kind == layout.Signed:
		return tr.Op(ssa.BoxInt, tr.Op(ssa.Sar, tr.Op(ssa.Shl, item, spare), spare))
	case e.Size == 8:
		return tr.Op(ssa.BoxUint, item)
	}
	return tr.Op(ssa.BoxInt, item)
}

func (tr *translator) canStoreInArray(array input, typ *object.Type, value input) bool {
	e, ok := tr.elementOf(array, typ)
	return ok && (tr.kinds(value).Only(profile.SmallInt) || e.Kind == layout.Float && tr.kinds(value).Only(profile.Number))
}

func (tr *translator) setArrayItem(array, key, value input, needs *ssa.Value) *ssa.Value {
	e, _ := tr.elementOf(array, object.ArrayType)
	items := tr.arrayView(array.Value, e, needs)
	index, _ := tr.position(key, items.length)
	if e.Kind == layout.Float {
		return tr.StoreIndexed(items.items, items.base, index, tr.asFloat(value))
	}
	n, most := tr.asInt(value), int64(maxInt)>>(64-8*e.Size)
	switch {
	case e.Kind == layout.Unsigned && e.Size == 8:
		tr.require(ssa.Ge, n, tr.Int(0))
	case e.Kind == layout.Unsigned:
		tr.requireWithin(n, 0, 2*most+1)
	case e.Size < 8:
		tr.requireWithin(n, -most-1, most)
	}
	return tr.StoreIndexed(items.items, items.base, index, n)
}

package object

import (
	"math"
	"math/big"
	"unsafe"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/heap"
)

// A BigInt is an int too large to be immediate. Bools and instances of int's
// subclasses have this layout at any size. Up to 128 bits, it holds the magnitude
// itself; a longer one, and only such a one, is the start of a longInt.
type BigInt struct {
	Object
	Low, High uint64
	Form      IntForm
}

// An IntForm says how to read a BigInt.
type IntForm uint64

// The forms. An int fits a uint64 exactly when its High and its Form are both zero.
const (
	Natural IntForm = iota
	Negative
	Long
)

type longInt struct {
	BigInt
	big big.Int
}

// SmallInt encodes n, which must lie between MinSmallInt and MaxSmallInt.
func SmallInt(n int) Value { return Value{unsafe.Add(nil, n+IntBias)} }

// FitsSmallInt reports whether n can be immediate.
func FitsSmallInt(n int) bool { return uint(n+IntBias)>>TagShift == TagInt }

// Int returns n as a Python int.
func Int(n int) Value {
	if uint(n+IntBias)>>TagShift == TagInt {
		return Value{unsafe.Add(nil, n+IntBias)}
	}
	return boxInt(n)
}

//go:noinline
func boxInt(n int) Value { return IntFromWide(bigint.WideOf(int64(n))) }

// Int64 returns n as a Python int.
func Int64(n int64) Value { return Int(int(n)) }

// Uint64 returns n as a Python int.
func Uint64(n uint64) Value { return IntFromWide(bigint.Wide{Low: n}) }

// immediateOf returns w if it can be immediate, and otherwise Null.
func immediateOf(w bigint.Wide) Value {
	switch {
	case w.High != 0:
	case !w.Negative && w.Low <= MaxSmallInt:
		return SmallInt(int(w.Low))
	case w.Negative && w.Low <= -MinSmallInt:
		return SmallInt(-int(w.Low))
	}
	return Value{}
}

// A wideBox is a plain BigInt that is not long. It points only at a static shape, so it need not be scanned.
type wideBox [4]uintptr

func (box *wideBox) fill(w bigint.Wide) Value {
	form := Natural
	if w.Negative {
		form = Negative
	}
	box[0], box[1], box[2], box[3] = uintptr(unsafe.Pointer(&IntType.root)), uintptr(w.Low), uintptr(w.High), uintptr(form)
	return Value{unsafe.Pointer(box)}
}

// IntFromWide returns w as a Python int.
func IntFromWide(w bigint.Wide) Value {
	if v := immediateOf(w); !v.IsNull() {
		return v
	}
	return heap.New[wideBox]().fill(w)
}

// WideInt is IntFromWide for the results of arithmetic, which mostly die at once (numeric_hash64).
func (t *Thread) WideInt(w bigint.Wide) Value {
	if v := immediateOf(w); !v.IsNull() {
		return v
	}
	return (*wideBox)(t.strings.carve(int(unsafe.Sizeof(wideBox{})))).fill(w)
}

// IntFromBig returns n as a Python int, and takes over its storage.
func IntFromBig(n *big.Int) Value {
	if w, ok := bigint.WideOfBig(n); ok {
		return IntFromWide(w)
	}
	return (&longInt{BigInt{Object: Object{&IntType.root}, Form: Long}, *n}).Value()
}

// CopyBig returns a Python int equal to n. Its words follow it in one allocation, which need not be scanned.
func CopyBig(n *big.Int) Value {
	words := n.Bits()
	if len(words) <= 2 {
		w, _ := bigint.WideOfBig(n)
		return IntFromWide(w)
	}
	const header = unsafe.Sizeof(longInt{})
	p := allocScalars(int(header/WordSize) + len(words))
	long, copied := (*longInt)(p), unsafe.Slice((*big.Word)(unsafe.Add(p, header)), len(words))
	copy(copied, words)
	*(*uintptr)(p), long.Form = uintptr(unsafe.Pointer(&IntType.root)), Long
	if long.big.SetBits(copied); n.Sign() < 0 {
		long.big.Neg(&long.big)
	}
	return long.Value()
}

// NewIntOf returns an instance of cls, a subclass of int, that equals the int v.
func NewIntOf(cls *Type, v Value) Value {
	n := New[longInt](cls)
	switch w, ok := v.AsWide(); {
	case !ok:
		n.Form, n.big = Long, *v.Big()
	case w.Negative:
		n.Form = Negative
		fallthrough
	default:
		n.Low, n.High = w.Low, w.High
	}
	return n.Value()
}

// IsInt reports whether v is an int, a bool or an instance of a subclass.
func (v Value) IsInt() bool { return v.IsSmallInt() || v.hasKind(KindInt) }

// IsExactInt reports whether type(v) is int.
func (v Value) IsExactInt() bool { return v.IsSmallInt() || v.Is(IntType) }

// AsInt returns v if it is an int that fits Go's.
func (v Value) AsInt() (int, bool) {
	if v.IsSmallInt() {
		return v.SmallInt(), true
	}
	return v.boxedInt()
}

func (v Value) boxedInt() (int, bool) {
	switch w, ok := v.AsWide(); {
	case !ok || w.High != 0:
	case w.Negative && w.Low <= -math.MinInt:
		return -int(w.Low), true
	case w.Low <= math.MaxInt:
		return int(w.Low), true
	}
	return 0, false
}

// AsUint64 returns v if it is an int from 0 to 2**64-1.
func (v Value) AsUint64() (uint64, bool) {
	w, ok := v.AsWide()
	return w.Low, ok && w.High == 0 && !w.Negative
}

// AsWide returns v if it is an int of at most 128 bits.
func (v Value) AsWide() (bigint.Wide, bool) {
	if !v.IsInt() {
		return bigint.Wide{}, false
	}
	return v.wide()
}

// ExactWide returns v if it is a plain int of at most 128 bits.
func (v Value) ExactWide() (bigint.Wide, bool) {
	if n := int(uintptr(v.p) - IntBias); uintptr(v.p)>>TagShift != 0 {
		return bigint.Wide{Low: uint64(max(n, -n)), Negative: n < 0}, int(uintptr(v.p)) > 0
	} else if n := (*BigInt)(v.p); n.shape == &IntType.root {
		return bigint.Wide{Low: n.Low, High: n.High, Negative: n.Form == Negative}, n.Form != Long
	}
	return bigint.Wide{}, false
}

// wide is AsWide for a v that is known to be an int.
func (v Value) wide() (bigint.Wide, bool) {
	if v.IsPointer() {
		n := (*BigInt)(v.p)
		return bigint.Wide{Low: n.Low, High: n.High, Negative: n.Form == Negative}, n.Form != Long
	}
	n := int(uintptr(v.p) - IntBias)
	return bigint.Wide{Low: uint64(max(n, -n)), Negative: n < 0}, true
}

// Big returns the int v as a big.Int, which the caller must not change. It allocates unless v exceeds 128 bits.
func (v Value) Big() *big.Int {
	if long := v.Long(); long != nil {
		return long
	}
	w, _ := v.wide()
	return w.Big()
}

// Long is Big for an int that exceeds 128 bits, and nil for any other int.
func (v Value) Long() *big.Int {
	if !v.IsPointer() || (*BigInt)(v.p).Form != Long {
		return nil
	}
	return &(*longInt)(v.p).big
}

// ExactInt returns the plain int equal to v, which is an int of any class.
func (v Value) ExactInt() Value {
	if v.IsExactInt() {
		return v
	}
	if w, ok := v.wide(); ok {
		return IntFromWide(w)
	}
	return IntFromBig(v.Big())
}

// WideBinary returns a op b for two ints, if they and the result have at most 128 bits and nothing
// can go wrong. Otherwise it returns Null, and int's own operator must be asked.
func (t *Thread) WideBinary(op BinaryOp, a, b Value) Value {
	x, ok := a.wide()
	y, alsoOK := b.wide()
	if !ok || !alsoOK {
		return Null
	}
	if x, ok = WideOperation(op, x, y); !ok {
		return Null
	}
	return t.WideInt(x)
}

// WideOperation is WideBinary without the boxes.
func WideOperation(op BinaryOp, x, y bigint.Wide) (_ bigint.Wide, ok bool) {
	switch {
	case x.Negative || y.Negative:
	case op == And:
		return bigint.Wide{Low: x.Low & y.Low, High: x.High & y.High}, true
	case op == Xor:
		return bigint.Wide{Low: x.Low ^ y.Low, High: x.High ^ y.High}, true
	}
	switch op {
	case Add:
		x, ok = x.Add(y)
	case Subtract:
		x, ok = x.Add(y.Neg())
	case Multiply:
		x, ok = x.Mul(y)
	case FloorDivide:
		x, _, ok = x.FloorDivMod(y)
	case Modulo:
		_, x, ok = x.FloorDivMod(y)
	case And:
		x, ok = x.And(y)
	case Or:
		x, ok = x.Or(y)
	case Xor:
		x, ok = x.Xor(y)
	case LeftShift:
		x, ok = x.Lsh(uint(y.Low))
		ok = ok && y.High == 0 && !y.Negative
	case RightShift:
		x, ok = x.Rsh(uint(y.Low))
		ok = ok && y.High == 0 && !y.Negative
	}
	return x, ok
}

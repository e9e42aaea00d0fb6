package ssa

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/krait/krait/internal/jit/native"
)

var (
	testRuntime    = &Runtime{True: unsafe.Pointer(new(int)), False: unsafe.Pointer(new(int))}
	shape          = Field{0, 8, Tagged, Immutable}
	first, second  = Field{8, 8, Tagged, 1}, Field{16, 8, Tagged, 2}
	testLayout     = &Layout{Fields: []Field{shape, first}}
	arbitraryCall  = &Callee{Func: nothing, Writes: Everything}
	nothing        = native.FuncValue(func() {})
	somethingShape = unsafe.Pointer(new(int))
)

// A sample builds a function whose states hold whatever is in live.
type sample struct {
	*Builder
	live []*Value
}

func (s *sample) state() *State { return &State{Values: slices.Clone(s.live)} }

// loop carries one variable, which is also live, through a body that runs an unknown number of times.
func (s *sample) loop(initial *Value, body func(*Value) *Value) *Value {
	header := s.NewBlock()
	s.live = append(s.live, initial)
	header.EntryState = s.state()
	s.Jump(header)
	s.Block = header
	variable := s.NewPhi(header, initial)
	s.live[len(s.live)-1] = variable
	s.Op(Poll)
	inside, after := s.Branch(Eq, s.CallGo(&Callee{Func: nothing}, Int), s.Int(0))
	s.Block = inside
	variable.Args = append(variable.Args, body(variable))
	s.Jump(header)
	s.Block = after
	return variable
}

func count(f *Func, op Op, inLoop bool) (n int) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == op && (b.Loop != nil || !inLoop) {
				n++
			}
		}
	}
	return n
}

// Each sample has an instruction that stays, or stays in its loop, only if the pass is switched off.
func TestEachPassEarnsItsPlace(t *testing.T) {
	for _, test := range []struct {
		pass   string
		op     Op
		inLoop bool
		build  func(s *sample, x *Value) *Value
	}{
		{"number", Load, false, func(s *sample, x *Value) *Value {
			s.Store(first, x, x)
			s.Store(second, x, s.Null())
			return s.Load(first, x, nil)
		}},
		{"number", Guard, false, func(s *sample, x *Value) *Value {
			yes, no := s.Branch(IsObject, x)
			s.Block = no
			s.Op(Return, x)
			s.Block = yes
			s.Guard(IsObject, x)
			return x
		}},
		{"tidy", Branch, false, func(s *sample, x *Value) *Value {
			yes, no := s.Branch(IsInt, x)
			s.Block = no
			s.Op(Exit)
			s.Block = yes
			return x
		}},
		{"escape", Alloc, false, func(s *sample, x *Value) *Value {
			inner := s.Alloc(testLayout, s.Pointer(somethingShape), x)
			outer := s.Alloc(testLayout, s.Pointer(somethingShape), inner)
			s.live = append(s.live, outer)
			s.loop(x, func(v *Value) *Value {
				s.Store(second, outer, v)
				return s.CallGo(arbitraryCall, Tagged)
			})
			return s.Load(first, s.Load(second, outer, nil), nil)
		}},
		{"escape", Alloc, false, func(s *sample, x *Value) *Value {
			yes, no := s.Branch(IsInt, x)
			meeting, made := s.NewBlock(), []*Value{x, s.Null()}
			for i, b := range []*Block{yes, no} {
				s.Block = b
				made[i] = s.Alloc(testLayout, s.Pointer(somethingShape), made[i])
				s.Jump(meeting)
			}
			s.Block = meeting
			return s.Load(first, s.NewPhi(meeting, made...), nil)
		}},
		{"thread", Compare, false, func(s *sample, x *Value) *Value {
			yes, no := s.Branch(IsInt, x)
			meeting := s.NewBlock()
			s.Block = yes
			isNegative := s.Compare(Lt, s.Op(UnboxInt, x), s.Int(0))
			s.Jump(meeting)
			s.Block = no
			s.Jump(meeting)
			s.Block = meeting
			yes, no = s.Branch(Ne, s.NewPhi(meeting, isNegative, s.Int(0)), s.Int(0))
			s.Block = yes
			s.Op(Return, s.Null())
			s.Block = no
			return x
		}},
		{"unbox", UnboxFloat, true, func(s *sample, x *Value) *Value {
			return s.loop(x, func(v *Value) *Value { return s.Op(BoxFloat, s.Op(FSqrt, s.Op(UnboxFloat, v))) })
		}},
		{"ranges", FloorMod, false, func(s *sample, x *Value) *Value {
			i := s.loop(s.Int(0), func(v *Value) *Value { return s.Op(AddChecked, v, s.Int(1)) })
			return s.Op(BoxInt, s.Op(FloorMod, i, s.Int(7)))
		}},
		{"hoist", Load, true, func(s *sample, x *Value) *Value {
			return s.loop(x, func(v *Value) *Value {
				s.Store(second, v, v)
				return s.Load(first, x, s.Guard(Eq, s.Load(shape, x, s.Guard(IsObject, x)), s.Pointer(somethingShape)))
			})
		}},
		{"split", BoxFloat, false, func(s *sample, x *Value) *Value {
			s.loop(s.Null(), func(*Value) *Value { return s.Op(BoxFloat, s.CallGo(arbitraryCall, Float)) })
			return x
		}},
		{"sink", BoxInt, true, func(s *sample, x *Value) *Value {
			var box *Value
			s.loop(x, func(v *Value) *Value {
				box = s.Op(BoxInt, s.CallGo(arbitraryCall, Int))
				leave, stay := s.Branch(IsInt, s.Load(first, x, nil))
				s.Block = leave
				s.Op(Return, box)
				s.Block = stay
				return v
			})
			return x
		}},
		{"unused", Mul, false, func(s *sample, x *Value) *Value {
			s.Op(Mul, s.Op(UnboxInt, x), s.Int(3))
			return x
		}},
	} {
		// Threading drops what is unused too.
		for _, without := range [][]string{nil, {test.pass, "thread"}} {
			s := &sample{Builder: NewBuilder(NewFunc(test.pass, testRuntime))}
			s.StateHere = s.state
			s.Op(Return, test.build(s, s.Param(0)))
			if err := s.Optimize(Options{Verify: true, Without: without}); err != nil {
				t.Fatal(err)
			}
			if left := count(s.Func, test.op, test.inLoop); (left == 0) != (without == nil) {
				t.Errorf("without %q, %d of %v are left in %v", without, left, test.op, s.Func)
			}
		}
	}
}

func TestALoadStaysBehindItsGuardAndAnyWrite(t *testing.T) {
	s := &sample{Builder: NewBuilder(NewFunc("test", testRuntime))}
	s.StateHere = s.state
	x := s.Param(0)
	s.Op(Return, s.loop(x, func(v *Value) *Value {
		guarded := s.Load(shape, x, s.Guard(Eq, v, x))
		return s.CallGo(arbitraryCall, Tagged, guarded, s.Load(first, x, nil))
	}))
	if err := s.Optimize(Options{Verify: true}); err != nil || count(s.Func, Load, true) != 2 {
		t.Errorf("%v in %v", err, s.Func)
	}
}

func TestTheVerifierFindsAValueOutOfReach(t *testing.T) {
	b := NewBuilder(NewFunc("test", testRuntime))
	x := b.Param(0)
	yes, no := b.Branch(IsObject, x)
	b.Block = yes
	loaded := b.Load(first, x, nil)
	b.Op(Return, loaded)
	b.Block = no
	b.Op(Return, loaded)
	if b.Optimize(Options{Verify: true}) == nil {
		t.Errorf("accepted %v", b.Func)
	}
}

func TestIntervalsHoldEveryResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []int64{0, 1, -1, 63, 255, -256, 1 << 31, 1 << 62, math.MaxInt64, math.MinInt64}
	pick := func() (interval, int64) {
		points := make([]int64, 3)
		for i := range points {
			points[i] = edges[random.IntN(len(edges))] >> random.IntN(3)
		}
		slices.Sort(points)
		return interval{points[0], points[2]}, points[random.IntN(3)]
	}
	for range 200_000 {
		op := Add + Op(random.IntN(int(UMod-Add)+1))
		r, x := pick()
		s, y := pick()
		if AddChecked <= op && op <= MulChecked || op >= FloorDiv && y <= 0 || Shl <= op && op <= Shr && uint64(y) > 63 {
			continue
		}
		bounds, exact := r.combine(op, s)
		if got := evaluate(op, x, y); exact && !(interval{got, got}).within(bounds.low, bounds.high) {
			t.Fatalf("%d %v %d = %d, but %v and %v give %v", x, op, y, got, r, s, bounds)
		}
		if product := new(big.Int).Mul(big.NewInt(x), big.NewInt(y)); op == Mul && exact && !product.IsInt64() {
			t.Fatalf("%d * %d overflows, but %v and %v are said not to", x, y, r, s)
		}
	}
}

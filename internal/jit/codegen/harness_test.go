package codegen

import (
	"math"
	"math/big"
	"math/bits"
	"runtime"
	"testing"
	"unsafe"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/heap"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/regalloc"
	"github.com/krait/krait/internal/jit/ssa"
)

// A small object model, for tests that need no Python.
type (
	word    = unsafe.Pointer
	testInt struct {
		shape               word
		low, high, negative uint64
	}
	testFloat struct {
		shape word
		x     float64
	}
	pair struct{ shape, left, right word }
	host struct{ poll, depth int64 }
)

var (
	statics                                         [5]int64
	trueWord, falseWord                             = word(&statics[0]), word(&statics[1])
	intShape, floatShape, pairShape                 = word(&statics[2]), word(&statics[3]), word(&statics[4])
	shapeField, leftField, rightField, scratchField = tagged(0, 0), tagged(8, 1), tagged(16, 2), tagged(0, 3)

	pairLayout = &ssa.Layout{
		Fields: []ssa.Field{shapeField, leftField, rightField},
		Refill: service(func(c *native.Context, pool uint64) word {
			c.Stock(int(pool), heap.TypeOf[pair]().Chain(0))
			return nil
		}),
	}
	testRuntime = &ssa.Runtime{
		True: trueWord, False: falseWord, IntShape: intShape, FloatShape: floatShape, FloatOffset: 8, BigIntOffset: 8,
		BoxInt:   service(func(_ *native.Context, n uint64) word { return boxInt(int64(n)) }),
		BoxUint:  service(func(_ *native.Context, n uint64) word { return boxBig(new(big.Int).SetUint64(n)) }),
		BoxFloat: service(func(_ *native.Context, n uint64) word { return boxFloat(math.Float64frombits(n)) }),
		Yield: service(func(c *native.Context, _ uint64) word {
			if runtime.Gosched(); (*host)(c.Host()).poll != 0 {
				return trueWord
			}
			return nil
		}),
		DepthOffset: 8,
	}
)

func tagged(offset int32, alias ssa.Alias) ssa.Field {
	return ssa.Field{Offset: offset, Width: 8, Type: ssa.Tagged, Alias: alias}
}

func service(s native.Service) word { return native.FuncValue(s) }

func immediateWord(n uint64) word { return *(*word)(word(&n)) }

func boxBig(n *big.Int) word {
	w, _ := bigint.WideOfBig(n)
	return word(&testInt{intShape, w.Low, w.High, uint64(-min(n.Sign(), 0))})
}

func boxInt(n int64) word {
	if ssa.MinSmallInt <= n && n <= ssa.MaxSmallInt {
		return immediateWord(uint64(n + ssa.IntBias))
	}
	return boxBig(big.NewInt(n))
}

func boxFloat(x float64) word {
	if w := bits.RotateLeft64(math.Float64bits(x)+ssa.FloatBias, 2); w>>62 == 2 && !math.IsNaN(x) {
		return immediateWord(w)
	}
	return word(&testFloat{floatShape, x})
}

func intOf(w word) int64 {
	if uintptr(w)>>62 == 1 {
		return int64(uintptr(w) - ssa.IntBias)
	}
	return int64((*testInt)(w).low) * (1 - 2*int64((*testInt)(w).negative))
}

func floatOf(w word) float64 {
	if uintptr(w)>>62 == 2 {
		return math.Float64frombits(bits.RotateLeft64(uint64(uintptr(w)), -2) - ssa.FloatBias)
	}
	return (*testFloat)(w).x
}

// rebuild gives the value of an entry in a state, as an exit handler would.
func rebuild(v *ssa.Value, s *regalloc.Snapshot, frame native.Frame) word {
	raw := func() uint64 {
		if number := v.Args[0]; !number.IsConst() {
			return frame.Raw(s.SlotOf(number))
		}
		return uint64(v.Args[0].Aux)
	}
	switch v.Op {
	case ssa.Const:
		return v.Word()
	case ssa.BoxInt:
		return boxInt(int64(raw()))
	case ssa.BoxFloat:
		return boxFloat(math.Float64frombits(raw()))
	case ssa.Either:
		if w := rebuild(v.Args[0], s, frame); uintptr(w) != ssa.Unboxed {
			return w
		}
		return rebuild(v.Args[1], s, frame)
	case ssa.Virtual:
		return word(&pair{pairShape, rebuild(v.Args[1], s, frame), rebuild(v.Args[2], s, frame)})
	}
	return frame.Pointer(s.SlotOf(v))
}

func newBuilder() *ssa.Builder {
	b := ssa.NewBuilder(ssa.NewFunc("test", testRuntime))
	b.StateHere = func() *ssa.State { return &ssa.State{} }
	return b
}

func compile(t testing.TB, b *ssa.Builder, without ...string) *native.Code {
	t.Helper()
	stubs, err := native.Available()
	if err != nil {
		t.Skip("no machine code here:", err)
	}
	if err := b.Optimize(ssa.Options{Verify: true, Without: without}); err != nil {
		t.Fatalf("%v\n%v", err, b.Func)
	}
	code, err := Compile(b.Func, stubs)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// A thread runs code, and records the state at its last exit.
type thread struct {
	host
	context *native.Context
	exited  []word
	onExit  func(*native.Site, native.Frame) word
}

func newThread() *thread {
	th := &thread{}
	th.context = native.NewContext(word(th), func(_ *native.Context, site *native.Site, frame native.Frame) word {
		if th.onExit != nil {
			return th.onExit(site, frame)
		}
		snapshot := site.Info.(*regalloc.Snapshot)
		th.exited = []word{}
		for _, v := range snapshot.State.Values {
			th.exited = append(th.exited, rebuild(v, snapshot, frame))
		}
		return nil
	})
	return th
}

func (th *thread) run(code *native.Code, args ...word) word {
	th.exited, args = nil, append(args, nil)
	return th.context.Run(code, args[0], &args[1], len(args)-2)
}

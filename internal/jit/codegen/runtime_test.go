package codegen

import (
	"errors"
	"math"
	"math/big"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/regalloc"
	"github.com/krait/krait/internal/jit/ssa"
)

func (b treeBuilder) recurse(args ...*ssa.Value) *ssa.Value {
	call := b.NewValue(ssa.Call, ssa.Tagged, append(args, b.Int(0))...)
	call.Aux = 1
	return b.Append(call)
}

type treeBuilder struct{ *ssa.Builder }

// treeFunction builds: tree(n) = leaf() if n == 0 else pair(tree(n-1), tree(n-1)).
func treeFunction(leaf *ssa.Callee) *ssa.Builder {
	b := treeBuilder{newBuilder()}
	depth := b.Op(ssa.UnboxInt, b.Param(0))
	b.Op(ssa.CheckStack)
	b.Op(ssa.Poll)
	bottom, inner := b.Branch(ssa.Eq, depth, b.Int(0))
	b.Block = bottom
	b.Op(ssa.Return, b.CallGo(leaf, ssa.Tagged))
	b.Block = inner
	less := b.Op(ssa.BoxInt, b.Op(ssa.Sub, depth, b.Int(1)))
	b.Op(ssa.Return, b.Alloc(pairLayout, b.Pointer(pairShape), b.recurse(less), b.recurse(less)))
	return b.Builder
}

// mirrorFunction swaps every pair's children in place, so that each is for a moment only in a register.
func mirrorFunction() *ssa.Builder {
	b := treeBuilder{newBuilder()}
	node := b.Param(0)
	b.Op(ssa.Poll)
	inner, leaf := b.Branch(ssa.Eq, b.Load(shapeField, node, nil), b.Pointer(pairShape))
	b.Block = leaf
	b.Op(ssa.Return, node)
	b.Block = inner
	left, right := b.Load(leftField, node, b.Anchor()), b.Load(rightField, node, b.Anchor())
	b.Store(leftField, node, b.Null())
	b.Store(rightField, node, b.Null())
	b.Store(leftField, node, b.recurse(right))
	b.Store(rightField, node, b.recurse(left))
	b.Op(ssa.Return, node)
	return b.Builder
}

func weigh(tree word) float64 {
	if node := (*pair)(tree); node.shape == pairShape {
		return weigh(node.left) + weigh(node.right)
	}
	return (*testFloat)(tree).x
}

//go:noinline
func growStack(depth int) word {
	var padding [64]word
	if depth > 0 {
		padding[depth%64] = growStack(depth - 1)
		return padding[depth%64]
	}
	return word(&testFloat{floatShape, 1})
}

func TestObjectsSurviveConstantCollection(t *testing.T) {
	var leaves atomic.Int64
	leaf := &ssa.Callee{Fallible: true, Func: native.FuncValue(func() (word, error) {
		return growStack(int(leaves.Add(1)%1000/999) * 300), nil
	})}
	tree, mirror := compile(t, treeFunction(leaf)), compile(t, mirrorFunction())
	var stop atomic.Bool
	var workers sync.WaitGroup
	for range 2*runtime.GOMAXPROCS(0) + 1 {
		workers.Go(func() {
			for th := newThread(); !stop.Load(); {
				root := th.run(tree, boxInt(11))
				for range 4 {
					root = th.run(mirror, root)
				}
				if got := weigh(root); got != 2048 || th.depth != 0 {
					t.Errorf("%v leaves, at depth %d", got, th.depth)
					return
				}
				runtime.Gosched()
			}
		})
	}
	for range 60 {
		runtime.GC()
	}
	stop.Store(true)
	workers.Wait()
}

// The object is taken out of its only holder after the stack has been scanned, and long before the
// collector reaches that holder at the end of a chain. Only the write barrier can save it.
func TestAnOverwrittenPointerIsShaded(t *testing.T) {
	prize := &testFloat{floatShape, 1}
	alive, chain := weak.Make(prize), &pair{left: word(prize)}
	holder := int64(uintptr(word(chain)))
	for range 1_000_000 {
		chain = &pair{right: word(chain)}
	}
	runtime.GC()

	var collection sync.WaitGroup
	var finished atomic.Bool
	b := newBuilder()
	call := func(f func() int64) *ssa.Value {
		return b.CallGo(&ssa.Callee{Func: native.FuncValue(f), Writes: ssa.Everything}, ssa.Int)
	}
	call(func() int64 {
		collection.Go(func() { runtime.GC(); finished.Store(true) })
		return 0
	})
	waiting := b.NewBlock()
	b.Jump(waiting)
	b.Block = waiting
	missed := call(func() int64 {
		if time.Sleep(time.Millisecond); finished.Load() {
			return 1
		}
		return 0
	})
	marking := b.Load(ssa.Field{Offset: native.MarkingOffset, Width: 4, Type: ssa.Int, Alias: 1}, b.NewValue(ssa.Context, ssa.Int), nil)
	again, onward := b.Branch(ssa.Eq, b.Op(ssa.Or, marking, missed), b.Int(0))
	b.Block = again
	b.Jump(waiting)
	b.Block = onward
	call(func() int64 { time.Sleep(2 * time.Millisecond); return 0 })
	taken := b.Load(leftField, b.Int(holder), nil)
	b.Store(leftField, b.Int(holder), b.Null())
	call(func() int64 { collection.Wait(); return 0 })
	b.Op(ssa.Return, taken)

	if got := newThread().run(compile(t, b), nil); got != word(alive.Value()) {
		t.Error("the object was freed while machine code held it")
	}
	runtime.KeepAlive(chain)
}

func TestFramesCanBeListedAndDiverted(t *testing.T) {
	th, frames, exits := newThread(), 0, 0
	th.onExit = func(site *native.Site, frame native.Frame) word {
		exits++
		result, _, _ := CallResults(site.Info.(*regalloc.Snapshot).Call, frame)
		return result
	}
	leaf := &ssa.Callee{Fallible: true, Func: native.FuncValue(func() (word, error) {
		for range 2 {
			for site, frame := range th.context.Frames() {
				if site != nil {
					frames++
					frame.Divert(site)
				}
			}
		}
		return trueWord, nil
	})}
	if got := th.run(compile(t, treeFunction(leaf)), boxInt(5)); got != trueWord || frames != 12 || exits != 6 {
		t.Errorf("got %v after listing %d frames and taking %d exits", got, frames, exits)
	}
}

func TestAnErrorReachesTheExit(t *testing.T) {
	th, failure := newThread(), errors.New("no leaves")
	var got error
	th.onExit = func(site *native.Site, frame native.Frame) word {
		_, _, err := CallResults(site.Info.(*regalloc.Snapshot).Call, frame)
		got = errors.Join(got, err)
		return nil
	}
	leaf := &ssa.Callee{Fallible: true, Func: native.FuncValue(func() (word, error) { return nil, failure })}
	if result := th.run(compile(t, treeFunction(leaf)), boxInt(3)); result != nil || !errors.Is(got, failure) {
		t.Errorf("got %v and %v", result, got)
	}
}

func TestACaughtErrorIsLeftInTheContext(t *testing.T) {
	b, th, failure := newBuilder(), newThread(), errors.New("caught")
	b.CallGo(&ssa.Callee{Fallible: true, Func: native.FuncValue(func() error { return failure })}, ssa.Void).Caught = true
	b.Op(ssa.Return, b.Pointer(trueWord))
	code := compile(t, b)
	if result := th.run(code, nil); result != trueWord || th.context.Failure != failure {
		t.Errorf("got %v and %v", result, th.context.Failure)
	}
	if th.context.Interrupt(); th.run(code, nil) != nil {
		t.Error("an interrupted call did not exit")
	}
}

func TestDeepRecursionMovesToNewSegments(t *testing.T) {
	b := treeBuilder{newBuilder()}
	n := b.Param(0)
	b.StateHere = func() *ssa.State { return &ssa.State{Values: []*ssa.Value{n}} }
	b.Op(ssa.CheckStack)
	bottom, inner := b.Branch(ssa.Eq, n, b.Op(ssa.BoxInt, b.Int(0)))
	b.Block = bottom
	b.Op(ssa.Return, n)
	b.Block = inner
	below := b.recurse(b.Op(ssa.BoxInt, b.Op(ssa.Sub, b.Op(ssa.UnboxInt, n), b.Int(1))))
	b.Op(ssa.Return, b.Op(ssa.BoxInt, b.Op(ssa.Add, b.Op(ssa.UnboxInt, below), b.Op(ssa.UnboxInt, n))))
	code, th := compile(t, b.Builder), newThread()
	th.onExit = func(site *native.Site, frame native.Frame) word {
		snapshot := site.Info.(*regalloc.Snapshot)
		return th.run(code, rebuild(snapshot.State.Values[0], snapshot, frame))
	}
	if got := intOf(th.run(code, boxInt(100_000))); got != 5_000_050_000 {
		t.Errorf("got %d", got)
	}
}

func TestBoxesRoundTrip(t *testing.T) {
	roundTrip := func(unbox, box ssa.Op, w word) word {
		b := newBuilder()
		b.Op(ssa.Return, b.Op(box, b.Op(unbox, b.Param(0))))
		return newThread().run(compile(t, b), w)
	}
	for _, x := range []float64{0, math.Copysign(0, -1), 1.5, -1e-300, 1e300, math.Inf(1), math.Inf(-1)} {
		if got := floatOf(roundTrip(ssa.UnboxFloat, ssa.BoxFloat, boxFloat(x))); math.Float64bits(got) != math.Float64bits(x) {
			t.Errorf("%v came back as %v", x, got)
		}
	}
	largest := new(big.Int).SetUint64(math.MaxUint64)
	if got := (*testInt)(roundTrip(ssa.UnboxUint, ssa.BoxUint, boxBig(largest))); got.low != math.MaxUint64 {
		t.Errorf("%v came back as %v", largest, got.low)
	}
	for unbox, refused := range map[ssa.Op][]word{
		ssa.UnboxInt:    {nil, trueWord, boxFloat(1), boxInt(1 << 62)},
		ssa.UnboxUint:   {nil, boxInt(-1), boxInt(-1 << 62), boxBig(new(big.Int).Lsh(largest, 1)), boxFloat(1), boxFloat(1e300)},
		ssa.UnboxFloat:  {nil, boxInt(1), boxInt(1 << 62), boxFloat(math.NaN())},
		ssa.UnboxNumber: {nil, trueWord, boxInt(1 << 62)},
	} {
		for i, w := range refused {
			if roundTrip(unbox, min(unbox-ssa.UnboxInt+ssa.BoxInt, ssa.BoxFloat), w) != nil {
				t.Errorf("%v accepted value %d", unbox, i)
			}
		}
	}
}

func BenchmarkCallToGo(b *testing.B) {
	s := newBuilder()
	count, header := s.Op(ssa.UnboxInt, s.Param(0)), s.NewBlock()
	s.Jump(header)
	s.Block = header
	left := s.NewPhi(header, count)
	more, done := s.Branch(ssa.Gt, left, s.Int(0))
	s.Block = more
	s.CallGo(&observeCallee, ssa.Void, left)
	left.Args = append(left.Args, s.Op(ssa.Sub, left, s.Int(1)))
	s.Jump(header)
	s.Block = done
	s.Op(ssa.Return, s.Null())
	newThread().run(compile(b, s), boxInt(int64(b.N)))
}

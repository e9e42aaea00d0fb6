package codegen

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/ssa"
)

// Random programs work on more variables than there are registers: ints, then floats, then pairs of an
// int and a float. Each statement can both run itself and build itself, and the two must agree.
const (
	intCount, floatCount, pairCount = 16, 18, 3
	variableCount                   = intCount + floatCount + pairCount
)

type statement struct {
	run   func(vars []word) (goOn bool)
	build func(p *programBuilder)
}

type programBuilder struct {
	*ssa.Builder
	vars []*ssa.Value
}

func (p *programBuilder) int(i int) *ssa.Value   { return p.Op(ssa.UnboxInt, p.vars[i]) }
func (p *programBuilder) float(i int) *ssa.Value { return p.Op(ssa.UnboxFloat, p.vars[i]) }

func (p *programBuilder) state() *ssa.State { return &ssa.State{Values: slices.Clone(p.vars)} }

func runAll(body []statement, vars []word) bool {
	return !slices.ContainsFunc(body, func(s statement) bool { return !s.run(vars) })
}

func (p *programBuilder) buildAll(body []statement) {
	for _, s := range body {
		s.build(p)
	}
}

type programMaker struct{ *rand.Rand }

func (m programMaker) anInt() int  { return m.IntN(intCount) }
func (m programMaker) aFloat() int { return intCount + m.IntN(floatCount) }
func (m programMaker) aPair() int  { return intCount + floatCount + m.IntN(pairCount) }

func (m programMaker) body(depth int) (body []statement) {
	for range 1 + m.IntN(9) {
		makers := []func(int) statement{m.integer, m.integer, m.integer, m.floating, m.floating, m.call, m.object, m.branch, m.loop}
		if depth == 0 {
			makers = makers[:len(makers)-2]
		}
		body = append(body, makers[m.IntN(len(makers))](depth-1))
	}
	return body
}

func (m programMaker) integer(int) statement {
	to, x, y := m.anInt(), m.anInt(), m.anInt()
	op := ssa.Add + ssa.Op(m.IntN(int(ssa.UMod-ssa.Add)+1))
	constant, isConstant := []int64{0, 1, 3, 8, 63, 1000003, -7, 1 << 40}[m.IntN(8)], m.IntN(2) == 0
	mask, least := int64(-1), int64(0)
	if op >= ssa.FloorDiv {
		mask, least = 1<<41-1, 1
	} else if ssa.Shl <= op && op <= ssa.Shr {
		mask = 63
	}
	shift := int64(3 + 30*m.IntN(2))
	return statement{
		func(vars []word) bool {
			a, b := intOf(vars[x]), constant
			if !isConstant {
				b = intOf(vars[y])
			}
			n, ok := integerResult(op, a, b&mask+least)
			if ok {
				vars[to] = boxInt(n << shift >> shift)
			}
			return ok
		},
		func(p *programBuilder) {
			b := p.Int(constant)
			if !isConstant {
				b = p.int(y)
			}
			n := p.Op(op, p.int(x), p.Op(ssa.Add, p.Op(ssa.And, b, p.Int(mask)), p.Int(least)))
			if ssa.AddChecked <= op && op <= ssa.MulChecked {
				p.CallGo(&observeCallee, ssa.Void, n) // unused, it would be dropped, and its overflow with it
			}
			p.vars[to] = p.Op(ssa.BoxInt, p.Op(ssa.Sar, p.Op(ssa.Shl, n, p.Int(shift)), p.Int(shift)))
		},
	}
}

func integerResult(op ssa.Op, a, b int64) (int64, bool) {
	x, y, z := big.NewInt(a), big.NewInt(b), new(big.Int)
	if op == ssa.Shr || op >= ssa.UDiv {
		x.SetUint64(uint64(a))
	}
	switch op {
	case ssa.Shl:
		z.Lsh(x, uint(b))
	case ssa.Sar, ssa.Shr:
		z.Rsh(x, uint(b))
	default:
		map[ssa.Op]func(x, y *big.Int) *big.Int{
			ssa.Add: z.Add, ssa.Sub: z.Sub, ssa.Mul: z.Mul, ssa.And: z.And, ssa.Or: z.Or, ssa.Xor: z.Xor,
			ssa.AddChecked: z.Add, ssa.SubChecked: z.Sub, ssa.MulChecked: z.Mul,
			ssa.FloorDiv: z.Div, ssa.FloorMod: z.Mod, ssa.UDiv: z.Div, ssa.UMod: z.Mod,
		}[op](x, y)
	}
	fits := z.IsInt64() || op < ssa.AddChecked || op > ssa.MulChecked
	return int64(z.And(z, new(big.Int).SetUint64(math.MaxUint64)).Uint64()), fits
}

// floating keeps its results between -1e60 and 1e60, where some need boxes and none is a NaN.
func (m programMaker) floating(int) statement {
	to, x, y, n, form := m.aFloat(), m.aFloat(), m.aFloat(), m.anInt(), m.IntN(5)
	return statement{
		func(vars []word) bool {
			a, b := floatOf(vars[x]), floatOf(vars[y])
			r := [...]float64{a - b, a * b, a / (math.Abs(b) + 1), math.Sqrt(math.Abs(a)) + b, -float64(intOf(vars[n]))}[form]
			if !(math.Abs(r) <= 1e60) {
				r = b
			}
			vars[to] = boxFloat(r)
			return true
		},
		func(p *programBuilder) {
			a, b := p.float(x), p.float(y)
			r := [...]*ssa.Value{
				p.Op(ssa.FSub, a, b), p.Op(ssa.FMul, a, b), p.Op(ssa.FDiv, a, p.Op(ssa.FAdd, p.Op(ssa.FAbs, b), p.Float(1))),
				p.Op(ssa.FAdd, p.Op(ssa.FSqrt, p.Op(ssa.FAbs, a)), b), p.Op(ssa.FNeg, p.Op(ssa.UnboxNumber, p.vars[n])),
			}[form]
			p.vars[to] = p.Op(ssa.BoxFloat, p.Op(ssa.Select, p.Compare(ssa.FLe, p.Op(ssa.FAbs, r), p.Float(1e60)), r, b))
		},
	}
}

func mix(a int64, x float64, items []word, b int64) int64 {
	return (a ^ int64(math.Float64bits(x)) ^ intOf(items[0])*3 ^ intOf(items[1])*5 ^ b*7) >> 40
}

var (
	mixCallee     = ssa.Callee{Func: native.FuncValue(mix), TakesSlice: true, SliceAt: 2, SliceTail: 1}
	observeCallee = ssa.Callee{Func: native.FuncValue(func(int64) {})}
)

func (m programMaker) call(int) statement {
	to, a, x, b, c, d := m.anInt(), m.anInt(), m.aFloat(), m.anInt(), m.anInt(), m.anInt()
	return statement{
		func(vars []word) bool {
			vars[to] = boxInt(mix(intOf(vars[a]), floatOf(vars[x]), []word{vars[b], vars[c]}, intOf(vars[d])))
			return true
		},
		func(p *programBuilder) {
			p.vars[to] = p.Op(ssa.BoxInt, p.CallGo(&mixCallee, ssa.Int, p.int(a), p.float(x), p.vars[b], p.vars[c], p.int(d)))
		},
	}
}

func (m programMaker) object(int) statement {
	o, n, x, form := m.aPair(), m.anInt(), m.aFloat(), m.IntN(4)
	return statement{
		func(vars []word) bool {
			switch object := (*pair)(vars[o]); form {
			case 0:
				vars[o] = word(&pair{pairShape, vars[n], vars[x]})
			case 1:
				object.left = vars[n]
			default:
				vars[n], vars[x] = object.left, object.right
			}
			return true
		},
		func(p *programBuilder) {
			switch form {
			case 0:
				p.vars[o] = p.Alloc(pairLayout, p.Pointer(pairShape), p.vars[n], p.vars[x])
			case 1:
				p.Store(leftField, p.vars[o], p.vars[n])
			default:
				p.vars[n], p.vars[x] = p.Load(leftField, p.vars[o], nil), p.Load(rightField, p.vars[o], nil)
			}
		},
	}
}

func (m programMaker) branch(depth int) statement {
	yes, no, onFloats, cold := m.body(depth), m.body(depth)[1:], m.IntN(2) == 0, m.IntN(4) == 0
	a, b, x, y := m.anInt(), m.anInt(), m.aFloat(), m.aFloat()
	return statement{
		func(vars []word) bool {
			if onFloats && floatOf(vars[x]) != floatOf(vars[y]) || !onFloats && intOf(vars[a]) < intOf(vars[b]) {
				return runAll(yes, vars)
			}
			return runAll(no, vars)
		},
		func(p *programBuilder) {
			cond, args := ssa.Lt, []*ssa.Value{p.int(a), p.int(b)}
			if onFloats {
				cond, args = ssa.NotFEq, []*ssa.Value{p.float(x), p.float(y)}
			}
			yesBlock, noBlock := p.Branch(cond, args...)
			before, join := p.vars, p.NewBlock()
			var ends [][]*ssa.Value
			for i, block := range []*ssa.Block{yesBlock, noBlock} {
				if p.Block, p.vars = block, slices.Clone(before); block != nil {
					block.Cold = block.Cold || cold && i == 0 && noBlock != nil
					p.buildAll([][]statement{yes, no}[i])
					p.Jump(join)
					ends = append(ends, p.vars)
				}
			}
			p.Block, p.vars = join, ends[0]
			for i := range p.vars {
				if len(ends) == 2 && ends[0][i] != ends[1][i] {
					p.vars[i] = p.NewPhi(join, ends[0][i], ends[1][i])
				}
			}
		},
	}
}

func (m programMaker) loop(depth int) statement {
	body, count := m.body(depth), m.IntN(4)
	return statement{
		func(vars []word) bool { return runAll(slices.Repeat(body, count), vars) },
		func(p *programBuilder) {
			header := p.NewBlock()
			p.Jump(header)
			p.Block = header
			counter := p.NewPhi(header, p.Int(0))
			for i, v := range p.vars {
				p.vars[i] = p.NewPhi(header, v)
			}
			phis := slices.Clone(p.vars)
			p.Op(ssa.Poll)
			inside, after := p.Branch(ssa.Lt, counter, p.Int(int64(count)))
			p.Block = inside
			p.buildAll(body)
			counter.Args = append(counter.Args, p.Op(ssa.Add, counter, p.Int(1)))
			p.Jump(header)
			for i, phi := range phis {
				phi.Args = append(phi.Args, p.vars[i])
			}
			p.Block, p.vars = after, phis
		},
	}
}

func initialVariables() []word {
	vars := make([]word, variableCount)
	for i := range vars {
		switch {
		case i < intCount:
			vars[i] = boxInt(int64(i*i*i*977 - 50000))
		case i < intCount+floatCount:
			vars[i] = boxFloat(math.Pow(-7.5, float64(i-intCount-4)))
		default:
			vars[i] = word(&pair{pairShape, vars[i-intCount-floatCount], vars[i-floatCount]})
		}
	}
	return vars
}

func show(vars []word) (shown []any) {
	for i, v := range vars {
		switch {
		case i < intCount:
			shown = append(shown, intOf(v))
		case i < intCount+floatCount:
			shown = append(shown, floatOf(v))
		default:
			shown = append(shown, intOf((*pair)(v).left), floatOf((*pair)(v).right))
		}
	}
	return shown
}

func TestRandomPrograms(t *testing.T) {
	th := newThread()
	for seed := range uint64(600) {
		m := programMaker{rand.New(rand.NewPCG(seed, 1))}
		program := slices.Concat(m.body(3), m.body(1))
		want := initialVariables()
		runAll(program, want)

		p := &programBuilder{Builder: newBuilder()}
		p.StateHere, p.Shared = p.state, seed%3 == 0
		array := p.Param(0)
		for i := range int32(variableCount) {
			p.vars = append(p.vars, p.Load(tagged(8*i, scratchField.Alias), array, nil))
		}
		p.buildAll(program)
		p.Op(ssa.Exit)
		without := ssa.Passes[m.IntN(len(ssa.Passes))].Name
		if seed%2 == 0 {
			without = ""
		}
		th.run(compile(t, p.Builder, without), word(&initialVariables()[0]))
		if got, want := fmt.Sprint(show(th.exited)), fmt.Sprint(show(want)); got != want {
			t.Fatalf("seed %d, without %q:\n got %s\nwant %s\n%v", seed, without, got, want, p.Func)
		}
	}
}

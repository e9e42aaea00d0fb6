package arm64

import (
	"fmt"
	"math/bits"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/krait/krait/internal/asm"
)

// decode finishes and disassembles the code, without its pool.
func decode(t *testing.T, a *Assembler, frameSize int) string {
	t.Helper()
	end := a.Len()
	a.Finish(frameSize)
	code := a.Link(0x1000)
	var lines []string
	for at := 0; at < end; at += 4 {
		inst, err := arm64asm.Decode(code[at:])
		if err != nil {
			t.Fatalf("% x: %v", code[at:at+4], err)
		}
		lines = append(lines, strings.TrimSpace(arm64asm.GNUSyntax(inst)))
	}
	return strings.Join(lines, "; ")
}

func TestEveryInstructionForm(t *testing.T) {
	const d1, d2, d3 = asm.F0 + 1, asm.F0 + 2, asm.F0 + 3
	R, At, Imm := asm.R, asm.At, asm.Imm
	ordered := func(o asm.Operand) asm.Operand { o.Ordered = true; return o }
	compute := func(op asm.Op, y asm.Operand) func(*Assembler) {
		return func(a *Assembler) { a.Compute(op, 1, R(2), y) }
	}
	load := func(dst asm.Reg, src asm.Operand) func(*Assembler) { return func(a *Assembler) { a.Load(dst, src) } }
	store := func(dst, src asm.Operand) func(*Assembler) { return func(a *Assembler) { a.Store(dst, src) } }
	for want, emit := range map[string]func(*Assembler){
		"":                        load(1, R(1)),
		"mov x1, x26":             load(1, R(asm.Closure)),
		"fmov d1, d23":            load(d1, R(asm.FloatScratch)),
		"fmov d1, x2":             load(d1, R(2)),
		"fmov x1, d2":             load(1, R(d2)),
		"fmov d1, xzr":            load(d1, Imm(0)),
		"ldr d1, .+0x8":           load(d1, Imm(1)),
		"mov x1, #0x0":            load(1, Imm(0)),
		"mov x1, #0x5000000000":   load(1, Imm(0x50<<32)),
		"ldr x1, [x25,#32760]":    load(1, At(asm.SP, 32760)),
		"ldr d1, [x2,#8]":         load(d1, At(2, 8)),
		"ldr w1, [x2,#12]":        load(1, At(2, 12).Sized(4)),
		"ldrb w1, [x2,#3]":        load(1, At(2, 3).Sized(1)),
		"ldur x1, [x2,#-8]":       load(1, At(2, -8)),
		"ldr x1, [x2,x3,lsl #3]":  load(1, asm.Indexed(2, 3, 0)),
		"ldrb w1, [x2,x3,lsl #0]": load(1, asm.Indexed(2, 3, 0).Sized(1)),
		"ldar x1, [x2]":           load(1, ordered(At(2, 0))),
		"str xzr, [x2]":           store(At(2, 0), Imm(0)),
		"str d1, [x2,#16]":        store(At(2, 16), R(d1)),
		"strb w1, [x2,#1]":        store(At(2, 1).Sized(1), R(1)),
		"stlr w1, [x2]":           store(ordered(At(2, 0).Sized(4)), R(1)),

		"mov x1, #0xffffffffffffffff":                                  load(1, Imm(-1)),
		"mov x1, #0x1fffffffffff":                                      load(1, Imm(1<<45-1)),
		"mov x1, #0x5678; movk x1, #0x1234, lsl #32":                   load(1, Imm(0x1234_0000_5678)),
		"mov x1, #0xffffffffffff5678; movk x1, #0x12, lsl #16":         load(1, Imm(-1<<32|0x0012_5678)),
		"sub x27, x25, #0x20, lsl #12; ldr x1, [x27,#8]":               load(1, At(asm.SP, 8-1<<17)),
		"add x27, x2, #0x101; ldr x1, [x27]":                           load(1, At(2, 257)),
		"mov x17, #0x10000000; add x27, x2, x17; ldr x1, [x27]":        load(1, At(2, 1<<28)),
		"add x27, x2, x3, lsl #2; ldr w1, [x27,#16]":                   load(1, asm.Indexed(2, 3, 16).Sized(4)),
		"ldr x16, [x1]; str x16, [x2]":                                 store(At(2, 0), At(1, 0)),
		"add x27, x2, x3, lsl #3; add x27, x27, #0x10; stlr x1, [x27]": store(ordered(asm.Indexed(2, 3, 16)), R(1)),

		"add x1, x2, x3":                 compute(asm.Add, R(3)),
		"sub x1, x2, x3":                 compute(asm.Sub, R(3)),
		"mul x1, x2, x3":                 compute(asm.Mul, R(3)),
		"and x1, x2, x3":                 compute(asm.And, R(3)),
		"orr x1, x2, x3":                 compute(asm.Or, R(3)),
		"eor x1, x2, x3":                 compute(asm.Xor, R(3)),
		"lsl x1, x2, x3":                 compute(asm.Shl, R(3)),
		"asr x1, x2, x3":                 compute(asm.Sar, R(3)),
		"lsr x1, x2, x3":                 compute(asm.Shr, R(3)),
		"ror x1, x2, x3":                 compute(asm.Ror, R(3)),
		"sub x1, x2, #0xfff":             compute(asm.Add, Imm(-0xFFF)),
		"and x1, x2, #0xff":              compute(asm.And, Imm(0xFF)),
		"eor x1, x2, #0x1":               compute(asm.Xor, Imm(1)),
		"lsl x1, x2, #5":                 compute(asm.Shl, Imm(5)),
		"asr x1, x2, #63":                compute(asm.Sar, Imm(63)),
		"lsr x1, x2, #1":                 compute(asm.Shr, Imm(1)),
		"ror x1, x2, #62":                compute(asm.Ror, Imm(62)),
		"mov x17, #0x5; orr x1, x2, x17": compute(asm.Or, Imm(5)),

		"fadd d1, d2, d3":      func(a *Assembler) { a.Compute(asm.FAdd, d1, R(d2), R(d3)) },
		"fsub d1, d2, d3":      func(a *Assembler) { a.Compute(asm.FSub, d1, R(d2), R(d3)) },
		"fmul d1, d2, d3":      func(a *Assembler) { a.Compute(asm.FMul, d1, R(d2), R(d3)) },
		"fdiv d1, d2, d3":      func(a *Assembler) { a.Compute(asm.FDiv, d1, R(d2), R(d3)) },
		"fsqrt d1, d2":         func(a *Assembler) { a.Unary(asm.FSqrt, d1, R(d2)) },
		"fneg d1, d2":          func(a *Assembler) { a.Unary(asm.FNeg, d1, R(d2)) },
		"fabs d1, d2":          func(a *Assembler) { a.Unary(asm.FAbs, d1, R(d2)) },
		"scvtf d1, x2":         func(a *Assembler) { a.Unary(asm.IntToFloat, d1, R(2)) },
		"adds x1, x2, #0x1":    func(a *Assembler) { a.Checked(asm.Add, 1, R(2), Imm(1)) },
		"subs x1, x2, x3":      func(a *Assembler) { a.Checked(asm.Sub, 1, R(2), R(3)) },
		"umulh x26, x0, x3":    func(a *Assembler) { a.MulHigh(R(3)) },
		"cmp x1, #0x0":         func(a *Assembler) { a.Compare(asm.Below, R(1), Imm(0)) },
		"cmn x1, #0x2":         func(a *Assembler) { a.Compare(asm.Lt, R(1), Imm(-2)) },
		"cmp x25, x2":          func(a *Assembler) { a.Compare(asm.Eq, R(asm.SP), R(2)) },
		"fcmp d1, d2":          func(a *Assembler) { a.Compare(asm.FLt, R(d1), R(d2)) },
		"cset x1, lt":          func(a *Assembler) { a.Set(less, 1) },
		"csel x1, x2, x3, ne":  func(a *Assembler) { a.Select(notEqual, 1, R(2), R(3)) },
		"fcsel d1, d2, d3, mi": func(a *Assembler) { a.Select(minus, d1, R(d2), R(d3)) },
		"adr x1, .+0x0":        func(a *Assembler) { a.LoadAddress(1, a.Here()) },
		"b .+0x4":              func(a *Assembler) { l := a.NewLabel(); a.Jump(l); a.Bind(l) },
		"bl .+0x0":             func(a *Assembler) { a.Call(a.Here()) },
		"bl .+0x7fff000":       func(a *Assembler) { a.CallAddress(Reach) },
		"blr x26":              func(a *Assembler) { a.CallIndirect(asm.Closure) },

		"tst x1, #0xc000000000000000": func(a *Assembler) { a.Test(1, 3<<62) },
		"b .+0xfffffffffffff800":      func(a *Assembler) { a.JumpAddress(0x800) },
		"ldr x16, [x24,#8]; br x16":   func(a *Assembler) { a.JumpIndirect(At(asm.Context, 8)) },
		"rbit x1, x2; clz x1, x1":     func(a *Assembler) { a.Unary(asm.LowestBit, 1, R(2)) },
		"b.vs .+0x0; nop; nop; nop":   func(a *Assembler) { a.JumpIf(overflow, a.Here()); a.Align(16) },

		"smulh x27, x2, x3; mul x1, x2, x3; cmp x27, x1, asr #63":     func(a *Assembler) { a.Checked(asm.Mul, 1, R(2), R(3)) },
		"udiv x16, x0, x3; msub x26, x16, x3, x0; mov x0, x16":        func(a *Assembler) { a.Divide(R(3)) },
		"ldr x16, [x23,#8]; sub x16, x16, #0x1; str x16, [x23,#8]":    func(a *Assembler) { a.Increase(At(asm.Host, 8), -1) },
		"ldr d31, .+0x10; fcvtzs x1, d2; fabs d30, d2; fcmp d30, d31": func(a *Assembler) { a.Truncate(1, R(d2)) },
		"str x30, [x25,#-8]!; sub x25, x25, #0x100":                   func(a *Assembler) { a.Enter(); a.OpenFrame() },
		"add x25, x25, #0x100; ldr x30, [x25],#8; ret":                func(a *Assembler) { a.CloseFrame(); a.Ret() },
	} {
		a := new(Assembler)
		emit(a)
		if got := decode(t, a, 0x100); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLargeFramesAreRoundedUp(t *testing.T) {
	a := new(Assembler)
	a.OpenFrame()
	if got := decode(t, a, 0x1008); got != "sub x25, x25, #0x2, lsl #12" {
		t.Error(got)
	}
}

func TestEveryLogicalImmediate(t *testing.T) {
	for size := 2; size <= 64; size *= 2 {
		for ones := 1; ones < size; ones++ {
			var pattern uint64
			for at := 0; at < 64; at += size {
				pattern |= (1<<ones - 1) << at
			}
			for rotation := range size {
				n, a := bits.RotateLeft64(pattern, rotation), new(Assembler)
				a.Compute(asm.And, 1, asm.R(2), asm.Imm(int64(n)))
				if got, want := decode(t, a, 0), fmt.Sprintf("and x1, x2, #%#x", n); got != want {
					t.Fatalf("got %q, want %q", got, want)
				}
			}
		}
	}
	for _, n := range []uint64{0, 1<<64 - 1, 5, 1<<63 | 2, 0x0003_0000_0000_0003} {
		if _, ok := logicalImmediate(n); ok {
			t.Errorf("%#x was encoded", n)
		}
	}
}

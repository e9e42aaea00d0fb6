package amd64

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/krait/krait/internal/asm"
)

const origin = 0x1000

// decode finishes and disassembles the code, without its pool.
func decode(t *testing.T, a *Assembler) (instructions []x86asm.Inst, text string) {
	t.Helper()
	end := a.Len()
	a.Finish(0x100)
	code := a.Link(origin)
	var lines []string
	for at := 0; at < end; {
		inst, err := x86asm.Decode(code[at:end], 64)
		if err != nil {
			t.Fatalf("% x: %v", code[at:end], err)
		}
		instructions, lines = append(instructions, inst), append(lines, x86asm.IntelSyntax(inst, uint64(origin+at), nil))
		at += inst.Len
	}
	return instructions, strings.Join(lines, "; ")
}

func TestEveryInstructionForm(t *testing.T) {
	const ax, bx, cx, di, si, r8, r9, r13, x1, x9 = 0, 1, 2, 3, 4, 5, 6, 11, asm.F0 + 1, asm.F0 + 9
	R, At, Imm := asm.R, asm.At, asm.Imm
	for want, emit := range map[string]func(*Assembler){
		"":                                    func(a *Assembler) { a.Enter(); a.Load(r9, R(r9)) },
		"mov r9, rbx":                         func(a *Assembler) { a.Load(r9, R(bx)) },
		"movaps xmm9, xmm15":                  func(a *Assembler) { a.Load(x9, R(asm.FloatScratch)) },
		"movq xmm9, rsi":                      func(a *Assembler) { a.Load(x9, R(si)) },
		"movq r8, xmm1":                       func(a *Assembler) { a.Load(r8, R(x1)) },
		"movsd xmm9, qword ptr [rsp+0x8]":     func(a *Assembler) { a.Load(x9, At(asm.SP, 8)) },
		"movsd xmm1, qword ptr [rip]":         func(a *Assembler) { a.Load(x1, Imm(1)) },
		"movzx esi, byte ptr [rax]":           func(a *Assembler) { a.Load(si, At(ax, 0).Sized(1)) },
		"mov r8d, dword ptr [rax+0x8]":        func(a *Assembler) { a.Load(r8, At(ax, 8).Sized(4)) },
		"mov r9d, 0x5":                        func(a *Assembler) { a.Load(r9, Imm(5)) },
		"mov rcx, -0x5":                       func(a *Assembler) { a.Load(cx, Imm(-5)) },
		"mov r13, 0x10000000000":              func(a *Assembler) { a.Load(r13, Imm(1<<40)) },
		"movsd qword ptr [r13], xmm1":         func(a *Assembler) { a.Store(At(r13, 0), R(x1)) },
		"mov byte ptr [rax], dil":             func(a *Assembler) { a.Store(At(ax, 0).Sized(1), R(di)) },
		"mov dword ptr [rax], edi":            func(a *Assembler) { a.Store(At(ax, 0).Sized(4), R(di)) },
		"mov byte ptr [rax], 0x7":             func(a *Assembler) { a.Store(At(ax, 0).Sized(1), Imm(7)) },
		"mov qword ptr [rax], -0x2":           func(a *Assembler) { a.Store(At(ax, 0), Imm(-2)) },
		"lea rax, ptr [rip]":                  func(a *Assembler) { l := a.NewLabel(); a.LoadAddress(ax, l); a.Bind(l) },
		"lea rax, ptr [rbx+0x1]":              func(a *Assembler) { a.Compute(asm.Add, ax, R(bx), Imm(1)) },
		"xor rbx, r8":                         func(a *Assembler) { a.Compute(asm.Xor, bx, R(r8), R(bx)) },
		"and rbx, 0x100":                      func(a *Assembler) { a.Compute(asm.And, bx, R(bx), Imm(256)) },
		"or rbx, qword ptr [rip+0x1]":         func(a *Assembler) { a.Compute(asm.Or, bx, R(bx), Imm(1<<40)) },
		"neg rbx; add rbx, r8":                func(a *Assembler) { a.Compute(asm.Sub, bx, R(r8), R(bx)) },
		"imul r9, rsi, 0x3":                   func(a *Assembler) { a.Compute(asm.Mul, r9, R(si), Imm(3)) },
		"mov r9, rsi; imul r9, rdi":           func(a *Assembler) { a.Checked(asm.Mul, r9, R(si), R(di)) },
		"mov r9, rsi; add r9, 0x1":            func(a *Assembler) { a.Checked(asm.Add, r9, R(si), Imm(1)) },
		"ror r9, 0x2":                         func(a *Assembler) { a.Compute(asm.Ror, r9, R(r9), Imm(2)) },
		"sar rax, cl":                         func(a *Assembler) { a.Compute(asm.Sar, ax, R(ax), R(asm.ShiftCount)) },
		"divsd xmm9, xmm1":                    func(a *Assembler) { a.Compute(asm.FDiv, x9, R(x9), R(x1)) },
		"sqrtsd xmm1, xmm1":                   func(a *Assembler) { a.Unary(asm.FSqrt, x1, R(x1)) },
		"bsf rax, r11":                        func(a *Assembler) { a.Unary(asm.LowestBit, ax, R(asm.Scratch)) },
		"add qword ptr [r14+0x8], -0x1":       func(a *Assembler) { a.Increase(At(asm.Host, 8), -1) },
		"mul r9":                              func(a *Assembler) { a.MulHigh(R(r9)) },
		"mov edx, 0x0; div r9":                func(a *Assembler) { a.Divide(R(r9)) },
		"cvttsd2si r9, xmm1; cmp r9, 0x1":     func(a *Assembler) { a.Truncate(r9, R(x1)) },
		"cmp dword ptr [r15+0x10], 0x0":       func(a *Assembler) { a.Compare(asm.Eq, At(asm.Context, 16).Sized(4), Imm(0)) },
		"test r8, r8":                         func(a *Assembler) { a.Compare(asm.Lt, R(r8), Imm(0)) },
		"ucomisd xmm1, xmm9":                  func(a *Assembler) { a.Compare(asm.FLt, R(x9), R(x1)) },
		"bt r8, 0x3e":                         func(a *Assembler) { a.Test(r8, 1<<62) },
		"test qword ptr [rip+0x1], r8":        func(a *Assembler) { a.Test(r8, 3<<62) },
		"setl r11b; movzx esi, r11b":          func(a *Assembler) { a.Set(less, si) },
		"jmp qword ptr [r15+0x8]":             func(a *Assembler) { a.JumpIndirect(At(asm.Context, 8)) },
		"call rdx":                            func(a *Assembler) { a.CallIndirect(asm.Closure) },
		"call 0x2000":                         func(a *Assembler) { a.CallAddress(0x2000) },
		"call 0x1000":                         func(a *Assembler) { a.Call(a.Here()) },
		"jmp 0x800":                           func(a *Assembler) { a.JumpAddress(0x800) },
		"jo 0x1000":                           func(a *Assembler) { a.JumpIf(overflow, a.Here()) },
		"jmp 0x1005":                          func(a *Assembler) { l := a.NewLabel(); a.Jump(l); a.Bind(l) },
		"sub rsp, 0x100; add rsp, 0x100; ret": func(a *Assembler) { a.OpenFrame(); a.CloseFrame(); a.Ret() },

		"xorpd xmm9, xmm9; cvtsi2sd xmm9, rax":                     func(a *Assembler) { a.Unary(asm.IntToFloat, x9, R(ax)) },
		"movsd xmm15, qword ptr [rip+0x7]; andpd xmm1, xmm15":      func(a *Assembler) { a.Unary(asm.FAbs, x1, R(x1)) },
		"mov r11, qword ptr [rbx]; mov qword ptr [rax], r11":       func(a *Assembler) { a.Store(At(ax, 0), At(bx, 0)) },
		"mov r11, rbx; cmovnz r11, r8; mov rax, r11":               func(a *Assembler) { a.Select(notEqual, ax, R(r8), R(bx)) },
		"movaps xmm15, xmm9; movaps xmm9, xmm1; subsd xmm9, xmm15": func(a *Assembler) { a.Compute(asm.FSub, x9, R(x1), R(x9)) },
	} {
		a := new(Assembler)
		emit(a)
		if _, got := decode(t, a); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryAddressingMode(t *testing.T) {
	check := func(operand asm.Operand, want x86asm.Mem) {
		a := new(Assembler)
		a.Load(asm.Arg0+7, operand)
		instructions, _ := decode(t, a)
		got := instructions[0].Args[1].(x86asm.Mem)
		if got.Base != want.Base || got.Index != want.Index || int32(got.Disp) != int32(want.Disp) ||
			want.Index != 0 && got.Scale != want.Scale {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	for base := range asm.F0 {
		for _, offset := range []int32{0, 127, 128, -128, -129} {
			want := x86asm.Mem{Base: x86asm.RAX + x86asm.Reg(number(base)), Disp: int64(offset)}
			check(asm.At(base, offset), want)
			for index := range asm.SP {
				for _, width := range []uint8{1, 4, 8} {
					want.Index, want.Scale = x86asm.RAX+x86asm.Reg(number(index)), width
					check(asm.Indexed(base, index, offset).Sized(width), want)
				}
			}
		}
	}
}

func TestAlignPadsWithNops(t *testing.T) {
	for used := 1; used < 16; used++ {
		t.Run(fmt.Sprint(used), func(t *testing.T) {
			a := new(Assembler)
			for range used {
				a.Ret()
			}
			if a.Align(16); a.Len() != 16 {
				t.Fatalf("padded to %d", a.Len())
			}
			instructions, text := decode(t, a)
			for _, inst := range instructions[used:] {
				if inst.Op != x86asm.NOP {
					t.Fatal(text)
				}
			}
		})
	}
}

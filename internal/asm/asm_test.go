package asm

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// decode disassembles code that must be exactly one instruction.
func decode(t *testing.T, code []byte) x86asm.Inst {
	t.Helper()
	inst, err := x86asm.Decode(code, 64)
	if err != nil || inst.Len != len(code) {
		t.Fatalf("% x decodes to %v, of length %d: %v", code, inst, inst.Len, err)
	}
	return inst
}

func TestEveryInstructionForm(t *testing.T) {
	const x1, x9 = X0 + 1, X0 + 9
	for _, test := range []struct {
		want string
		emit func(*Assembler)
	}{
		{"mov r9, rbx", func(a *Assembler) { a.Move(R9, BX) }},
		{"movaps xmm9, xmm1", func(a *Assembler) { a.Move(x9, x1) }},
		{"movq xmm9, rsi", func(a *Assembler) { a.Move(x9, SI) }},
		{"movq r10, xmm1", func(a *Assembler) { a.Move(R10, x1) }},
		{"movsd xmm9, qword ptr [rsp+0x8]", func(a *Assembler) { a.Load(x9, At(SP, 8)) }},
		{"movsd qword ptr [r13], xmm1", func(a *Assembler) { a.Store(8, At(R13, 0), x1) }},
		{"movzx eax, sil", func(a *Assembler) { a.LoadUnsigned(1, AX, R(SI)) }},
		{"mov r8d, dword ptr [rax+0x8]", func(a *Assembler) { a.LoadUnsigned(4, R8, At(AX, 8)) }},
		{"mov byte ptr [rax], dil", func(a *Assembler) { a.Store(1, At(AX, 0), DI) }},
		{"mov dword ptr [rax], edi", func(a *Assembler) { a.Store(4, At(AX, 0), DI) }},
		{"mov byte ptr [rax], 0x7", func(a *Assembler) { a.StoreImm(1, At(AX, 0), 7) }},
		{"mov qword ptr [rax], -0x2", func(a *Assembler) { a.StoreImm(8, At(AX, 0), -2) }},
		{"mov r9d, 0x5", func(a *Assembler) { a.MoveImm(R9, 5) }},
		{"mov rcx, -0x5", func(a *Assembler) { a.MoveImm(CX, -5) }},
		{"mov r12, 0x10000000000", func(a *Assembler) { a.MoveImm(R12, 1<<40) }},
		{"lea rax, ptr [rbx+rcx+0x1]", func(a *Assembler) { a.Lea(AX, Indexed(BX, CX, 1, 1)) }},
		{"sbb rdx, r8", func(a *Assembler) { a.Arith(Sbb, DX, R(R8)) }},
		{"cmp dword ptr [r15+0x10], 0x0", func(a *Assembler) { a.ArithImm(Cmp, 4, At(R15, 16), 0) }},
		{"sub rsp, 0x100", func(a *Assembler) { a.ArithImm(Sub, 8, R(SP), 256) }},
		{"test rbx, r8", func(a *Assembler) { a.Test(R8, R(BX)) }},
		{"bt r8, 0x3e", func(a *Assembler) { a.BitTest(R(R8), 62) }},
		{"bsf rax, r11", func(a *Assembler) { a.LowestBit(AX, R(R11)) }},
		{"imul r11, rsi", func(a *Assembler) { a.Imul(R11, R(SI)) }},
		{"imul r11, rsi, 0x3", func(a *Assembler) { a.ImulImm(R11, R(SI), 3) }},
		{"div r9", func(a *Assembler) { a.Unary(Div, R(R9)) }},
		{"ror r9, 0x2", func(a *Assembler) { a.ShiftImm(Ror, R9, 2) }},
		{"sar rax, cl", func(a *Assembler) { a.ShiftCL(Sar, AX) }},
		{"setl bpl", func(a *Assembler) { a.Set(Less, BP) }},
		{"cmovnz rax, r8", func(a *Assembler) { a.MoveIf(NotEqual, AX, R(R8)) }},
		{"divsd xmm9, xmm1", func(a *Assembler) { a.Float(Divsd, x9, R(x1)) }},
		{"ucomisd xmm1, xmm9", func(a *Assembler) { a.Float(Ucomisd, x1, R(x9)) }},
		{"cvtsi2sd xmm9, rax", func(a *Assembler) { a.IntToFloat(x9, R(AX)) }},
		{"cvttsd2si r11, xmm1", func(a *Assembler) { a.FloatToInt(R11, R(x1)) }},
		{"push r12", func(a *Assembler) { a.Push(R(R12)) }},
		{"pop qword ptr [r15]", func(a *Assembler) { a.Pop(At(R15, 0)) }},
		{"jmp qword ptr [r15+0x8]", func(a *Assembler) { a.JumpIndirect(At(R15, 8)) }},
		{"call r11", func(a *Assembler) { a.CallIndirect(R(R11)) }},
		{"call 0x2000", func(a *Assembler) { a.CallAddress(0x2000) }},
		{"jmp 0x800", func(a *Assembler) { a.JumpAddress(0x800) }},
		{"jo 0x1000", func(a *Assembler) { a.JumpIf(Overflow, a.Here()) }},
		{"jmp 0x1005", func(a *Assembler) { l := a.NewLabel(); a.Jump(l); a.Bind(l) }},
		{"cmp qword ptr [rip+0xfffffff8], 0x1", func(a *Assembler) { a.ArithImm(Cmp, 8, AtLabel(a.Here()), 1) }},
		{"ret", func(a *Assembler) { a.Ret() }},
	} {
		var a Assembler
		test.emit(&a)
		got := x86asm.IntelSyntax(decode(t, a.Link(0x1000)), 0x1000, nil)
		if got = strings.Replace(got, "rip-0x8", "rip+0xfffffff8", 1); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestEveryAddressingMode(t *testing.T) {
	check := func(operand Operand, want x86asm.Mem) {
		var a Assembler
		a.Load(R10, operand)
		got := decode(t, a.Link(0)).Args[1].(x86asm.Mem)
		if got.Base != want.Base || got.Index != want.Index || int32(got.Disp) != int32(want.Disp) ||
			want.Index != 0 && got.Scale != want.Scale {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	for base := AX; base <= R15; base++ {
		for _, offset := range []int32{0, 127, 128, -128, -129} {
			want := x86asm.Mem{Base: x86asm.RAX + x86asm.Reg(base), Disp: int64(offset)}
			check(At(base, offset), want)
			for index := AX; index <= R15; index++ {
				for _, scale := range []Width{1, 4, 8} {
					if index != SP {
						want.Index, want.Scale = x86asm.RAX+x86asm.Reg(index), uint8(scale)
						check(Indexed(base, index, scale, offset), want)
					}
				}
			}
		}
	}
}

func TestAlignPadsWithNops(t *testing.T) {
	for used := 1; used < 16; used++ {
		t.Run(fmt.Sprint(used), func(t *testing.T) {
			a := Assembler{code: make([]byte, used)}
			a.Align(16)
			if a.Len() != 16 {
				t.Fatalf("padded to %d", a.Len())
			}
			for rest := a.code[used:]; len(rest) > 0; {
				inst, err := x86asm.Decode(rest, 64)
				if err != nil || inst.Op != x86asm.NOP {
					t.Fatalf("% x: %v, %v", rest, inst, err)
				}
				rest = rest[inst.Len:]
			}
		})
	}
}

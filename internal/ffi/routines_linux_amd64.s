#include "textflag.h"
#include "go_asm.h"

// Both routines follow C's convention, and run on a system thread's stack.

#define LOAD_FLOAT(n, register, base) MOVUPS (frame_floats+16*n)(base), register
#define STORE_FLOAT(n, register, base) MOVUPS register, (frame_floats+16*n)(base)
#define INT(n, base) (frame_ints+8*n)(base)

GLOBL ·callRoutine(SB), NOPTR|RODATA, $8
DATA ·callRoutine(SB)/8, $call<>(SB)

GLOBL ·callbackRoutine(SB), NOPTR|RODATA, $8
DATA ·callbackRoutine(SB)/8, $callback<>(SB)

// void call(frame *)
TEXT call<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ BP
	MOVQ  SP, BP
	PUSHQ BX
	PUSHQ BX // keeps the stack aligned
	MOVQ  DI, BX

	MOVQ frame_stackSize(BX), CX
	MOVQ frame_stack(BX), SI
	SUBQ CX, SP
	JMP  more

copy:
	MOVUPS (SI)(CX*1), X0
	MOVUPS X0, (SP)(CX*1)

more:
	SUBQ $16, CX
	JGE  copy

	LOAD_FLOAT(0, X0, BX)
	LOAD_FLOAT(1, X1, BX)
	LOAD_FLOAT(2, X2, BX)
	LOAD_FLOAT(3, X3, BX)
	LOAD_FLOAT(4, X4, BX)
	LOAD_FLOAT(5, X5, BX)
	LOAD_FLOAT(6, X6, BX)
	LOAD_FLOAT(7, X7, BX)
	MOVQ INT(0, BX), DI
	MOVQ INT(1, BX), SI
	MOVQ INT(2, BX), DX
	MOVQ INT(3, BX), CX
	MOVQ INT(4, BX), R8
	MOVQ INT(5, BX), R9
	MOVL $8, AX // a variadic function is told at most how many float registers to save
	CALL frame_function(BX)

	MOVQ AX, INT(0, BX)
	MOVQ DX, INT(1, BX)
	STORE_FLOAT(0, X0, BX)
	STORE_FLOAT(1, X1, BX)
	CMPQ    frame_x87Count(BX), $1
	JLT     done
	FMOVXP  F0, frame_x87(BX)
	JEQ     done
	FMOVXP  F0, (frame_x87+16)(BX)

done:
	LEAQ -16(BP), SP
	POPQ BX
	POPQ BX
	POPQ BP
	RET

// A thunk jumps here with its address in R10.
#define CALLBACK_FRAME (frame__size|8)

TEXT callback<>(SB), NOSPLIT|NOFRAME, $0
	LEAQ  8(SP), AX
	ADJSP $CALLBACK_FRAME
	MOVQ  AX, frame_stack(SP)
	MOVQ  R10, frame_function(SP)
	STORE_FLOAT(0, X0, SP)
	STORE_FLOAT(1, X1, SP)
	STORE_FLOAT(2, X2, SP)
	STORE_FLOAT(3, X3, SP)
	STORE_FLOAT(4, X4, SP)
	STORE_FLOAT(5, X5, SP)
	STORE_FLOAT(6, X6, SP)
	STORE_FLOAT(7, X7, SP)
	MOVQ  DI, INT(0, SP)
	MOVQ  SI, INT(1, SP)
	MOVQ  DX, INT(2, SP)
	MOVQ  CX, INT(3, SP)
	MOVQ  R8, INT(4, SP)
	MOVQ  R9, INT(5, SP)
	MOVQ  SP, DI
	MOVQ  ·dispatcher(SB), AX
	CALL  AX

	MOVQ  INT(0, SP), AX
	MOVQ  INT(1, SP), DX
	LOAD_FLOAT(0, X0, SP)
	LOAD_FLOAT(1, X1, SP)
	CMPQ  frame_x87Count(SP), $1
	JLT   done
	JEQ   one
	FMOVX (frame_x87+16)(SP), F0

one:
	FMOVX frame_x87(SP), F0

done:
	ADJSP $-CALLBACK_FRAME
	RET

// func ThreadID() uintptr
TEXT ·ThreadID(SB), NOSPLIT, $0-8
	MOVQ 0(FS), AX
	MOVQ AX, ret+0(FP)
	RET

#include "textflag.h"
#include "go_asm.h"

// Both routines follow C's convention, and run on a system thread's stack. They avoid the forms for which
// Go's assembler uses R27, which C expects to be preserved.

#define FLOATS(n, base) (frame_floats+16*n)(base)
#define INTS(n, base) (frame_ints+8*n)(base)

GLOBL ·callRoutine(SB), NOPTR|RODATA, $8
DATA ·callRoutine(SB)/8, $call<>(SB)

GLOBL ·callbackRoutine(SB), NOPTR|RODATA, $8
DATA ·callbackRoutine(SB)/8, $callback<>(SB)

// void call(frame *)
TEXT call<>(SB), NOSPLIT|NOFRAME, $0
	STP.W (R29, R30), -32(RSP)
	MOVD  RSP, R29
	MOVD  R19, 16(R29)
	MOVD  R0, R19

	MOVD frame_stackSize(R19), R9
	MOVD frame_stack(R19), R10
	ADD  R9, R10
	CBZ  R9, copied

copy:
	LDP.W -16(R10), (R11, R12)
	STP.W (R11, R12), -16(RSP)
	SUB   $16, R9
	CBNZ  R9, copy

copied:
	FLDPQ FLOATS(0, R19), (F0, F1)
	FLDPQ FLOATS(2, R19), (F2, F3)
	FLDPQ FLOATS(4, R19), (F4, F5)
	FLDPQ FLOATS(6, R19), (F6, F7)
	LDP   INTS(0, R19), (R0, R1)
	LDP   INTS(2, R19), (R2, R3)
	LDP   INTS(4, R19), (R4, R5)
	LDP   INTS(6, R19), (R6, R7)
	MOVD  INTS(8, R19), R8
	MOVD  frame_function(R19), R9
	CALL  (R9)

	STP   (R0, R1), INTS(0, R19)
	FSTPQ (F0, F1), FLOATS(0, R19)
	FSTPQ (F2, F3), FLOATS(2, R19)
	MOVD  16(R29), R19
	MOVD  R29, RSP
	LDP.P 32(RSP), (R29, R30)
	RET

// A thunk jumps here with its address in R17.
#define CALLBACK_FRAME ((frame__size+15)&~15)

TEXT callback<>(SB), NOSPLIT|NOFRAME, $0
	MOVD  RSP, R9
	STP.W (R29, R30), -16(RSP)
	MOVD  RSP, R29
	SUB   $CALLBACK_FRAME, RSP
	MOVD  R9, frame_stack(RSP)
	MOVD  R17, frame_function(RSP)
	FSTPQ (F0, F1), FLOATS(0, RSP)
	FSTPQ (F2, F3), FLOATS(2, RSP)
	FSTPQ (F4, F5), FLOATS(4, RSP)
	FSTPQ (F6, F7), FLOATS(6, RSP)
	STP   (R0, R1), INTS(0, RSP)
	STP   (R2, R3), INTS(2, RSP)
	STP   (R4, R5), INTS(4, RSP)
	STP   (R6, R7), INTS(6, RSP)
	MOVD  R8, INTS(8, RSP)
	MOVD  RSP, R0
	MOVD  $·dispatcher(SB), R9
	MOVD  (R9), R9
	CALL  (R9)

	LDP   INTS(0, RSP), (R0, R1)
	FLDPQ FLOATS(0, RSP), (F0, F1)
	FLDPQ FLOATS(2, RSP), (F2, F3)
	MOVD  R29, RSP
	LDP.P 16(RSP), (R29, R30)
	RET

// func ThreadID() uintptr
TEXT ·ThreadID(SB), NOSPLIT, $0-8
	MRS  TPIDR_EL0, R0
	MOVD R0, ret+0(FP)
	RET

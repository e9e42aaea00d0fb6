//go:build linux && gc && !go1.27 && !race && !msan && !asan

#include "textflag.h"
#include "funcdata.h"
#include "go_asm.h"

// Above the saved link register, the frame is 128 bytes in which a Go callee may spill its register
// arguments, then the address at which generated code resumes.
#define RESUME 136(RSP)

// func enter(c *Context, entry uintptr, first unsafe.Pointer, rest *unsafe.Pointer, count int) unsafe.Pointer
TEXT ·enter(SB), 0, $136-48
	NO_LOCAL_POINTERS
	MOVD c+0(FP), R24
	MOVD entry+8(FP), R9
	MOVD first+16(FP), R0
	MOVD rest+24(FP), R10
	MOVD count+32(FP), R26
	MOVD g, Context_g(R24)
	MOVD RSP, R16
	MOVD R16, Context_goSP(R24)
	ADR  gate, R16
	MOVD R16, Context_gate(R24)
	MOVD ·stubs+Stubs_enter(SB), R16
	JMP  (R16)

	// Generated code jumps here with R26 zero when it has finished. To make a call, it has a Go func
	// value there, the arguments in place and a resumption address in R9.
gate:
	CBZ  R26, finished
	MOVD R9, RESUME
	MOVD (R26), R16
	CALL (R16)
	MOVD c+0(FP), R24
	MOVD RESUME, R16
	JMP  (R16)

finished:
	MOVD R0, ret+40(FP)
	RET

// func syncInstructions(code []byte)
//
// This is the architecture's sequence: clean the data cache to where the two caches meet, then
// invalidate the instruction cache. Both reach every core. CTR_EL0 has the sizes of their lines.
TEXT ·syncInstructions(SB), NOSPLIT, $0-24
	MOVD code_base+0(FP), R0
	MOVD code_len+8(FP), R1
	ADD  R0, R1
	MRS  CTR_EL0, R2
	MOVD $4, R3

	UBFX $16, R2, $4, R4
	LSL  R4, R3, R4
	NEG  R4, R5
	AND  R0, R5

clean:
	DC  CVAU, R5
	ADD R4, R5
	CMP R1, R5
	BLO clean
	DSB $11 // ISH

	AND $15, R2, R4
	LSL R4, R3, R4
	NEG R4, R5
	AND R0, R5

invalidate:
	WORD $0xD50B7525 // IC IVAU, R5, which Go's assembler lacks
	ADD  R4, R5
	CMP  R1, R5
	BLO  invalidate
	DSB  $11
	ISB  $15
	RET

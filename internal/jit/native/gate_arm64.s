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

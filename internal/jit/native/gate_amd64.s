//go:build linux && gc && !go1.27 && !race && !msan && !asan

#include "textflag.h"
#include "funcdata.h"
#include "go_asm.h"

// The frame is 128 bytes in which a Go callee may spill its register arguments, then the address at
// which generated code resumes.
#define RESUME 128(SP)

// func enter(c *Context, entry uintptr, first unsafe.Pointer, rest *unsafe.Pointer, count int) unsafe.Pointer
TEXT ·enter(SB), 0, $136-48
	NO_LOCAL_POINTERS
	MOVQ c+0(FP), R15
	MOVQ entry+8(FP), R12
	MOVQ first+16(FP), AX
	MOVQ rest+24(FP), R13
	MOVQ count+32(FP), DX
	MOVQ (TLS), R14
	MOVQ ·stubs+Stubs_enter(SB), R11
	CALL R11

	// The gate. Generated code returns here with DX zero when it has finished. It jumps here with a
	// Go func value in DX, the arguments in place and a resumption address in R12 to make a call.
	TESTQ DX, DX
	JZ    finished
	MOVQ  R12, RESUME
	MOVQ  (DX), R12
	CALL  R12
	MOVQ  c+0(FP), R15
	MOVQ  RESUME, R12
	JMP   R12

finished:
	MOVQ AX, ret+40(FP)
	RET

#include "textflag.h"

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

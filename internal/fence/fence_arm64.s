#include "textflag.h"

// func Stores()
TEXT ·Stores(SB), NOSPLIT, $0
	DMB $10 // ISHST
	RET

// func Loads()
TEXT ·Loads(SB), NOSPLIT, $0
	DMB $9 // ISHLD
	RET

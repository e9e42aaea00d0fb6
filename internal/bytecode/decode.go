package bytecode

import "iter"

// Instruction is a decoded instruction, with its prefixes and caches.
type Instruction struct {
	Op     Op
	Arg    int
	Start  int // of the first EXTENDED_ARG prefix, where jumps and handlers land
	Offset int // of the opcode itself: f_lasti
}

// Next is the offset after the instruction's caches. As a fifth field, it would keep Go from holding the others in registers.
func (in Instruction) Next() int { return in.Offset + 2 + 2*in.Op.Caches() }

// Target is the offset that an instruction with a jump refers to.
func (in Instruction) Target() int {
	if in.Op.JumpsBack() {
		return in.Next() - 2*in.Arg
	}
	return in.Next() + 2*in.Arg
}

// Decode reads the instruction that starts at an offset. Past the end of the code it gives Cache.
func Decode(code []byte, start int) Instruction {
	arg, at := 0, start
	for ; at+1 < len(code); at += 2 {
		op := Op(code[at])
		arg = (arg<<8 | int(code[at+1])) & 0x7fff_ffff
		if op != ExtendedArg {
			return Instruction{op, arg, start, at}
		}
	}
	return Instruction{Cache, 0, start, at}
}

// Instructions yields every instruction in order.
func Instructions(code []byte) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for at := 0; at < len(code); {
			in := Decode(code, at)
			if !yield(in) {
				return
			}
			at = in.Next()
		}
	}
}

// Size is the number of bytes that Append writes.
func Size(op Op, arg int) int {
	size := 2 + 2*op.Caches()
	for ; arg > 0xff; arg >>= 8 {
		size += 2
	}
	return size
}

// Append encodes an instruction with its prefixes and caches.
func Append(code []byte, op Op, arg int) []byte {
	if arg > 0xff {
		code = Append(code, ExtendedArg, arg>>8)
	}
	code = append(code, byte(op), byte(arg))
	return append(code, make([]byte, 2*op.Caches())...)
}

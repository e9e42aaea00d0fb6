package flow

import (
	"encoding/binary"
	"slices"
)

// stackPointer is the local that copies Go's stack pointer.
const stackPointer = 1

// shareNilPanics gives a function's checks for nil one call of sigpanic between them. Those calls
// would be a fifth of all code, and differ only in the low bits of the return address that they push.
func (f *function) shareNilPanics(sigpanic int64) {
	const (
		length    = 14 // of: move the stack pointer; push the address; call; reload the stack pointer; drop; unwind
		addressAt = 6
		callAt    = 9
		lowBits   = 1<<16 - 1
	)
	var shared []instruction
	for _, b := range f.blocks {
		var code []instruction
		for _, in := range b.code {
			code = append(code, in)
			start := len(code) - length
			if start < 0 || in.op != opUnwind || !code[start+callAt].is(opCall, sigpanic) || code[start+addressAt].op != opI64Const {
				continue
			}
			call := code[start:]
			address := call[addressAt].n
			if shared == nil {
				sum := []instruction{op(opI64Const, address&^lowBits), op(opLocalGet, blockNumber), op(opI64ExtendU, 0), op(opI64Add, 0)}
				shared = slices.Concat(call[:addressAt], sum, call[addressAt+1:])
			}
			code = append(code[:start], op(opI32Const, address&lowBits), op(opLocalSet, blockNumber), op(opGoto, int64(len(f.blocks))))
		}
		b.code = code
	}
	if shared != nil {
		f.blocks = append(f.blocks, &block{code: shared})
	}
}

// simplify removes the round trips through 64 bits that Go makes for conditions and for addresses on its stack.
func simplify(code []instruction) (result []instruction) {
	endsWith := func(ops ...int) bool {
		return len(result) >= len(ops) && slices.EqualFunc(result[len(result)-len(ops):], ops, func(in instruction, op int) bool { return in.op == op })
	}
	for _, in := range code {
		result = append(result, in)
		switch n := len(result); {
		case endsWith(opI64ExtendU, opI32WrapI64):
			result = result[:n-2]
		case endsWith(opI64ExtendU, opI64Eqz):
			result = append(result[:n-2], op(opI32Eqz, 0))
		case endsWith(opI32Eqz, opI32Eqz, opIf):
			result = append(result[:n-3], in)
		case endsWith(opI64Const, opI32WrapI64):
			result = append(result[:n-2], op(opI32Const, int64(int32(result[n-2].n))))
		case endsWith(opI64ExtendU, opI64Const, opI64Add, opI32WrapI64):
			result = append(result[:n-4], op(opI32Const, int64(int32(result[n-3].n))), op(opI32Add, 0))
		case opFirstLoad <= in.op && in.op <= opLastLoad:
			if endsWith(opLocalGet, opI32Const, opI32Add, in.op) && result[n-4].n == stackPointer && result[n-3].n >= 0 {
				result = append(result[:n-3], in.offsetBy(result[n-3].n))
			}
		}
	}
	return result
}

// offsetBy returns a load of a higher address.
func (in instruction) offsetBy(bytes int64) instruction {
	r := reader(in.rest)
	alignment, offset := r.unsigned(), r.unsigned()
	in.rest = binary.AppendUvarint(binary.AppendUvarint(nil, alignment), offset+uint64(bytes))
	return in
}

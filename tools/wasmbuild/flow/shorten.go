package flow

import (
	"encoding/binary"
	"slices"
)

// Go's stack pointer is a global, of which each function keeps a copy in a local.
const globalStackPointer, stackPointer = 0, 1

// A call that never returns: move the stack pointer; push an address; call; reload the stack pointer; drop; unwind.
const (
	unwindingLength = 14
	addressAt       = 6
	callAt          = 9
	lowBits         = 1<<16 - 1 // of an address, which are a value of blockNumber
)

// shareNilPanics gives a function's checks for nil one call of sigpanic between them. Those calls
// would be a fifth of all code, and differ only in the low bits of the return address that they push.
func (f *function) shareNilPanics(sigpanic int64) {
	shared := map[int64]int64{} // blocks, by the high bits
	for _, b := range f.blocks {
		var code []instruction
		for _, in := range b.code {
			code = append(code, in)
			start := len(code) - unwindingLength
			if start < 0 || in.op != opUnwind || !code[start+callAt].is(opCall, sigpanic) || code[start+addressAt].op != opI64Const {
				continue
			}
			call := code[start:]
			address := call[addressAt].n
			if shared[address&^lowBits] == 0 {
				sum := []instruction{op(opI64Const, address&^lowBits), op(opLocalGet, blockNumber), op(opI64ExtendU, 0), op(opI64Add, 0)}
				shared[address&^lowBits] = f.add(slices.Concat(call[:addressAt], sum, call[addressAt+1:]))
			}
			code = append(code[:start], op(opI32Const, address&lowBits), op(opLocalSet, blockNumber), op(opGoto, shared[address&^lowBits]))
		}
		b.code = code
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

// access returns a load or a store.
func access(code int, offset int64) instruction {
	return instruction{op: code, rest: []byte{0, 0}}.offsetBy(offset)
}

// offsetBy returns a load or a store at a higher address.
func (in instruction) offsetBy(bytes int64) instruction {
	r := reader(in.rest)
	alignment, offset := r.unsigned(), r.unsigned()
	in.rest = binary.AppendUvarint(binary.AppendUvarint(nil, alignment), offset+uint64(bytes))
	return in
}

// unrollSmallMoves copies and clears small structs word by word, since an engine calls out to C for the bulk instructions.
func (f *function) unrollSmallMoves() {
	const word, longest = 8, 128
	const target = blockNumber // which means nothing in the middle of a block
	source := int64(len(f.locals))
	f.locals = append(f.locals, i32)
	for _, b := range f.blocks {
		var code []instruction
		for _, in := range b.code {
			last := len(code) - 1
			if in.op != opPrefix || code[last].op != opI32Const || code[last].n%word != 0 || code[last].n > longest {
				code = append(code, in)
				continue
			}
			var fetch func(offset int64) []instruction
			size := code[last].n
			switch {
			case in.rest[0] == memoryCopy:
				code = append(code[:last], op(opLocalSet, source), op(opLocalSet, target))
				fetch = func(offset int64) []instruction {
					return []instruction{op(opLocalGet, source), access(opI64Load, offset)}
				}
			case in.rest[0] == memoryFill && code[last-1].is(opI32Const, 0):
				code = append(code[:last-1], op(opLocalSet, target))
				fetch = func(int64) []instruction { return []instruction{op(opI64Const, 0)} }
			default:
				code = append(code, in)
				continue
			}
			// All words are read before any is written, as the two places may overlap.
			for offset := int64(0); offset < size; offset += word {
				code = append(append(code, op(opLocalGet, target)), fetch(offset)...)
			}
			for offset := size - word; offset >= 0; offset -= word {
				code = append(code, access(opI64Store, offset))
			}
		}
		b.code = code
	}
}

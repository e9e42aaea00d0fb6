package flow

import (
	"encoding/binary"
	"slices"
	"strings"
)

// An engine has about a megabyte of stack, and Go does not survive its overflow. But all that matters is on
// Go's own stack, and the engine's can be unwound at any function's entry: the runtime's outermost loop
// then calls that function again. So that loop sets a limit, in a new global, and functions unwind below it.

// goStackBetweenUnwindings allows for frames that are many times larger on the engine's stack.
const goStackBetweenUnwindings = 32 << 10

// outermostLoop calls whichever function Go's stack says is next.
const outermostLoop = "wasm_pc_f_loop"

// addLimit returns the section of globals with one more, and its index.
func addLimit(globals reader) ([]byte, int64) {
	const mutable = 1
	count := globals.unsigned()
	section := append(append(binary.AppendUvarint(nil, count+1), globals...), i32, mutable)
	return encode(section, []instruction{op(opI32Const, 0), op(opEnd, 0)}), int64(count)
}

// setLimit rewrites the outermost loop, which has no locals.
func setLimit(body []byte, limit int64) []byte {
	var code []instruction
	for _, in := range decode(body[1:]) {
		switch in.op {
		case opCallIndirect:
			code = append(code, op(opGlobalGet, globalStackPointer), op(opI32Const, goStackBetweenUnwindings), op(opI32Sub, 0), op(opGlobalSet, limit))
		case opReturn: // perhaps to JavaScript that Go has called, whose limit is lost
			code = append(code, op(opI32Const, -1), op(opGlobalSet, limit))
		}
		code = append(code, in)
	}
	return encode([]byte{0}, code)
}

// mayUnwind is false for the runtime, some of which runs where nothing may.
func mayUnwind(name string) bool {
	return !strings.HasPrefix(name, "runtime") && !strings.HasPrefix(name, "internal")
}

// checkLimit adds the check to a function that can already unwind at its entry, to grow Go's stack.
func (f *function) checkLimit(limit int64) {
	entry := f.blocks[0].code
	start := slices.IndexFunc(entry, func(in instruction) bool { return in.op == opUnwind }) + 1 - unwindingLength
	if start < 1 || entry[start-2].op != opI32LeU || entry[start+addressAt].op != opI64Const {
		return
	}
	const addressSize = 8
	f.blocks[0].code = append([]instruction{
		op(opLocalGet, stackPointer), op(opGlobalGet, limit), op(opI32LeU, 0), op(opIf, noResult),
		op(opLocalGet, stackPointer), op(opI32Const, addressSize), op(opI32Sub, 0),
		op(opI64Const, entry[start+addressAt].n&^lowBits), access(opI64Store, 0), op(opUnwind, 0), op(opEnd, 0),
	}, entry...)
}

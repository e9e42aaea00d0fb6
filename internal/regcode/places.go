package regcode

import (
	"slices"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// A Place is a bytecode instruction as register code has it, for a debugger that moves a frame.
type Place struct {
	PC    int32     // the first register instruction from there on
	Stack []Operand // where each entry of the bytecode's stack is
}

// PlacesOf translates valid code again, to find the places at some offsets. An instruction that cannot
// run, or that was merged with the one before it, has nil.
func PlacesOf(code *object.Code, offsets ...int) []*Place {
	places := make([]*Place, len(offsets))
	tr := &translator{}
	tr.visit = func(in bytecode.Instruction) {
		for i, offset := range offsets {
			if in.Start <= offset && offset <= in.Offset {
				places[i] = &Place{int32(len(tr.Instructions)), slices.Clone(tr.stack)}
			}
		}
	}
	tr.run(code)
	return places
}

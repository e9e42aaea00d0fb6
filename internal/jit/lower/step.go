package lower

import (
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// Any instruction can be handed to the VM's own operation. That needs a frame, but only for its operands:
// so the instruction is copied with its registers renumbered from zero, and the words that machine code
// passes are laid out as a frame with just those.

// A loneInstruction is a routine of one instruction.
type loneInstruction struct {
	regcode.Routine
	in     regcode.Instruction
	extras []int32 // the registers of its results after the first
}

const maxStepOperands = 200

func runAlone(c *native.Context, lone *loneInstruction, words []object.Value) (object.Value, error) {
	f := (*object.Frame)(unsafe.Pointer(&words[0]))
	result, err := vm.Evaluate((*object.Thread)(c.Host()), f, &lone.in)
	for i, register := range lone.extras {
		c.Results[i] = Word(*f.Register(int(register)))
	}
	return result, err
}

// ExtraDestinations lists the registers that an instruction writes, other than A.
func ExtraDestinations(r *regcode.Routine, in *regcode.Instruction) []regcode.Operand {
	switch roles := in.Op.Roles(); {
	case roles[2] == regcode.Dest:
		return []regcode.Operand{in.C}
	case roles[3] == regcode.DestList:
		return r.List(in.D)
	}
	return nil
}

// step has the VM run the current instruction, and writes its results.
func (tr *translator) step() {
	in := tr.frame.in
	result, extras := tr.evaluate()
	for i, o := range ExtraDestinations(tr.frame.Routine.Routine, in) {
		if i < len(extras) {
			tr.write(o, extras[i])
		}
	}
	tr.write(in.A, result)
}

// stepValue is step as a path that gives the instruction's result.
func (tr *translator) stepValue() *ssa.Value {
	result, _ := tr.evaluate()
	return result
}

// stepMethod is step as a path that gives a method and its self.
func (tr *translator) stepMethod() (method, self *ssa.Value) {
	method, extras := tr.evaluate()
	return method, extras[0]
}

func (tr *translator) evaluate() (result *ssa.Value, extras []*ssa.Value) {
	fr := tr.frame
	lone := &loneInstruction{in: *fr.in}
	lone.Routine.Routine, lone.Constants, lone.Namespace = fr.Routine.Routine.Routine, fr.Constants, fr.Namespace

	var registers []*ssa.Value
	renumber := func(role regcode.Role, o regcode.Operand) regcode.Operand {
		if o < 0 {
			return o
		}
		if role == regcode.Source || role == regcode.SourceList {
			registers = append(registers, tr.read(o))
		} else {
			lone.extras, registers = append(lone.extras, int32(len(registers))), append(registers, tr.Null())
		}
		return int32(len(registers) - 1)
	}
	roles := lone.in.Op.Roles()
	for i, field := range [...]*int32{&lone.in.B, &lone.in.C, &lone.in.D} {
		switch role := roles[i+1]; role {
		case regcode.Source, regcode.Dest:
			*field = renumber(role, *field)
		case regcode.SourceList, regcode.DestList:
			lone.Lists = []regcode.Operand{fr.Lists[*field]}
			for _, o := range fr.List(*field) {
				lone.Lists = append(lone.Lists, renumber(role, o))
			}
			*field = 0
		}
	}
	lone.Namespace = renumber(regcode.Source, fr.Namespace)
	if len(lone.extras) > len(native.Context{}.Results) || len(registers) > maxStepOperands {
		tr.exit(Left, int(fr.in.PC))
		return tr.none, []*ssa.Value{tr.none}
	}

	words := slices.Repeat([]*ssa.Value{tr.Null()}, object.FrameWords)
	words[frameRoutine.Offset/object.WordSize] = pointerTo(tr, lone)
	if needsFunction(lone.in.Op) {
		words[frameFunction.Offset/object.WordSize] = fr.function
	}
	result = tr.call(runAlone, slices.Concat([]*ssa.Value{tr.context, pointerTo(tr, lone)}, words, registers)...)
	if result.State != nil {
		result.State.Point.(*Point).Reason = Stepping
	}
	for i := range lone.extras {
		extras = append(extras, tr.extraResult(i))
	}
	return result, extras
}

// needsFunction reports whether an operation may look at the frame's function. To pass it would keep an
// inlined closure from being optimised away.
func needsFunction(op regcode.Op) bool {
	return op < regcode.LoadAttr || op == regcode.MakeFunction || op >= regcode.ImportName
}

// extraResult reads what the last call left in the context.
func (tr *translator) extraResult(i int) *ssa.Value {
	return tr.Load(nth(extraResults, i), tr.context, tr.Anchor())
}

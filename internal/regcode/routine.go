// Package regcode verifies bytecode and translates it to the register code that
// the VM runs and the JIT compiles.
//
// A frame's registers are the local variables, the namespace of code that is not
// a function, a scratch register, and temporaries. Each slot of the bytecode's
// stack has a home among the temporaries, but the translator moves a value there
// only when it must: at a jump, or when an exception handler would expect it.
// Loads of locals and constants, and most stores, disappear into operands.
package regcode

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/krait/krait/internal/object"
)

// An Operand is a register or, if negative, the complement of a constant's index.
type Operand = int32

// Constants that every routine has.
const (
	NullOperand Operand = ^0
	NoneOperand Operand = ^1
)

// An Instruction is a register instruction. [Op.Roles] says what its fields hold.
type Instruction struct {
	Op         Op
	Form       uint8 // how the VM runs it
	Sub        uint8
	Misses     uint8 // how often the inline cache has failed
	PC         int32
	A, B, C, D int32
	Cache      unsafe.Pointer // immutable, so that threads can race to replace it
}

// Bits of an Instruction's Form, which have the VM show it first to the JIT or to the thread's hooks.
const (
	Probed = 0x80
	Traced = 0x40
)

// Target returns the index of the instruction that a jump goes to.
func (in *Instruction) Target() int { return int(in.PC + in.D) }

// The outcomes of a comparison of numbers. JumpCompare's A has a bit for each that jumps.
const (
	OutcomeLess = 1 << iota
	OutcomeEqual
	OutcomeGreater
	OutcomeUnordered
)

// A Routine is the translation of a code object.
type Routine struct {
	object.Routine
	// What a call needs lies together.
	Budget       int32 // calls and loop iterations until the JIT is asked
	DirectArgs   int32 // ExactArgs, for a routine that also needs no namespace
	FrameWords   int
	Instructions []Instruction
	Constants    []object.Value
	Lists        []Operand // each list is its length and then its operands
	Handlers     []Handler // in order

	lines *[]int32 // for each unit of bytecode, once tracing has asked

	Locals    int     // the number of local variables
	Namespace Operand // the register for the mapping of a module or class body, or NullOperand
	FirstTemp int
	Resumable bool // a call makes a generator
	Catches   bool // the code can change the exception being handled
	Delegates bool // the code has a yield from or an await

	ExactArgs       int       // the number of arguments that need no binding, or -1
	KnownLiveness   *Liveness // nil until a collection needs it
	Compiled        unsafe.Pointer
	TracesEveryStep bool        // if any instruction has the Traced bit, all do
	Monitoring      *Monitoring // nil until sys.monitoring needs it
}

// MonitoringTools is how many tools sys.monitoring serves.
const MonitoringTools = 6

// Monitoring has, for each tool, the further events that it wants from a routine, and those that it has disabled
// at each unit of bytecode.
type Monitoring struct {
	Events   [MonitoringTools]uint32
	Disabled [MonitoringTools][]uint16
}

// A Handler receives exceptions raised by instructions from Start up to End. The
// index of the instruction, if wanted, and then the exception go to Register on.
type Handler struct {
	Start, End, Target int32
	Register           Operand
	WantsPC            bool
}

// List returns the operands of the list at index i.
func (r *Routine) List(i int32) []Operand { return r.Lists[i+1 : i+1+r.Lists[i]] }

// LineAt is Code.LineAt in constant time.
func (r *Routine) LineAt(offset int) int32 {
	if r.lines == nil {
		r.listLines()
	}
	return (*r.lines)[offset/2]
}

func (r *Routine) listLines() {
	lines := slices.Repeat([]int32{-1}, len(r.Code.Instructions)/2)
	for entry := range r.Code.LineEntries() {
		for unit := entry.Start / 2; unit < min(entry.End/2, len(lines)); unit++ {
			lines[unit] = int32(entry.Line)
		}
	}
	r.lines = &lines
}

// CleansUp reports whether closing a generator of this routine may run any code.
func (r *Routine) CleansUp() bool { return r.Catches || r.Delegates }

// FeedsLoop reports whether the result of an instruction goes to a loop, and nowhere else.
func (r *Routine) FeedsLoop(in *Instruction) bool {
	next := &r.Instructions[in.PC+1]
	return next.Op == GetIter && next.Sub != 0 && next.B == in.A && int(in.A) >= r.FirstTemp
}

// StaysOnLine reports whether all the bytecode from one offset to another, inclusive, is on a line.
func (r *Routine) StaysOnLine(line int32, from, to int) bool {
	for ; from <= to; from += 2 {
		if r.LineAt(from) != line {
			return false
		}
	}
	return true
}

// HandlerAt returns the handler for an instruction, or nil.
func (r *Routine) HandlerAt(pc int32) *Handler {
	low, high := 0, len(r.Handlers)
	for low < high {
		switch middle := (low + high) >> 1; {
		case pc < r.Handlers[middle].Start:
			high = middle
		case pc >= r.Handlers[middle].End:
			low = middle + 1
		default:
			return &r.Handlers[middle]
		}
	}
	return nil
}

// Operands calls read for each register or constant that in reads, and then write for each register that it writes.
func (r *Routine) Operands(in *Instruction, read, write func(Operand)) {
	roles, fields := in.Op.Roles(), [...]int32{in.A, in.B, in.C, in.D}
	visit := func(single, list Role, visit func(Operand)) {
		for i, field := range fields {
			switch roles[i] {
			case single:
				visit(field)
			case list:
				for _, operand := range r.List(field) {
					visit(operand)
				}
			}
		}
	}
	visit(Source, SourceList, read)
	visit(Dest, DestList, write)
}

// Spell gives an instruction's name and its operands, with each constant as describe spells it.
func (r *Routine) Spell(in *Instruction, describe func(object.Value) string) (name, operands string) {
	var sources, dests []string
	r.Operands(in,
		func(o Operand) { sources = append(sources, r.operandName(o, describe)) },
		func(o Operand) { dests = append(dests, r.operandName(o, describe)) })
	name, operands = in.Op.String(), strings.Join(sources, ", ")
	switch in.Op {
	case Compare, JumpCompare:
		operands = strings.Join(sources, [...]string{" < ", " <= ", " == ", " != ", " > ", " >= "}[in.Sub&^Negated])
		if in.Op == JumpCompare && in.Sub&Negated != 0 {
			operands = "not " + operands
		}
	case Is, Contains:
		operands = strings.Join(sources, map[Op][2]string{Is: {" is ", " is not "}, Contains: {" in ", " not in "}}[in.Op][in.Sub&1])
	case JumpIs:
		operands = strings.Join(sources, [...]string{" is not ", " is "}[in.Sub])
	case JumpIf:
		operands = [...]string{"not ", ""}[in.Sub] + operands
	case Convert, SetFunctionPart, LoadBuiltin, LoadSpecial, Intrinsic1, Intrinsic2:
		name += fmt.Sprint(".", in.Sub)
	}
	if len(dests) > 0 {
		operands += " -> " + strings.Join(dests, ", ")
	}
	if in.Op.Jumps() {
		operands += fmt.Sprint(" (to ", in.Target(), ")")
	}
	return name, strings.TrimSpace(operands)
}

// Dump lists the instructions, with each constant as describe spells it.
func (r *Routine) Dump(describe func(object.Value) string) string {
	var out strings.Builder
	for pc := range r.Instructions {
		name, operands := r.Spell(&r.Instructions[pc], describe)
		fmt.Fprintf(&out, "%4d  %s %s\n", pc, name, operands)
	}
	return out.String()
}

func (r *Routine) operandName(o Operand, describe func(object.Value) string) string {
	switch {
	case o == NullOperand:
		return "null"
	case o < 0:
		return describe(r.Constants[^o])
	case int(o) < r.Locals:
		return object.Cast[object.Str](r.Code.LocalNames.At(int(o))).Text()
	case int(o) >= r.FirstTemp:
		return fmt.Sprint("t", int(o)-r.FirstTemp)
	case o == r.Namespace:
		return "namespace"
	}
	return "_"
}

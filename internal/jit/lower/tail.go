package lower

import (
	"slices"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// The pass "tail" turns `return f(...)` within f into a jump. All that is kept of the calls that it does
// away with is their number, which counts against the recursion limit, and what the first began with.
// Should anyone need their frames, those are worked out again from that. So a call is eliminated only if
// its frame's variables, and its way to the call, follow from the parameters by operations on numbers and
// strs. Whatever else the function does on the way is simply left out of the replay.

// A Recursion says how to replay the calls that have been eliminated from a routine.
type Recursion struct {
	routine *profile.Routine
	start   int
	steps   []replayStep // by instruction
	used    bool

	// Inputs counts what is kept of the first call: its parameters, and then the contents of its closure.
	Inputs int
}

type replayStep struct {
	isTailCall bool
	leadsToOne bool
	runs       bool // the instruction is run again, or else only has the assignments
	assigns    []assignment
	call       *Point // of a tail call that has been eliminated, whose assignments are to the next parameters

	// Before the instruction: the registers that a replay has, and then whether it can find its way here.
	replayed []bool
}

// An assignment copies a register, or else what a cell held at first, or else a constant.
type assignment struct {
	to, from regcode.Operand
	cell     int // one more than its place among the inputs
	constant object.Value
}

// planRecursion finds the tail calls of the outermost frame, and gives it the values that stand for eliminated calls.
func (tr *translator) planRecursion(start int) {
	fr := tr.frame
	if fr.Resumable || slices.Contains(fr.registers[fr.firstFree():fr.Locals], tr.Null()) || len(fr.Handlers) > 0 || !tr.does("tail") || slices.ContainsFunc(fr.Instructions, func(in regcode.Instruction) bool {
		return in.Op == regcode.MakeCell || in.Op == regcode.MakeFunction || in.Op == regcode.Loop
	}) {
		return
	}
	r := &Recursion{routine: fr.Routine, start: start, steps: make([]replayStep, len(fr.Instructions)+1)}
	for pc := len(fr.Instructions) - 1; pc >= start; pc-- {
		in, step := &fr.Instructions[pc], &r.steps[pc]
		step.isTailCall = fr.callsItselfLast(in)
		step.leadsToOne = step.isTailCall || fr.hasFeedback(pc) &&
			(!in.Op.EndsFlow() && r.steps[pc+1].leadsToOne || in.Op.Jumps() && r.steps[in.Target()].leadsToOne)
	}
	if r.steps[start].leadsToOne {
		r.steps[start].replayed = slices.Repeat([]bool{true}, fr.Registers+1)
		fr.recursion, fr.atEntry = r, slices.Clone(fr.registers)
		fr.registers = slices.Concat(fr.registers, []*ssa.Value{tr.constant(object.SmallInt(0))}, fr.registers[:fr.Code.ParamCount()])
		for _, cell := range fr.atEntry[fr.firstFree():fr.Locals] {
			fr.registers = append(fr.registers, tr.load(cellContents, cell))
		}
		r.Inputs = len(fr.extras()) - 1
	}
}

func (fr *frame) firstFree() int { return fr.Locals - fr.Code.CountLocals(bytecode.LocalFree) }

func (fr *frame) callsItselfLast(in *regcode.Instruction) bool {
	site := &fr.Sites[in.PC]
	if in.Op != regcode.Call && in.Op != regcode.CallKw || len(site.Operands) == 0 || site.Failures > 0 {
		return false
	}
	next, callee := &fr.Instructions[in.PC+1], site.Operands[0]
	return next.Op == regcode.Return && next.B == in.A && fr.isTemporary(int(in.A)) &&
		len(callee.Targets) == 1 && !callee.ManyTargets && callee.Targets[0].Code == fr.Code && !callee.Targets[0].Bound
}

func (fr *frame) isTailCall(pc int) bool {
	return fr.recursion != nil && fr.recursion.steps[pc].isTailCall
}

// translateRecorded translates an instruction on the way to a tail call, and notes how to replay it.
func (tr *translator) translateRecorded(in *regcode.Instruction) {
	fr := tr.frame
	steps := fr.recursion.steps
	step, before := &steps[in.PC], slices.Clone(fr.registers)
	if step.isTailCall && tr.eliminateCall(in, step) {
		return
	}
	after := slices.Clone(step.replayed)
	decides := in.Op.Jumps() && !in.Op.EndsFlow() && steps[in.PC+1].leadsToOne && steps[in.Target()].leadsToOne
	if step.runs = (decides || !in.Op.Jumps()) && tr.requireReplayable(in, step.replayed); decides && !step.runs {
		after[fr.Registers] = false
	}
	cell := tr.requireFirstContents(in)
	tr.translateOperation(in)
	fr.Operands(in, func(regcode.Operand) {}, func(to regcode.Operand) {
		v := fr.registers[to]
		from := slices.Index(before[:fr.Registers], v)
		switch after[to] = true; {
		case step.runs:
		case v.IsConst():
			step.assigns = append(step.assigns, assignment{to: to, from: regcode.NullOperand, constant: ValueOf(v.Word())})
		case cell > 0:
			step.assigns = append(step.assigns, assignment{to: to, from: regcode.NullOperand, cell: cell})
		case from >= 0 && step.replayed[from]:
			step.assigns = append(step.assigns, assignment{to: to, from: regcode.Operand(from)})
		default:
			after[to] = false
		}
	})
	if in.Op.Jumps() {
		steps[in.Target()].meet(after)
	}
	if !in.Op.EndsFlow() {
		steps[in.PC+1].meet(after)
	}
}

// requireFirstContents guards that a LoadCell gives what it would have in the first call. It returns an assignment's cell, or zero.
func (tr *translator) requireFirstContents(in *regcode.Instruction) int {
	fr := tr.frame
	if in.Op != regcode.LoadCell || int(in.B) < fr.firstFree() || int(in.B) >= fr.Locals || tr.operand(in.B) != fr.atEntry[in.B] || !tr.confident() {
		return 0
	}
	cell := 1 + fr.Code.ParamCount() + int(in.B) - fr.firstFree()
	tr.Guard(ssa.Eq, tr.load(cellContents, fr.atEntry[in.B]), fr.extras()[cell])
	return cell
}

func (s *replayStep) meet(replayed []bool) {
	if s.replayed == nil {
		s.replayed = slices.Clone(replayed)
	}
	for i, has := range replayed {
		s.replayed[i] = s.replayed[i] && has
	}
}

// requireReplayable reports whether an instruction gives the same whenever it is run again, and guards that.
func (tr *translator) requireReplayable(in *regcode.Instruction, replayed []bool) bool {
	var sources []input
	ok := true
	tr.frame.Operands(in, func(o regcode.Operand) {
		sources, ok = append(sources, tr.input(len(sources), o)), ok && (o < 0 || replayed[o])
	}, func(regcode.Operand) {})
	switch op := in.Op; {
	case op == regcode.Move, op == regcode.Is, op == regcode.JumpIs:
		return ok
	case op == regcode.Call && sources[1].Is(0) && slices.Contains([]string{"abs", "len", "min", "max"}, builtinNamed(sources[0].Value)):
		sources = sources[2:]
	case regcode.Add <= op && op <= regcode.GetItem, op == regcode.GetSlice, op == regcode.JumpIf, op == regcode.JumpCompare:
	default:
		return false
	}
	sources = slices.DeleteFunc(sources, func(x input) bool {
		constant, isKnown := known(x.Value)
		return isKnown && (constant.IsNone() || constant.Is(object.SliceType) && in.C < 0)
	})
	if len(sources) > 0 && ok && (in.Op == regcode.GetItem || builtinNamed(tr.operand(in.B)) == "len") &&
		slices.Equal(sources[0].seen.Shapes, []*object.Shape{object.TupleType.Root()}) && tr.confident() {
		tr.requireShape(sources[0].Value, object.TupleType.Root())
		sources = sources[1:]
	}
	const plain = profile.Int | profile.Float | profile.NaN | profile.Bool | profile.Text
	if !ok || slices.ContainsFunc(sources, func(x input) bool { return !tr.kinds(x).Only(plain) }) {
		return false
	}
	for _, x := range sources {
		tr.requirePlain(x)
	}
	return true
}

func (tr *translator) requirePlain(x input) {
	switch kinds := tr.kinds(x); {
	case tr.fixedShape(x.Value) == nil && kinds.Only(profile.SmallInt):
		tr.Op(ssa.UnboxInt, x.Value)
	case tr.fixedShape(x.Value) == nil && kinds.Only(profile.Natural|profile.Word):
		tr.Op(ssa.UnboxUint, x.Value)
	case tr.fixedShape(x.Value) == nil && kinds == profile.Float:
		tr.Op(ssa.UnboxFloat, x.Value)
	default:
		shape, isPlain := tr.shapeOf(x.Value, nil), tr.Int(0)
		for _, typ := range [...]*object.Type{object.IntType, object.FloatType, object.BoolType, object.StrType} {
			isPlain = tr.Op(ssa.Or, isPlain, tr.Compare(ssa.Eq, shape, pointerTo(tr, typ.Root())))
		}
		tr.Guard(ssa.Ne, isPlain, tr.Int(0))
	}
}

// eliminateCall translates a tail call as a jump to the top, if its frame could be replayed.
func (tr *translator) eliminateCall(in *regcode.Instruction, step *replayStep) bool {
	fr := tr.frame
	operands, kw := callOperands(fr.Routine.Routine, in)
	isLost := func(o regcode.Operand) bool { return o >= 0 && !step.replayed[o] }
	if slices.Contains(step.replayed[:fr.Locals], false) || !step.replayed[fr.Registers] || slices.ContainsFunc(operands, isLost) {
		return false
	}
	var args []input
	sources := map[*ssa.Value]regcode.Operand{}
	for i, o := range operands {
		if v := tr.read(o); i == 0 && !v.Is(0) && mayBeNull(v, 3) {
			return false
		} else if i > 0 || !v.Is(0) {
			args, sources[v] = append(args, input{v, unknown}), o
		}
	}
	callee := tr.read(in.B)
	if constant, ok := known(callee); ok && asFunction(constant) == nil {
		return false
	}
	bind := tr.binder(callee, fr.Code, args, kw)
	if bind == nil {
		return false
	}
	tr.Guard(ssa.Eq, callee, fr.function)
	params := bind()
	var assigns []assignment
	for i, v := range params {
		if from, isArgument := sources[v]; v.IsConst() {
			assigns = append(assigns, assignment{to: int32(i), from: regcode.NullOperand, constant: ValueOf(v.Word())})
		} else if isArgument {
			assigns = append(assigns, assignment{to: int32(i), from: from})
		} else {
			return false // a default that may have changed by the time of a replay, or a new tuple or dict
		}
	}
	tr.Guard(ssa.Eq, tr.load(functionCode, fr.function), pointerTo(tr, fr.Code))
	fr.retry = tr.stateAt(Left, int(in.PC))
	headroom := tr.Op(ssa.Sub, tr.load(threadHeadroom, tr.thread), tr.Int(1))
	tr.requireHeadroom(headroom)
	tr.Op(ssa.Poll)
	count := fr.extras()[0]
	fr.extras()[0] = tr.Op(ssa.BoxInt, tr.Op(ssa.Add, tr.Op(ssa.UnboxInt, count), tr.Int(1)))
	tr.Store(threadHeadroom, tr.thread, headroom)
	copy(fr.registers, fr.atEntry)
	copy(fr.registers, params)
	step.assigns = assigns
	step.call, fr.recursion.used = &Point{Routine: fr.Routine, Scope: fr.scope, PC: int(in.PC), Reason: Calling}, true
	tr.goTo(fr.recursion.start)
	return true
}

// endRecursion precedes a return, which is that of all the eliminated calls too.
func (tr *translator) endRecursion() {
	if fr := tr.frame; fr.recursion != nil {
		count := tr.Op(ssa.UnboxInt, fr.extras()[0])
		tr.Store(threadHeadroom, tr.thread, tr.Op(ssa.Add, tr.load(threadHeadroom, tr.thread), count))
	}
}

// Routine is the one whose calls were eliminated.
func (r *Recursion) Routine() *regcode.Routine { return r.routine.Routine }

// Replay brings a frame from its start to its tail call, and returns the point there. It takes the
// frame's parameters from the inputs, and leaves there those of the call.
func (r *Recursion) Replay(t *object.Thread, f *object.Frame, inputs []object.Value) *Point {
	get := func(o regcode.Operand) object.Value {
		if o < 0 {
			return r.routine.Constants[^o]
		}
		return *f.Register(int(o))
	}
	for i, v := range inputs[:r.routine.Code.ParamCount()] {
		*f.Register(i) = v
	}
	for pc := 0; ; pc++ {
		in, step := &r.routine.Instructions[pc], &r.steps[pc]
		values := make([]object.Value, len(step.assigns)) // all are read before any is written
		for i, a := range step.assigns {
			if values[i] = a.constant; a.from >= 0 {
				values[i] = get(a.from)
			} else if a.cell > 0 {
				values[i] = inputs[a.cell-1]
			}
		}
		switch f.PC = in.PC; {
		case step.call != nil:
			copy(inputs, values)
			return step.call
		case in.Op.Jumps():
			if step.runs && jumps(t, in, get(in.B), get(in.C)) || !step.runs && r.steps[in.Target()].leadsToOne {
				pc = in.Target() - 1
			}
		case step.runs, in.Op == regcode.CopyFree:
			result, _ := vm.Evaluate(t, f, in) // it can fail only for lack of memory
			*f.Register(int(in.A)) = result.OrNone()
		}
		for i, a := range step.assigns {
			*f.Register(int(a.to)) = values[i]
		}
	}
}

// jumps decides a jump on plain values, which cannot fail where it once succeeded.
func jumps(t *object.Thread, in *regcode.Instruction, a, b object.Value) bool {
	switch in.Op {
	case regcode.JumpIs:
		return (a == b) == (in.Sub != 0)
	case regcode.JumpIf:
		truth, _ := t.Truth(a)
		return truth == (in.Sub != 0)
	}
	holds, _ := t.CompareBool(object.CompareOp(in.Sub&^regcode.Negated), a, b)
	return holds == (in.Sub&regcode.Negated == 0)
}

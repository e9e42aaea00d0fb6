package lower

import (
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// input reads the current instruction's operand number i, which may be an int not made yet.
func (tr *translator) input(i int, o regcode.Operand) input { return input{tr.operand(o), tr.seen(i)} }

// object is input for a use that needs a real value.
func (tr *translator) object(i int, o regcode.Operand) input { return input{tr.read(o), tr.seen(i)} }

// translateInstruction leaves the builder in the block that goes on to the next instruction, if any.
func (tr *translator) translateInstruction(pc int) {
	fr := tr.frame
	fr.moveTo(pc)
	in := fr.in
	if tr.Fuse != nil && in != fr.fused {
		tr.burnFuse()
	}
	switch {
	case in == fr.fused:
		fr.fused = nil
	case !fr.flow.isInRange(pc):
		tr.exit(Left, pc)
	case !fr.isCovered(pc):
		tr.exit(Unseen, pc)
	case fr.recursion != nil && fr.recursion.steps[pc].leadsToOne:
		tr.translateRecorded(in)
	default:
		tr.whileBorrowing(in, tr.translateOperation)
	}
}

func (tr *translator) translateOperation(in *regcode.Instruction) {
	switch op := in.Op; {
	case regcode.Add <= op && op <= regcode.Xor:
		tr.write(in.A, tr.binary(object.BinaryOp(op-regcode.Add), in.Sub != 0, tr.input(0, in.B), tr.input(1, in.C)))
	case !tr.variable(in) && !tr.control(in) && !tr.attribute(in) && !tr.operator(in) && !tr.container(in) && !tr.callable(in) &&
		!tr.exception(in) && !tr.pattern(in):
		tr.step()
	}
}

func (tr *translator) burnFuse() {
	fr, field, fuse := tr.frame, intField(0, 8, generatorParts), pointerTo(tr, tr.Fuse)
	left := tr.Op(ssa.Sub, tr.load(field, fuse), tr.Int(1))
	tr.Store(field, fuse, left)
	fr.retry = tr.stateAt(Polled, int(fr.in.PC))
	tr.Guard(ssa.Gt, left, tr.Int(0))
	fr.retry = nil
}

func (tr *translator) control(in *regcode.Instruction) bool {
	fr := tr.frame
	switch op := in.Op; op {
	case regcode.Enter:
	case regcode.Loop:
		if fr.flow.nodes[in.Target()].nextTurn == nil {
			fr.retry = tr.stateAt(Polled, int(in.PC))
			tr.Op(ssa.Poll)
		}
		tr.goTo(in.Target())
	case regcode.Jump:
		tr.goTo(in.Target())
	case regcode.JumpIf:
		tr.jumpIf(tr.truth(tr.object(0, in.B)), in.Sub != 0)
	case regcode.JumpIs:
		tr.jumpIf(tr.Compare(ssa.Eq, tr.read(in.B), tr.read(in.C)), in.Sub != 0)
	case regcode.JumpCompare:
		result := tr.compare(object.CompareOp(in.Sub&^regcode.Negated), tr.input(0, in.B), tr.input(1, in.C), true)
		tr.jumpIf(tr.isTrue(result), in.Sub&regcode.Negated == 0)
	case regcode.GetIter, regcode.GetYieldFromIter:
		tr.write(in.A, tr.getIterator(tr.object(0, in.B)))
	case regcode.ForIter:
		tr.forIter(in)
	case regcode.Abandon:
		tr.abandon(tr.object(0, in.B))
	case regcode.GetAwaitable:
		tr.write(in.A, tr.getAwaitable(tr.object(0, in.B)))
	case regcode.Send:
		tr.send(in)
	case regcode.Return, regcode.Finish, regcode.Yield, regcode.MakeGenerator:
		tr.leave(in)
	default:
		return false
	}
	return true
}

// leave translates the instructions by which a frame stops running.
func (tr *translator) leave(in *regcode.Instruction) {
	fr := tr.frame
	switch op := in.Op; {
	case fr.consumer != nil:
		tr.consume(in)
	case op == regcode.Yield:
		tr.yield(in)
	case fr.caller == nil && tr.Mode == Loop:
		tr.exit(Left, int(in.PC)) // the frame may have an object, which needs its last state
	case op == regcode.Finish:
		tr.finishGenerator(in)
	case op == regcode.MakeGenerator:
		tr.returnValue(tr.makeGenerator())
	default:
		tr.endRecursion()
		tr.finishObject()
		tr.returnValue(tr.read(in.B))
	}
}

func (tr *translator) returnValue(v *ssa.Value) {
	if fr := tr.frame; fr.caller != nil {
		tr.arrive(&fr.returns, v)
	} else {
		tr.Op(ssa.Return, v)
	}
}

func (tr *translator) operator(in *regcode.Instruction) bool {
	var result *ssa.Value
	negateIf := func(negated bool, truth *ssa.Value) *ssa.Value {
		if negated {
			truth = tr.Compare(ssa.Eq, truth, tr.Int(0))
		}
		return tr.Op(ssa.BoxBool, truth)
	}
	switch op := in.Op; op {
	case regcode.Negative:
		result = tr.negative(tr.object(0, in.B))
	case regcode.Invert:
		result = tr.invert(tr.object(0, in.B))
	case regcode.Not, regcode.ToBool:
		result = negateIf(op == regcode.Not, tr.truth(tr.object(0, in.B)))
	case regcode.Compare:
		result = tr.compare(object.CompareOp(in.Sub&^regcode.AsBool), tr.input(0, in.B), tr.input(1, in.C), in.Sub&regcode.AsBool != 0)
	case regcode.Is:
		result = negateIf(in.Sub != 0, tr.Compare(ssa.Eq, tr.read(in.B), tr.read(in.C)))
	case regcode.Contains:
		result = negateIf(in.Sub != 0, tr.contains(tr.object(1, in.C), tr.object(0, in.B)))
	case regcode.Length:
		result = tr.length(tr.object(0, in.B))
	case regcode.LoadBuiltin:
		if in.Sub == regcode.BuildClass {
			return false
		}
		constant, err := vm.Evaluate(tr.t, nil, in)
		if err != nil {
			return false
		}
		result = tr.constant(constant)
	case regcode.Format:
		if result = tr.unformatted(in, tr.object(0, in.B)); result == nil {
			return false
		}
	default:
		return false
	}
	tr.write(in.A, result)
	return true
}

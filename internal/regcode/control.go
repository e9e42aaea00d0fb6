package regcode

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

func (tr *translator) control(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.JumpForward, bytecode.JumpBackward, bytecode.JumpBackwardNoInterrupt:
		op := Loop
		// The loop of a `yield from` leaves the frame each time round.
		if in.Op == bytecode.JumpForward || in.Op == bytecode.JumpBackwardNoInterrupt && tr.yielded {
			op = Jump
		}
		tr.branch(op, 0, in, 0)
	case bytecode.PopJumpIfFalse, bytecode.PopJumpIfTrue:
		tr.branch(JumpIf, 1, in, flag(in.Op == bytecode.PopJumpIfTrue))
	case bytecode.PopJumpIfNone, bytecode.PopJumpIfNotNone:
		tr.push(NoneOperand)
		tr.branch(JumpIs, 2, in, flag(in.Op == bytecode.PopJumpIfNone))
	case bytecode.ToBool:
		if jump, ifTrue, fused := tr.takeJump(); fused {
			tr.branch(JumpIf, 1, jump, flag(ifTrue))
		} else {
			tr.plain(plainForm{ToBool, 1, 0}, 0)
		}
	case bytecode.IsOp:
		if jump, ifTrue, fused := tr.takeJump(); fused {
			tr.branch(JumpIs, 2, jump, flag(ifTrue == (in.Arg == 0)))
		} else {
			tr.plain(plainForm{Is, 2, 0}, int(flag(in.Arg != 0)))
		}
	case bytecode.CompareOp:
		tr.compare(in)
	case bytecode.ForIter:
		tr.settle(len(tr.stack))
		unpack := tr.upcoming()
		tr.produce(ForIter, tr.peek(1), 0, int32(in.Target())).Sub = flag(unpack.Op == bytecode.UnpackSequence && unpack.Arg == 2)
	case bytecode.PopTop:
		tr.perform(Abandon, tr.pop(), 0, 0)
	case bytecode.ReturnValue:
		op := Return
		if tr.Resumable {
			op = Finish
		}
		tr.emit(op, 0, tr.pop(), 0, 0)
	default:
		return tr.generator(in)
	}
	return true
}

func flag(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// branch emits a jump that pops its sources and leaves the rest of the stack at home.
func (tr *translator) branch(op Op, sources int, jump bytecode.Instruction, sub uint8) *Instruction {
	tr.settle(len(tr.stack) - sources)
	var operands [2]Operand
	for i := sources - 1; i >= 0; i-- {
		operands[i] = tr.pop()
	}
	in := tr.emit(op, 0, operands[0], operands[1], int32(jump.Target()))
	in.Sub = sub
	return in
}

// takeJump consumes the next instruction if it is a jump on the truth of this one's result.
func (tr *translator) takeJump() (jump bytecode.Instruction, ifTrue, taken bool) {
	jump = tr.upcoming()
	if jump.Op != bytecode.PopJumpIfTrue && jump.Op != bytecode.PopJumpIfFalse {
		return jump, false, false
	}
	tr.next = jump.Next()
	return jump, jump.Op == bytecode.PopJumpIfTrue, true
}

func (tr *translator) compare(in bytecode.Instruction) {
	op := object.CompareOp(checkIndex("comparison", in.Arg>>bytecode.CompareShift, int(object.GreaterEqual)+1))
	jump, ifTrue, fused := tr.takeJump()
	if !fused {
		tr.plain(plainForm{Compare, 2, 0}, int(op)|AsBool*int(flag(in.Arg&bytecode.CompareToBool != 0)))
		return
	}
	outcomes := OutcomeLess*flag(op.Holds(-1)) | OutcomeEqual*flag(op.Holds(0)) | OutcomeGreater*flag(op.Holds(1)) |
		OutcomeUnordered*flag(op == object.NotEqual)
	if !ifTrue {
		outcomes = ^outcomes
	}
	tr.branch(JumpCompare, 2, jump, uint8(op)|Negated*flag(!ifTrue)).A = int32(outcomes)
}

func (tr *translator) generator(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.Resume:
		if in.Arg&bytecode.ResumeWhereMask == bytecode.ResumeAtStart {
			tr.emit(Enter, 0, 0, 0, 1)
		}
	case bytecode.ReturnGenerator:
		if !tr.straight || tr.Resumable {
			reject("a generator must be made once, at the start")
		}
		tr.Resumable = true
		tr.produce(MakeGenerator, 0, 0, 0)
	case bytecode.YieldValue:
		if !tr.Resumable {
			reject("only a generator can yield")
		}
		value, delegate := tr.pop(), NullOperand
		if in.Arg != 0 {
			delegate = tr.peek(1)
		}
		tr.produce(Yield, value, delegate, 0)
	case bytecode.Send:
		tr.Delegates = true
		tr.settle(len(tr.stack))
		value := tr.pop()
		tr.produce(Send, tr.peek(1), value, int32(in.Target()))
		tr.blockStart = len(tr.Instructions) // the target expects the result at home too
	default:
		return false
	}
	return true
}

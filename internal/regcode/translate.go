package regcode

import (
	"slices"
	"sync"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

type translator struct {
	Routine
	code *object.Code

	units       []unit
	pending     []int
	handlers    []bytecode.Handler
	lastHandler int
	usesNames   bool

	stack      []Operand
	uses       []int32
	current    bytecode.Instruction
	yielded    bool              // the only way here is from a yield, just before
	handler    *bytecode.Handler // of the current instruction
	next       int               // the offset to translate next
	blockStart int               // instructions before it may be reached by another path
	scratch    Operand
	straight   bool // no jump, target or handler has been seen

	visit func(bytecode.Instruction) // if not nil, called before each is translated
}

// Most code runs once, so translating it should allocate only the result.
var translators = sync.Pool{New: func() any { return new(translator) }}

// Translate verifies a code object and returns its register code.
func Translate(code *object.Code) (routine *Routine, err error) {
	tr := translators.Get().(*translator)
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case malformed:
			err = object.SystemError.Errorf("invalid bytecode in %s: %s", code.QualName, string(problem))
		default:
			panic(problem)
		}
		tr.reset()
		translators.Put(tr)
	}()
	tr.run(code)

	result := tr.Routine
	result.Instructions, result.Offsets = slices.Clone(tr.Instructions), slices.Clone(tr.Offsets)
	result.Constants, result.Lists, result.Handlers = slices.Clone(tr.Constants), slices.Clone(tr.Lists), slices.Clone(tr.Handlers)
	result.Registers = max(len(tr.uses), tr.FirstTemp)
	return &result, nil
}

func (tr *translator) run(code *object.Code) {
	tr.code, tr.Code, tr.Locals = code, code, code.LocalNames.Len()
	tr.verify()
	tr.layOutRegisters()
	tr.translateAll()
	tr.link()
	if code.Foreign {
		tr.checkNulls()
	}
}

func (tr *translator) reset() {
	clear(tr.Constants)
	kept := Routine{Instructions: tr.Instructions[:0], Constants: tr.Constants[:0], Lists: tr.Lists[:0], Handlers: tr.Handlers[:0]}
	kept.Offsets = tr.Offsets[:0]
	*tr = translator{
		Routine: kept, units: tr.units, pending: tr.pending[:0], handlers: tr.handlers[:0], stack: tr.stack[:0], uses: tr.uses[:0],
	}
}

func (tr *translator) layOutRegisters() {
	tr.Namespace, tr.scratch = NullOperand, Operand(tr.Locals)
	if tr.usesNames || tr.code.Flags&bytecode.FlagOptimized == 0 {
		tr.Namespace = tr.scratch
		tr.scratch++
	}
	tr.KeptRegisters, tr.FirstTemp = int(tr.scratch), int(tr.scratch)+1
	tr.Constants = append(tr.Constants, object.Null, object.None)
}

func (tr *translator) translateAll() {
	tr.straight = true
	for fallsIn := true; tr.next < len(tr.code.Instructions); {
		in := bytecode.Decode(tr.code.Instructions, tr.next)
		u := &tr.units[tr.next/2]
		tr.next = in.Next()
		if u.depth < 0 {
			continue
		}
		if u.isTarget {
			tr.startBlock(in.Start, int(u.depth), fallsIn)
		}
		if u.pc = int32(len(tr.Instructions)); tr.visit != nil {
			tr.visit(in)
		}
		tr.yielded = tr.yielded && !u.isTarget
		tr.current, tr.handler = in, tr.handlerAt(in.Offset)
		tr.straight = tr.straight && !u.isTarget && tr.handler == nil && !in.Op.EndsBlock()
		if !tr.shuffle(in) {
			if tr.handler != nil {
				tr.settle(tr.handler.Depth)
			}
			tr.translate(in)
		}
		tr.yielded, fallsIn = in.Op == bytecode.YieldValue || tr.yielded && in.Op == bytecode.Resume, !in.Op.EndsFlow()
	}
}

func (tr *translator) startBlock(start, depth int, fallsIn bool) {
	if fallsIn {
		tr.settle(depth)
		// A trace function tells the two ways out of a branch apart by where they lead.
		if n := len(tr.Instructions); n > 0 && tr.Instructions[n-1].Op.Jumps() && int(tr.Instructions[n-1].D) == start {
			tr.emit(Move, tr.scratch, NullOperand, 0, 0)
		}
	} else {
		for len(tr.stack) > 0 {
			tr.pop()
		}
		for slot := range depth {
			tr.push(tr.home(slot))
		}
	}
	tr.blockStart = len(tr.Instructions)
}

// emit adds an instruction, whose target is still a bytecode offset.
func (tr *translator) emit(op Op, a, b, c, d int32) *Instruction {
	pc := int32(len(tr.Instructions))
	tr.Instructions = append(tr.Instructions, Instruction{})
	in := &tr.Instructions[pc] // a literal would be built on the stack, and stall as it is copied
	in.Op, in.PC, in.A, in.B, in.C, in.D = op, pc, a, b, c, d
	tr.Offsets = append(tr.Offsets, int32(tr.current.Offset))
	if h := tr.handler; h != nil && op != Move {
		handler := Handler{pc, pc + 1, int32(h.Target), tr.home(h.Depth), h.Lasti}
		if n := len(tr.Handlers); n > 0 && tr.extendsHandler(&tr.Handlers[n-1], handler) {
			tr.Handlers[n-1].End = pc + 1
		} else {
			tr.Handlers = append(tr.Handlers, handler)
		}
	}
	return in
}

func (tr *translator) extendsHandler(last *Handler, next Handler) bool {
	return last.End == next.Start && last.Target == next.Target && last.Register == next.Register && last.WantsPC == next.WantsPC
}

// produce emits an instruction that pushes its result.
func (tr *translator) produce(op Op, b, c, d int32) *Instruction {
	return tr.emit(op, tr.pushResult(), b, c, d)
}

// perform emits an instruction that has no result.
func (tr *translator) perform(op Op, b, c, d int32) *Instruction {
	return tr.emit(op, tr.scratch, b, c, d)
}

func (tr *translator) link() {
	for pc := range tr.Instructions {
		if in := &tr.Instructions[pc]; in.Op.Jumps() {
			in.D = tr.units[in.D/2].pc - in.PC
		}
	}
	for i := range tr.Handlers {
		h := &tr.Handlers[i]
		h.Target = tr.units[h.Target/2].pc
	}
}

func (tr *translator) local(index int) Operand { return Operand(checkIndex("local", index, tr.Locals)) }

func (tr *translator) name() Operand {
	names := tr.code.Names
	return tr.constant(names.At(checkIndex("name", tr.current.Op.NameIndex(tr.current.Arg), names.Len())))
}

// upcoming returns the next instruction, unless another path reaches it too.
func (tr *translator) upcoming() bytecode.Instruction {
	if tr.units[tr.next/2].isTarget {
		return bytecode.Instruction{}
	}
	return bytecode.Decode(tr.code.Instructions, tr.next)
}

// shuffle translates the instructions that cannot raise, most of which only rearrange the stack.
func (tr *translator) shuffle(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.Nop, bytecode.NotTaken:
	case bytecode.PopTop:
		if slot := tr.peek(1) - tr.home(0); slot >= 0 && tr.units[in.Start/2].loops>>slot&1 != 0 {
			return false
		}
		tr.pop()
	case bytecode.PopIter, bytecode.EndFor:
		tr.pop()
	case bytecode.PushNull:
		tr.push(NullOperand)
	case bytecode.LoadConst:
		tr.push(tr.constant(tr.code.Consts.At(checkIndex("constant", in.Arg, tr.code.Consts.Len()))))
	case bytecode.LoadSmallInt:
		tr.push(tr.constant(object.SmallInt(in.Arg)))
	case bytecode.LoadFast, bytecode.LoadFastBorrow:
		tr.push(tr.local(in.Arg))
	case bytecode.LoadFastLoadFast, bytecode.LoadFastBorrowLoadFastBorrow:
		tr.push(tr.local(in.Arg >> 4))
		tr.push(tr.local(in.Arg & 15))
	case bytecode.LoadFastAndClear:
		tr.push(tr.local(in.Arg))
		tr.push(NullOperand)
		tr.storeLocal(tr.local(in.Arg))
	case bytecode.StoreFast:
		tr.storeLocal(tr.local(in.Arg))
	case bytecode.StoreFastLoadFast:
		tr.storeLocal(tr.local(in.Arg >> 4))
		tr.push(tr.local(in.Arg & 15))
	case bytecode.StoreFastStoreFast:
		tr.storeLocal(tr.local(in.Arg >> 4))
		tr.storeLocal(tr.local(in.Arg & 15))
	case bytecode.Copy:
		tr.push(tr.peek(in.Arg))
	case bytecode.Swap:
		top, other := tr.peek(1), tr.peek(in.Arg)
		tr.stack[len(tr.stack)-1], tr.stack[len(tr.stack)-in.Arg] = other, top
	case bytecode.EndSend:
		result := tr.pop()
		tr.pop()
		tr.push(result)
	default:
		return false
	}
	return true
}

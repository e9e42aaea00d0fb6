package bytecode

// Op is an opcode. Those above 255 are pseudo-instructions.
type Op uint16

// NumOps is one more than the greatest opcode.
const NumOps = 267

type opTraits uint16

const (
	hasArg opTraits = 1 << iota
	hasConst
	hasName
	hasJump
	hasFree
	hasLocal
	hasHandler
	jumpsBack
	endsFlow
	variadic // the stack use depends on the argument
)

type opInfo struct {
	name                 string
	caches, pops, pushes uint8
	traits               opTraits
}

func (op Op) is(t opTraits) bool { return op < NumOps && opTable[op].traits&t != 0 }

// Valid reports whether op is an opcode.
func (op Op) Valid() bool { return op < NumOps && opTable[op].name != "" }

// String is the name that dis shows.
func (op Op) String() string {
	if !op.Valid() {
		return "<invalid>"
	}
	return opTable[op].name
}

// Caches is the number of cache units that follow the instruction.
func (op Op) Caches() int { return int(opTable[op].caches) }

// HasArg reports whether the instruction uses its argument.
func (op Op) HasArg() bool { return op.is(hasArg) }

// HasConst reports whether the argument indexes the constants.
func (op Op) HasConst() bool { return op.is(hasConst) }

// HasName reports whether the argument indexes the names; see NameIndex.
func (op Op) HasName() bool { return op.is(hasName) }

// HasLocal reports whether the argument indexes the locals. The superinstructions pack two
// indices in four bits each.
func (op Op) HasLocal() bool { return op.is(hasLocal) }

// HasFree reports whether the argument indexes a cell among the locals. As in CPython, LoadDeref
// answers to HasLocal instead.
func (op Op) HasFree() bool { return op.is(hasFree) }

// HasJump reports whether the argument is a distance in code. EndAsyncFor has one, which names
// its Send for monitoring, but it never jumps.
func (op Op) HasJump() bool { return op.is(hasJump) }

// Jumps reports whether the instruction can transfer control to its target.
func (op Op) Jumps() bool { return op.is(hasJump) && op != EndAsyncFor }

// JumpsBack reports whether the distance is counted backwards.
func (op Op) JumpsBack() bool { return op.is(jumpsBack) }

// HasHandler reports whether op is a pseudo-instruction that opens a protected range.
func (op Op) HasHandler() bool { return op.is(hasHandler) }

// EndsFlow reports whether control never reaches the next instruction.
func (op Op) EndsFlow() bool { return op.is(endsFlow) }

// EndsBlock reports whether control can go anywhere but to the next instruction or a handler.
func (op Op) EndsBlock() bool { return op.is(endsFlow|hasJump) && op != EndAsyncFor }

// NameIndex removes the flag bits from the argument of an instruction that has a name.
func (op Op) NameIndex(arg int) int {
	switch op {
	case LoadAttr, LoadGlobal:
		return arg >> 1
	case LoadSuperAttr:
		return arg >> 2
	}
	return arg
}

// StackUse is how many values the instruction needs on the stack, and how many it leaves in their
// place. A value that it only reads counts on both sides. The figures hold whether or not a jump
// is taken: an exhausted ForIter lands on EndFor and PopIter with a placeholder above the iterator.
func (op Op) StackUse(arg int) (pops, pushes int) {
	info := &opTable[op]
	if info.traits&variadic == 0 {
		return int(info.pops), int(info.pushes)
	}
	switch op {
	case BuildInterpolation:
		return 2 + arg&1, 1
	case BuildMap:
		return 2 * arg, 1
	case Call:
		return 2 + arg, 1
	case CallKW:
		return 3 + arg, 1
	case Copy:
		return arg, arg + 1
	case DictMerge:
		return arg + 4, arg + 3
	case DictUpdate, ListAppend, ListExtend, SetAdd, SetUpdate, Reraise:
		return arg + 1, arg
	case MapAdd:
		return arg + 2, arg
	case LoadAttr:
		return 1, 1 + arg&1
	case LoadGlobal:
		return 0, 1 + arg&1
	case LoadSuperAttr:
		return 3, 1 + arg&1
	case RaiseVarargs:
		return arg, 0
	case Swap:
		return arg, arg
	case UnpackEx:
		return 1, arg&0xff + 1 + arg>>8
	case UnpackSequence:
		return 1, arg
	default: // BuildList, BuildSet, BuildSlice, BuildString, BuildTuple
		return arg, 1
	}
}

// StackEffect is the change in stack depth, on the path that takes the jump or the one that does not.
func (op Op) StackEffect(arg int, jump bool) int {
	if !jump && op.HasHandler() {
		return 0
	}
	pops, pushes := op.StackUse(arg)
	return pushes - pops
}

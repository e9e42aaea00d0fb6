// Package lower translates register code to SSA, speculating on what the profile has seen.
//
// Only fast paths are written here. Everything else is a call to the same Go functions that the
// interpreter uses. An instruction's guards all come before its first effect, so a failed guard can have
// the interpreter run the instruction from its start. Instructions that have never run become exits, and
// so does the failure of a call where none has failed before.
//
// Translation reads the program's objects, so it runs on an attached thread.
package lower

import (
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/fence"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// MaxParameters is the most that a function can have and be called directly.
const MaxParameters = native.MaxArgs - 1

// Mode is a way into a routine.
type Mode uint8

// The modes.
const (
	// Call takes the function and its parameters, and returns its result.
	Call Mode = iota
	// Loop takes a running frame at the top of a loop. Unless it exits, it stores the frame at a Yield
	// and returns Interpret.
	Loop
	// Resume takes the frame of a generator that no other thread can resume, and the value sent to it. It
	// returns what is yielded, or Finished.
	Resume
)

// Markers that code returns in place of a value.
var (
	Interpret = object.NewCell(object.Null).Value() // the interpreter should go on with the frame
	Finished  = object.NewCell(object.Null).Value() // a generator has returned the context's first extra result
)

// Request says what to translate.
type Request struct {
	Routine *profile.Routine
	// Function is one that has the routine. The code will serve all that have the same globals.
	Function *object.Function

	Mode Mode
	// PC is the top of a Loop, or the instruction at which a generator to Resume is suspended.
	PC int
	// InGlobals says that the namespace of code that is not a function is its globals.
	InGlobals bool

	// Profile returns the feedback for a code object, or nil if that has never been called.
	Profile func(*object.Code) *profile.Routine
	// Watcher is told when something that the code takes for constant changes.
	Watcher object.Watcher
	// Without names passes to leave out. Some are part of translation.
	Without []string
	// Eager says that the feedback is from too few runs to tell what is rare.
	Eager bool
	// Wary says that the program is a large one, whose feedback is a poor guide and whose time is spread thinly.
	Wary bool
	// Fuse, if not nil, is counted down before each instruction, and the code exits when it reaches zero.
	Fuse *int

	peeled bool // the first turn of the Loop is written out
	// Shown, if not nil, asks for each value's line, and receives the objects that become constants.
	Shown *[]object.Value
}

// Result is a translation.
type Result struct {
	*ssa.Func
	Routines []*profile.Routine // those whose instructions it holds
	// IsSlight says that the code does too little to repay a call from the interpreter.
	IsSlight bool
}

type translator struct {
	*ssa.Builder
	Request
	t        *object.Thread
	routines []*profile.Routine

	thread, context *ssa.Value
	none            *ssa.Value

	frame *frame
	miss  *join // where a requirement that is not met leads; nil for an exit
	hints *hint

	wides         map[*ssa.Value]*wideInt
	windows       map[*ssa.Value]window
	borrowed      map[*ssa.Value]window // the slices that loops go over
	records       map[*ssa.Value]record
	displays      map[*ssa.Value]display
	chars         map[*ssa.Value]*ssa.Value    // the code of each str known to be one ASCII character
	codes         map[*ssa.Value]*ssa.Value    // the same for any other character
	certainShapes map[*ssa.Value]*object.Shape // of the results of calls
	madeFunctions map[*ssa.Value]profile.Target
	watched       map[*object.Binding]bool
	exceptions    map[*ssa.Value]bool
	unseen        map[*ssa.Value]unseenCatch
	savedHandled  map[*ssa.Value]outerHandler // by the result of a PushHandled

	depthChecks []*ssa.Value // guards that wait to know how deep the inlining goes

	loopHeaders []*ssa.Block
	collected   *ssa.Value // the last list that stood in for a generator
	lastSplit   splitCall

	inlined      int // instructions so far
	deepest      int // frames
	calls        bool
	cannotBorrow bool
}

// A frame is a Python call under translation.
type frame struct {
	*profile.Routine
	caller      *frame
	callerState *ssa.State
	depth       int

	function *ssa.Value
	target   profile.Target
	scope    *object.Scope
	memory   *ssa.Value   // the object.Frame that already exists for it, or null
	stored   []*ssa.Value // what that frame's registers hold

	// The routine's registers are followed by the hidden ones, and then by those of a consumer or a recursion.
	registers []*ssa.Value
	in        *regcode.Instruction
	site      *profile.Site
	retry     *ssa.State // for the current instruction, once it is needed
	finish    finisher

	intercepted    *join // takes the exceptions of a __next__ that the current instruction is calling
	exitsOnFailure bool  // see exitingOnFailure

	flow     *flow
	returns  join
	consumer *Consumer            // takes what an inlined generator yields
	fused    *regcode.Instruction // has been translated along with the one before

	recursion *Recursion
	atEntry   []*ssa.Value // the registers as a recursion begins
}

// object is the frame's object, once an exception has needed one and unless the frame is in memory.
func (fr *frame) object() **ssa.Value { return &fr.registers[fr.Registers+ObjectRegister] }

// handled is the exception of a handler that the frame entered in this code, or null.
func (fr *frame) handled() **ssa.Value { return &fr.registers[fr.Registers+HandledRegister] }

func (fr *frame) extras() []*ssa.Value { return fr.registers[fr.Registers+HiddenRegisters:] }

func (tr *translator) does(pass string) bool { return !slices.Contains(tr.Without, pass) }

// Translate makes the SSA for a request.
func Translate(t *object.Thread, request Request) Result {
	f := ssa.NewFunc(request.Routine.Code.QualName.Text(), Runtime())
	tr := &translator{
		Builder: ssa.NewBuilder(f), Request: request, t: t, deepest: 1,
		thread: f.NewValue(ssa.Host, ssa.Int), context: f.NewValue(ssa.Context, ssa.Int),
		wides: map[*ssa.Value]*wideInt{}, chars: map[*ssa.Value]*ssa.Value{}, codes: map[*ssa.Value]*ssa.Value{},
		watched: map[*object.Binding]bool{}, borrowed: map[*ssa.Value]window{},
		windows: map[*ssa.Value]window{}, records: map[*ssa.Value]record{}, displays: map[*ssa.Value]display{},
		certainShapes: map[*ssa.Value]*object.Shape{}, madeFunctions: map[*ssa.Value]profile.Target{},
		exceptions: map[*ssa.Value]bool{}, unseen: map[*ssa.Value]unseenCatch{}, savedHandled: map[*ssa.Value]outerHandler{},
	}
	tr.none, tr.StateHere = tr.constant(object.None), tr.retryState
	if request.Shown != nil {
		tr.LineHere = tr.line
	}
	f.Shared = fence.Needed && !tr.unshared()
	target, _ := profile.TargetOf(request.Function.Value())
	target.Value = object.Null
	fr := tr.pushFrame(request.Routine, target)
	start, end := request.PC, 0
	switch request.Mode {
	case Call:
		tr.takeParameters(fr)
		start = tr.translatePrelude(nil)
		tr.planRecursion(start)
	case Loop:
		tr.takeFrame(fr, tr.Param(0), start)
		end = LoopEnd(fr.Routine.Routine, start)
	case Resume:
		start++
		tr.takeGenerator(fr, tr.Param(0), tr.Param(1))
	}

	fr.moveTo(start)
	fr.retry = tr.stateAt(Declined, start)
	tr.Op(ssa.CheckStack)
	globals := tr.constant(target.Globals.Value())
	tr.Guard(ssa.Eq, tr.load(functionGlobals, fr.function), globals)
	tr.Guard(ssa.Eq, tr.load(functionBuiltins, fr.function), tr.constant(target.Builtins))
	if request.InGlobals {
		tr.Guard(ssa.Eq, fr.registers[fr.Namespace], globals)
		fr.registers[fr.Namespace] = globals
	}
	tr.requireHeadroom(tr.load(threadHeadroom, tr.thread))
	fr.retry = tr.stateAt(Polled, start)
	poll := tr.Op(ssa.Poll)

	if request.peeled {
		tr.translateFirstTurn(start, end)
	}
	tr.translateFrame(start, end)
	if request.Mode == Loop && !request.peeled && tr.does("peel") && tr.carriesNewObject(start) {
		request.peeled = true
		return Translate(t, request)
	}
	for pass, hasFailed := range map[string]bool{"tail": fr.recursion != nil && !fr.recursion.used, "borrow": tr.cannotBorrow} {
		if hasFailed {
			request.Without = append(slices.Clip(request.Without), pass)
			return Translate(t, request)
		}
	}
	for _, check := range tr.depthChecks {
		check.Args[1] = tr.Int(int64(tr.deepest))
	}
	if entry := f.Blocks[0]; !tr.calls || request.Mode != Call {
		// Only recursion can run long without passing the poll of a loop.
		entry.Values = slices.DeleteFunc(entry.Values, func(v *ssa.Value) bool { return v == poll })
	}
	const slight = 24 // instructions
	return Result{f, tr.routines, len(tr.loopHeaders) == 0 && sizeOf(request.Routine)+tr.inlined < slight}
}

// requireHeadroom checks that the recursion limit allows the outermost call and all that are inlined in it.
func (tr *translator) requireHeadroom(headroom *ssa.Value) {
	tr.depthChecks = append(tr.depthChecks, tr.Guard(ssa.Ge, headroom, tr.Int(1)))
}

// LoopEnd is the index after the last instruction that jumps back to a loop's top.
func LoopEnd(r *regcode.Routine, top int) (end int) {
	for pc := top; pc < len(r.Instructions); pc++ {
		// An except clause lies at the end of the routine, and jumps back with a Loop too.
		if end != 0 && r.Instructions[pc].Op == regcode.PushHandled {
			break
		}
		if in := &r.Instructions[pc]; in.Op == regcode.Loop && in.Target() == top {
			end = pc + 1
		}
	}
	return end
}

func (tr *translator) pushFrame(routine *profile.Routine, target profile.Target) *frame {
	fr := &frame{Routine: routine, caller: tr.frame, depth: 1, target: target, memory: tr.Null()}
	fr.scope = &object.Scope{Code: routine.Code, Globals: target.Globals, Builtins: target.Builtins}
	if fr.caller != nil {
		fr.depth += fr.caller.depth
	}
	fr.registers = slices.Repeat([]*ssa.Value{tr.Null()}, routine.Registers+HiddenRegisters)
	tr.frame, tr.deepest = fr, max(tr.deepest, fr.depth)
	if !slices.Contains(tr.routines, routine) {
		tr.routines = append(tr.routines, routine)
	}
	return fr
}

func (tr *translator) takeParameters(fr *frame) {
	fr.function = tr.Param(0)
	for i := range fr.Code.ParamCount() {
		fr.registers[i] = tr.Param(1 + i)
	}
}

// translatePrelude translates the instructions that set up cells, and returns the index of the next.
// Their guards exit with retry, if that is not nil.
func (tr *translator) translatePrelude(retry *ssa.State) (pc int) {
	for ; ; pc++ {
		switch tr.frame.Instructions[pc].Op {
		case regcode.Enter:
			return pc + 1
		case regcode.MakeCell, regcode.CopyFree:
			tr.frame.moveTo(pc)
			tr.frame.retry = retry
			tr.variable(tr.frame.in)
		default:
			return pc
		}
	}
}

func (tr *translator) takeFrame(fr *frame, memory *ssa.Value, pc int) {
	fr.memory, fr.function = memory, tr.load(frameFunction, memory)
	live := fr.Liveness().Before(pc)
	fr.stored = make([]*ssa.Value, fr.Registers)
	for i := range fr.stored {
		if !fr.isTemporary(i) || live.Has(int32(i)) {
			fr.stored[i] = tr.load(frameRegister(i), memory)
			fr.registers[i] = fr.stored[i]
		}
	}
}

func (fr *frame) isTemporary(register int) bool {
	return fr.Locals <= register && register < fr.Registers && register != int(fr.Namespace)
}

func (fr *frame) moveTo(pc int) { fr.in, fr.site, fr.retry = &fr.Instructions[pc], &fr.Sites[pc], nil }

// liveRegisters is a copy of the registers without the temporaries that are dead at an instruction.
// Local variables stay, because a program can see them through the frame.
func (tr *translator) liveRegisters(into []*ssa.Value, pc int) []*ssa.Value {
	fr := tr.frame
	live := fr.Liveness().Before(pc)
	for i, v := range fr.registers {
		if fr.isTemporary(i) && !live.Has(int32(i)) {
			v = tr.Null()
		}
		into = append(into, v)
	}
	return into
}

// operand is a register or constant as it stands, which may be an int that has not been made yet.
func (tr *translator) operand(o regcode.Operand) *ssa.Value {
	if o < 0 {
		return tr.constant(tr.frame.Constants[^o])
	}
	return tr.frame.registers[o]
}

func (tr *translator) read(o regcode.Operand) *ssa.Value { return tr.made(tr.operand(o)) }

func (tr *translator) readList(index int32) []*ssa.Value {
	operands := tr.frame.List(index)
	values := make([]*ssa.Value, len(operands))
	for i, o := range operands {
		values[i] = tr.read(o)
	}
	return values
}

func (tr *translator) write(o regcode.Operand, v *ssa.Value) { tr.frame.registers[o] = v }

func (tr *translator) name(o regcode.Operand) *object.Str {
	return object.Cast[object.Str](tr.frame.Constants[^o])
}

// seen is the feedback for the current instruction's operand i.
func (tr *translator) seen(i int) *profile.Operand {
	if operands := tr.frame.site.Operands; i < len(operands) {
		return &operands[i]
	}
	return &profile.Operand{}
}

func (tr *translator) constant(v object.Value) *ssa.Value {
	if tr.Shown != nil && v.IsPointer() && !v.IsNull() {
		*tr.Shown = append(*tr.Shown, v)
	}
	return tr.Pointer(Word(v))
}

// line is that of the innermost instruction under translation that is in the routine's own file.
func (tr *translator) line() int32 {
	for fr := tr.frame; fr != nil; fr = fr.caller {
		if fr.in != nil && fr.Code.Filename == tr.Routine.Code.Filename {
			return max(0, fr.LineAt(int(fr.Offsets[fr.in.PC])))
		}
	}
	return 0
}

func pointerTo[T any](tr *translator, p *T) *ssa.Value { return tr.Pointer(unsafe.Pointer(p)) }

// known returns the Python value that v always is, if there is one.
func known(v *ssa.Value) (object.Value, bool) {
	if !v.IsConst() || v.Type != ssa.Tagged || v.Aux == 0 {
		return object.Null, false
	}
	return ValueOf(v.Word()), true
}

// Word is a Python value as machine code holds it.
func Word(v object.Value) unsafe.Pointer { return unsafe.Pointer(object.Cast[byte](v)) }

// ValueOf undoes Word.
func ValueOf(p unsafe.Pointer) object.Value { return *(*object.Value)(unsafe.Pointer(&p)) }

// watch returns a binding's value, which the code may take for constant.
func (tr *translator) watch(b *object.Binding) object.Value {
	value := b.Current
	if !tr.watched[b] {
		tr.watched[b] = true
		if !b.Watch(tr.Watcher, value) {
			tr.Watcher.Invalidate(tr.t)
		}
	}
	return value
}

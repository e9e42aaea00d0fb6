package object

import (
	"unsafe"

	"github.com/krait/krait/internal/heap"
)

// A Frame is one Python call, followed in memory by its registers: the local
// variables in the order of Code.LocalNames, then the VM's temporaries. It lies
// on the thread's Stack, or on the heap if it is a generator's or has finished.
type Frame struct {
	Back     *Frame // the caller, while the frame runs
	Function *Function
	Routine  *Routine
	PC       int32        // the index of the current register instruction
	Exit     uint32       // where the VM takes the result; its top bits keep the word from looking like an address
	Object   *FrameObject // nil until someone needs it
}

// FrameWords is the size of a Frame without its registers.
const FrameWords = int(unsafe.Sizeof(Frame{}) / WordSize)

// Register returns the address of register i.
func (f *Frame) Register(i int) *Value { return wordAt(unsafe.Pointer(f), FrameWords+i) }

// Code returns the code that the frame runs.
func (f *Frame) Code() *Code { return f.Routine.Code }

// Globals returns the frame's global namespace.
func (f *Frame) Globals() *Dict { return f.Function.Globals }

// Offset returns the offset of the current bytecode instruction.
func (f *Frame) Offset() int {
	if o := f.Object; o != nil && o.Position != nil && o.Position.Event >= 0 {
		return int(o.Position.Event)
	}
	return int(f.Routine.Offsets[f.PC])
}

// Line returns the current line number, or -1 if the instruction has none.
func (f *Frame) Line() int { return f.Code().LineAt(f.Offset()) }

// A FrameObject is a frame as Python sees it. When the call ends, the VM gives
// it a copy of the frame.
type FrameObject struct {
	Object
	Frame  *Frame
	Back   *FrameObject // the caller, once the call has ended
	Locals Value        // the namespace of a module or class body, or a function's extra locals
	Trace  Value        // f_trace
	Thread *Thread      // the thread whose stack holds the frame, if any

	Position *TracePosition // nil unless the frame has been traced

	Finished, SkipLines, TraceOpcodes bool
}

// A TracePosition is how far the events of a traced frame have been reported.
type TracePosition struct {
	PC, Line int32
	Restart  int32 // the offset of the handler or jump target that the frame is entering, or -1

	// While an event is reported: its kind, which is otherwise 0; its offset, or else -1; and where a jump would leave from.
	Reporting     uint32
	Event, Origin int32

	Callee, Argument Value      // of the call under way, unless that is of a Python function
	Stop             *Exception // what has ended the iterator that the frame is advancing

	Suspended, Jumped bool
}

// FrameObject returns the object for a frame that is running on t or belongs to a generator.
func (t *Thread) FrameObject(f *Frame) *FrameObject {
	if f.Object == nil {
		o := t.NewFrameObject(f.Routine)
		o.Frame = f
		t.Fence()
		f.Object = o
	}
	return f.Object
}

// NewFrameObject makes an object for a call of a routine on t. The caller gives it a Frame.
func (t *Thread) NewFrameObject(r *Routine) *FrameObject {
	o := (*FrameObject)(AllocWords(int(unsafe.Sizeof(FrameObject{})/WordSize) + FrameWords + r.KeptRegisters))
	o.shape, o.Thread = &FrameType.root, t
	return o
}

// Room returns the space that follows the object, for its copy of the frame.
func (o *FrameObject) Room() *Frame {
	return (*Frame)(unsafe.Add(unsafe.Pointer(o), unsafe.Sizeof(*o)))
}

// A Traceback is one frame on an exception's path.
type Traceback struct {
	Object
	Next   *Traceback // towards where the exception was raised
	Frame  *FrameObject
	Offset int32
	line   int32 // -1 until it is needed
}

// NewTraceback returns a traceback entry. A line of -1 is worked out from the offset.
func NewTraceback(next *Traceback, frame *FrameObject, offset, line int) *Traceback {
	return heap.Copy(Traceback{Object{&TracebackType.root}, next, frame, int32(offset), int32(line)})
}

// Line returns the line number, or -1 if there is none.
func (tb *Traceback) Line() int {
	if tb.line == -1 {
		return tb.Frame.Frame.Code().LineAt(int(tb.Offset))
	}
	return int(tb.line)
}

// A Generator is a generator, a coroutine or an asynchronous generator.
type Generator struct {
	Object
	State          uint32
	Owner          uint32 // not zero while only a for loop knows the generator
	Handling       HandlerState
	Name, QualName *Str
	Async          *AsyncState // nil until it is needed
}

// Frame returns the frame that follows the generator in memory, or nil once it
// has finished. A field would be a cycle, and Go finalises no object in one.
func (g *Generator) Frame() *Frame {
	if g.State == GeneratorFinished {
		return nil
	}
	return (*Frame)(unsafe.Add(unsafe.Pointer(g), unsafe.Sizeof(*g)))
}

// AsyncState is what only asynchronous generators and coroutines need.
type AsyncState struct {
	Finalizer       Value // from sys.set_asyncgen_hooks
	Origin          Value // cr_origin
	Closed, Running bool
}

// The states of a generator. A thread claims one by making it GeneratorRunning.
const (
	GeneratorCreated uint32 = iota
	GeneratorSuspended
	GeneratorRunning
	GeneratorFinished
)

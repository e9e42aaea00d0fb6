package jit

import (
	"math"
	"unsafe"

	"github.com/krait/krait/internal/jit/lower"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/regalloc"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// A call is a Python call that has been taken from machine code.
type call struct {
	frame    *object.Frame
	point    *lower.Point
	extras   []object.Value // the totals of the point's Consumer, and then what its Finish takes
	isOnHeap bool           // the frame has to move to the stack before it runs

	handled    *object.Exception // by a handler that it entered in machine code
	eliminated *eliminated       // the tail calls that led to it, if any
}

// A rebuilder reads the values of a state out of a frame of machine code.
type rebuilder struct {
	*machine
	snapshot *regalloc.Snapshot
	frame    native.Frame
	made     []madeObject
}

type madeObject struct {
	id     int64
	object object.Value
}

// rebuild appends the calls that a frame of machine code is running, outermost first. Each has its
// caller for Back, except for the first. The machine's frame is of no more use afterwards.
func (m *machine) rebuild(site *native.Site, frame native.Frame, a *activation, onStack bool, calls []call) []call {
	r := rebuilder{machine: m, snapshot: snapshotOf(site), frame: frame}
	var existing *object.Frame
	if a.hasFrame && frame.IsOutermost(site) {
		existing = a.base
	}
	calls = r.calls(r.snapshot.State, existing, onStack, calls)
	takesSlice := false
	if waiting := r.snapshot.Call; waiting != nil && waiting.Op == ssa.CallGo {
		takesSlice = waiting.Ref.(*ssa.Callee).TakesSlice
	}
	frame.Release(site, takesSlice && !onStack)
	return calls
}

func (r *rebuilder) calls(state *ssa.State, existing *object.Frame, onStack bool, calls []call) []call {
	if state.Parent != nil {
		calls, existing = r.calls(state.Parent, existing, onStack, calls), nil
	}
	c := call{point: state.Point.(*lower.Point)}
	routine := c.point.Routine.Routine
	function := func() *object.Function {
		return object.Cast[object.Function](r.value(state.Values[lower.FunctionValue]))
	}
	values := state.Values[lower.FirstRegister:]
	hidden, extras := values[routine.Registers:], values[routine.Registers+lower.HiddenRegisters:]
	for _, v := range extras {
		c.extras = append(c.extras, r.value(v))
	}
	if recursion := c.point.Recursion; recursion != nil {
		count, end := c.extras[0].SmallInt(), 1+recursion.Inputs
		if count > 0 {
			c.eliminated = &eliminated{recursion: recursion, count: count, inputs: c.extras[1:end], first: existing, function: function()}
			existing = nil
		}
		c.extras = c.extras[end:]
	}
	switch memory := state.Values[lower.FrameValue]; {
	case existing != nil:
		c.frame = existing
	case !memory.Is(0):
		c.frame = object.Cast[object.Frame](r.value(memory))
	case c.point.Consumer != nil:
		g := vm.NewGenerator(object.GeneratorType, function(), routine, 0, nil)
		g.State, c.frame = object.GeneratorRunning, g.Frame()
	case onStack:
		c.frame = vm.PushFrame(r.t, function(), routine)
	default:
		c.frame, c.isOnHeap = vm.HeapFrame(function(), routine), true
	}
	if c.frame.PC = int32(c.point.PC); state.Parent != nil {
		c.frame.Back = calls[len(calls)-1].frame
	}
	for i, v := range values[:routine.Registers] {
		if register := c.frame.Register(i); !v.Is(ssa.Unboxed) && (!v.Is(0) || !register.IsNull()) {
			*register = r.value(v)
		}
	}
	if o := r.value(hidden[lower.ObjectRegister]); !o.IsNull() {
		vm.Occupy(r.t, object.Cast[object.FrameObject](o), c.frame)
	}
	c.handled = object.Cast[object.Exception](r.value(hidden[lower.HandledRegister]))
	if c.eliminated != nil {
		c.eliminated.callee = c.frame
	}
	return append(calls, c)
}

func (r *rebuilder) bits(v *ssa.Value) uint64 {
	if v.IsConst() {
		return uint64(v.Aux)
	}
	return r.frame.Raw(r.snapshot.SlotOf(v))
}

func (r *rebuilder) value(v *ssa.Value) object.Value {
	switch v.Op {
	case ssa.Const:
		return lower.ValueOf(v.Word())
	case ssa.Context:
		return lower.ValueOf(unsafe.Pointer(r.context))
	case ssa.BoxInt:
		return r.once(v, object.Int(int(r.bits(v.Args[0]))))
	case ssa.BoxUint:
		return r.once(v, object.Uint64(r.bits(v.Args[0])))
	case ssa.BoxFloat:
		return r.once(v, object.Float(math.Float64frombits(r.bits(v.Args[0]))))
	case ssa.BoxBool:
		return object.Bool(r.bits(v.Args[0]) != 0)
	case ssa.Either:
		if tagged := r.value(v.Args[0]); tagged.Bits() != ssa.Unboxed {
			return tagged
		}
		return r.value(v.Args[1])
	case ssa.Virtual:
		return r.virtual(v)
	}
	return lower.ValueOf(r.frame.Pointer(r.snapshot.SlotOf(v)))
}

// once keeps the variables that hold one NaN, or one large int, from getting an object each.
func (r *rebuilder) once(box *ssa.Value, number object.Value) object.Value {
	if !number.IsPointer() {
		return number
	}
	for _, made := range r.made {
		if made.id == int64(box.ID) {
			return made.object
		}
	}
	r.made = append(r.made, madeObject{int64(box.ID), number})
	return number
}

// virtual makes an object that machine code had done without, once however often it is mentioned.
func (r *rebuilder) virtual(v *ssa.Value) object.Value {
	for _, made := range r.made {
		if made.id == v.Aux {
			return made.object
		}
	}
	layout := v.Ref.(*ssa.Layout)
	var made object.Value
	if remake, ok := layout.Info.(lower.Remake); ok {
		parts := make([]object.Value, len(v.Args))
		for i, part := range v.Args {
			parts[i] = r.value(part)
		}
		made = remake(parts)
	} else {
		made = r.fill(layout, v.Args)
	}
	r.made = append(r.made, madeObject{v.Aux, made})
	return made
}

func (r *rebuilder) fill(layout *ssa.Layout, values []*ssa.Value) object.Value {
	p := lower.Blank(layout.Pool)
	for i, field := range layout.Fields {
		switch at, value := unsafe.Add(p, field.Offset), values[i]; {
		case field.Type == ssa.Tagged:
			*(*object.Value)(at) = r.value(value)
		case field.Width == 1:
			*(*uint8)(at) = uint8(r.bits(value))
		case field.Width == 4:
			*(*uint32)(at) = uint32(r.bits(value))
		default:
			*(*uint64)(at) = r.bits(value)
		}
	}
	return lower.ValueOf(p)
}

// moveToStack gives the calls that were settled frames that can run.
func (m *machine) moveToStack(calls []call) {
	for i := range calls {
		c := &calls[i]
		if i > 0 {
			c.frame.Back = calls[i-1].frame
		}
		if !c.isOnHeap {
			continue
		}
		old, routine := c.frame, c.point.Routine.Routine
		c.frame = vm.PushFrame(m.t, old.Function, routine)
		*c.frame = *old
		copy(unsafe.Slice(c.frame.Register(0), routine.Registers), unsafe.Slice(old.Register(0), routine.Registers))
		if old.Object != nil {
			old.Object.Frame = c.frame
		}
	}
}

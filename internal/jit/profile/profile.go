// Package profile records what the operands of each instruction have been.
//
// The interpreter gathers nothing until a routine is warm. Then every instruction is given a probe,
// which removes itself after a few samples, so the cost is bounded and an instruction that still has no
// sample has not run since. Feedback only grows, and it never keeps a program's data alive: it remembers
// shapes, code, classes, modules and functions without closures.
package profile

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

const (
	// FullSample is how many times a probe fires.
	FullSample = 40

	maxOperands = 6
	maxShapes   = 12
	maxTargets  = 4
	maxBuiltins = 10 // which take less code each
)

// Routine is the feedback for one routine, and the way into it from other machine code.
type Routine struct {
	// Entry is the address that direct calls go to, or zero if there can be none.
	Entry uintptr

	*regcode.Routine
	Sites []Site // nil until Arm
	// KeepsFrame says that the program often looks at its calls, so the interpreter makes them.
	KeepsFrame bool
	liveness   *regcode.Liveness
}

// Site is the feedback for one instruction.
type Site struct {
	Operands []Operand // its sources in order; then, for a loop, the iterators inside its iterator
	Samples  uint8
	left     uint8 // samples until the probe is removed

	// Overflowed says that an operation on ints has given one that is not small.
	Overflowed bool
	// Spreads lists what a * or a ** has unpacked, unless that has varied too much.
	Spreads     []Spread
	ManySpreads bool
	// Raised says what exceptions have come to the instruction.
	Raised Exceptions
	// Position is one more than where a dict has always had the instruction's constant key, or else -1.
	Position int32
	// Failures counts the guards that failed here for a reason that the operands did not show.
	Failures uint8
	// Surprises counts the times that an exit has taught it something.
	Surprises uint8
	// HoistFailures counts the failures of guards moved out of the loop that begins here.
	HoistFailures uint8
	// Version changes whenever any of the above would change the code.
	Version uint32
}

// Exceptions is a set of the sorts of exception that machine code tells apart.
type Exceptions uint8

// The sorts.
const (
	Missing    Exceptions = 1 << iota // a new KeyError, or a new StopIteration with no value
	Unexpected                        // any other
)

// Kinds is a set of the sorts of value that machine code tells apart.
type Kinds uint16

// The kinds. Numbers and text are of the exact built-in types.
const (
	Natural  Kinds = 1 << iota // a small int that is not negative
	Negative                   // a negative small int
	Word                       // a larger int below 2**64
	Big                        // any other int
	Float                      // but not NaN
	NaN
	Bool
	Char  // a str of one ASCII character
	ASCII // any other ASCII str
	Wide  // any other str
	Other
	Null

	SmallInt = Natural | Negative
	Int      = SmallInt | Word | Big
	Number   = SmallInt | Float
	Text     = Char | ASCII | Wide
)

// Only reports whether there are kinds, and all are among those allowed.
func (k Kinds) Only(allowed Kinds) bool { return k != 0 && k&^allowed == 0 }

// Operand is the feedback for one operand.
type Operand struct {
	Kinds       Kinds
	ManyShapes  bool // there were more than Shapes has room for
	ManyTargets bool // there were values that Targets does not cover
	ArrayCode   byte // the type code of every array, or MixedCodes
	Shapes      []*object.Shape
	Targets     []Target
	// Partial is the feedback for what the partials called here hold, as if that were a CallSpread.
	Partial *Site
}

// MixedCodes is no type code.
const MixedCodes = 0xff

// Target is something that was called, or whose attribute was taken.
type Target struct {
	// Value is the very object, or Null if it is one of many that the rest describes.
	Value object.Value

	// For a Python function, or a method that binds one.
	Code     *object.Code
	Globals  *object.Dict
	Builtins object.Value
	// Bound is also for a method written in Go, whose descriptor is then the Value.
	Bound bool
}

// Liveness is that of the routine, worked out once.
func (r *Routine) Liveness() regcode.Liveness {
	if r.liveness == nil {
		liveness := r.Routine.Liveness()
		r.liveness = &liveness
	}
	return *r.liveness
}

// Arm gives every instruction a probe.
func (r *Routine) Arm() { r.Sample(FullSample) }

// Sample has every instruction probed at least so many times more.
func (r *Routine) Sample(times uint8) {
	if r.Sites == nil {
		r.Sites = make([]Site, len(r.Instructions))
	}
	for pc := range r.Instructions {
		r.Instructions[pc].Form |= regcode.Probed
		r.Sites[pc].left = max(r.Sites[pc].left, times)
	}
}

// Record samples the operands of an instruction that the frame is about to run.
func (r *Routine) Record(f *object.Frame, pc int) {
	in, site := &r.Instructions[pc], &r.Sites[pc]
	if site.left > 0 {
		site.left--
	} else {
		in.Form &^= regcode.Probed
	}
	if site.Samples == 0 || site.Samples == FullSample/4+1 {
		site.Version++
	}
	site.Samples = min(site.Samples+1, FullSample)

	op := in.Op
	if !hasFeedback(op) {
		return
	}
	values := make([]object.Value, 0, maxOperands)
	r.Operands(in, func(o regcode.Operand) {
		if len(values) == maxOperands {
			return
		} else if o < 0 {
			values = append(values, r.Constants[^o])
		} else {
			values = append(values, *f.Register(int(o)))
		}
	}, func(regcode.Operand) {})
	if op == regcode.ForIter {
		values = appendSources(values, values[0])
	}
	site.record(op, values)
}

// IsNewException reports whether RecordException has anything to learn. It needs no lock.
func (r *Routine) IsNewException(pc int, exc *object.Exception) bool {
	return r.Sites != nil && pc < len(r.Sites) && r.Sites[pc].Raised&sortOf(exc) == 0
}

// RecordException notes an exception that has come to an instruction, before that is in its traceback.
func (r *Routine) RecordException(pc int, exc *object.Exception) {
	if r.IsNewException(pc, exc) {
		r.Sites[pc].Raised |= sortOf(exc)
		r.Sites[pc].Version++
	}
}

func sortOf(exc *object.Exception) Exceptions {
	if typ := exc.Type(); exc.Traceback == nil && (typ == object.KeyError || typ == object.StopIteration && exc.Args.Len() == 0) {
		return Missing
	}
	return Unexpected
}

func hasFeedback(op regcode.Op) bool {
	return regcode.LoadAttr <= op && op <= regcode.UnpackStar && op != regcode.Jump && op != regcode.Loop ||
		regcode.Call <= op && op <= regcode.CallSpread || op == regcode.Send || op == regcode.Yield || op == regcode.Format ||
		op == regcode.GetYieldFromIter || op == regcode.GetAwaitable || op == regcode.ListExtend || op == regcode.Length ||
		op == regcode.DictUpdate || op == regcode.DictMerge || regcode.MatchSequence <= op && op <= regcode.MatchClass || op == regcode.MatchException || op == regcode.ExitWith
}

func appendSources(values []object.Value, iterator object.Value) []object.Value {
	switch {
	case iterator.Is(object.EnumerateType):
		return append(values, object.Cast[object.Enumerate](iterator).Source)
	case iterator.Is(object.ZipType) && object.Cast[object.Zip](iterator).Sources.Len() < maxOperands:
		return append(values, object.Cast[object.Zip](iterator).Sources.Items()...)
	}
	return values
}

func (s *Site) record(op regcode.Op, values []object.Value) {
	if extra := len(values) - len(s.Operands); extra > 0 {
		s.Operands = append(s.Operands, make([]Operand, extra)...)
	}
	changed := s.recordSpread(op, values)
	for i, v := range values {
		changed = s.Operands[i].record(v) || changed
	}
	if len(values) > 0 && (regcode.Call <= op && op <= regcode.CallSpread || op == regcode.LoadAttr || op == regcode.LoadMethod || op == regcode.ExitWith) {
		changed = s.Operands[0].recordTarget(values[0]) || changed
	}
	if regcode.Call <= op && op <= regcode.CallSpread && !values[0].IsNull() && IsPartial(values[0].Type()) {
		changed = s.Operands[0].recordPartial(object.Cast[object.Partial](values[0])) || changed
	}
	if op == regcode.GetItem || op == regcode.SetItem {
		changed = s.recordPosition(values[0], values[1]) || changed
	}
	if op == regcode.LoadSuper {
		changed = s.Operands[1].recordTarget(values[1]) || changed
	}
	if !s.Overflowed && len(values) == 2 && values[0].IsSmallInt() && values[1].IsSmallInt() &&
		overflows(op, values[0].SmallInt(), values[1].SmallInt()) {
		s.Overflowed, changed = true, true
	}
	if changed {
		s.Version++
	}
}

func (s *Site) recordPosition(container, key object.Value) (changed bool) {
	position := -1
	if s.Position >= 0 && container.Is(object.DictType) && key.Is(object.StrType) {
		d, name := object.Cast[object.Dict](container), object.Cast[object.Str](key)
		if at := d.PositionOf(name); d.SlotAt(at, name) != nil && (s.Position == 0 || s.Position == int32(at+1)) {
			position = at + 1
		}
	}
	changed, s.Position = s.Position != int32(position), int32(position)
	return changed
}

func overflows(op regcode.Op, a, b int) bool {
	const limit = float64(object.MaxSmallInt)
	switch op {
	case regcode.Multiply:
		product := float64(a) * float64(b)
		return product > limit || product < -limit
	case regcode.LeftShift:
		return b >= 0 && a != 0 && (b > 61 || a<<b>>b != a || !object.FitsSmallInt(a<<b))
	}
	return false
}

// KindOf classifies a value.
func KindOf(v object.Value) Kinds {
	switch {
	case v.IsSmallInt() && v.SmallInt() >= 0:
		return Natural
	case v.IsSmallInt():
		return Negative
	case v.IsNull():
		return Null
	case v.IsBool():
		return Bool
	case v.IsExactFloat():
		if x := v.Float(); x != x {
			return NaN
		}
		return Float
	case v.Is(object.IntType):
		if _, ok := v.AsUint64(); ok {
			return Word
		}
		return Big
	case !v.Is(object.StrType):
		return Other
	}
	if s := object.Cast[object.Str](v); !s.IsASCII() {
		return Wide
	} else if s.Len() != 1 {
		return ASCII
	}
	return Char
}

func (o *Operand) record(v object.Value) (changed bool) {
	if !v.IsNull() && v.Type() == object.ArrayType {
		if code := object.Cast[object.Array](v).Element.Code; o.ArrayCode == 0 {
			o.ArrayCode = code
		} else if o.ArrayCode != code && o.ArrayCode != MixedCodes {
			o.ArrayCode, changed = MixedCodes, true
		}
	}
	kind := KindOf(v)
	changed = changed || o.Kinds&kind == 0
	o.Kinds |= kind
	switch {
	case kind == Null || o.ManyShapes || slices.Contains(o.Shapes, v.AnyShape()):
		return changed
	case len(o.Shapes) == maxShapes:
		o.ManyShapes = true
	default:
		o.Shapes = append(o.Shapes, v.AnyShape())
	}
	return true
}

// TargetOf describes a value, if it is of a sort that is worth telling apart from others of its shape.
func TargetOf(v object.Value) (target Target, ok bool) {
	if v.Is(object.MethodType) {
		target, ok = TargetOf(object.Cast[object.BoundMethod](v).Func)
		ok = ok && target.Code != nil && !target.Bound
		target.Value, target.Bound = object.Null, true
		return target, ok
	}
	switch v.Kind() {
	case object.KindFunction:
		fn := object.Cast[object.Function](v)
		if target = (Target{Code: fn.Code, Globals: fn.Globals, Builtins: fn.Builtins}); fn.Closure == nil {
			target.Value = v
		}
		return target, true
	case object.KindBuiltin:
		if builtin := object.Cast[object.Builtin](v); builtin.TakesSelf {
			method := builtin.Descriptor()
			return Target{Value: method, Bound: true}, !method.IsNull()
		}
		return Target{Value: v}, true
	case object.KindType, object.KindModule, object.KindMethodDescriptor:
		return Target{Value: v}, true
	}
	return target, false
}

func (o *Operand) recordTarget(v object.Value) (changed bool) {
	target, ok := TargetOf(v)
	for i := range o.Targets {
		switch known := &o.Targets[i]; {
		case !ok:
		case *known == target:
			return false
		case target.Code != nil && known.Code == target.Code && known.Globals == target.Globals && known.Bound == target.Bound:
			changed, known.Value = !known.Value.IsNull(), object.Null
			return changed
		}
	}
	if ok && (len(o.Targets) < maxTargets || len(o.Targets) < maxBuiltins && v.Kind() == object.KindBuiltin) {
		o.Targets = append(o.Targets, target)
		return true
	}
	changed, o.ManyTargets = !o.ManyTargets, true
	return changed
}

package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// A join collects the paths that will meet, each with its own values. Their blocks are not yet ended.
type join []arrival

type arrival struct {
	block  *ssa.Block
	values []*ssa.Value
	hints  *hint
}

func (tr *translator) arrive(j *join, values ...*ssa.Value) {
	if tr.Block != nil {
		*j = append(*j, arrival{tr.Block, values, tr.hints})
		tr.Block = nil
	}
}

// merge goes on where the paths meet. It returns nil if there are none.
func (tr *translator) merge(j join) []*ssa.Value {
	if len(j) == 0 {
		tr.Block = nil
		return nil
	}
	first := j[0]
	if tr.Block, tr.hints = first.block, first.hints; len(j) == 1 {
		return first.values
	}
	meeting, merged := tr.NewBlock(), slices.Clone(first.values)
	for i, v := range merged {
		if !slices.ContainsFunc(j, func(a arrival) bool { return a.values[i] != v }) {
			continue
		}
		args := make([]*ssa.Value, len(j))
		for k, a := range j {
			tr.Block = a.block
			args[k] = tr.made(a.values[i])
		}
		merged[i] = tr.NewPhi(meeting, args...)
	}
	for _, a := range j {
		tr.Block, tr.hints = a.block, commonHints(tr.hints, a.hints)
		tr.Jump(meeting)
	}
	tr.Block = meeting
	return merged
}

// mergeOne is merge for one value. With no paths, it gives a stand-in of the type, which nothing will use.
func (tr *translator) mergeOne(j join, t ssa.Type) *ssa.Value {
	if values := tr.merge(j); values != nil {
		return values[0]
	}
	return tr.NewValue(ssa.Phi, t)
}

// either gives what yes or no gives, according to a condition. Both may be nil, or give nil.
func (tr *translator) either(yes, no func() *ssa.Value, cond ssa.Cond, args ...*ssa.Value) *ssa.Value {
	var j join
	yesBlock, noBlock := tr.Branch(cond, args...)
	hints, t := tr.hints, ssa.Tagged
	for i, path := range [...]func() *ssa.Value{yes, no} {
		if tr.Block, tr.hints = [...]*ssa.Block{yesBlock, noBlock}[i], hints; tr.Block == nil {
			continue
		}
		result := tr.none
		if path != nil {
			if v := path(); v != nil && v.Type != ssa.Void {
				result, t = v, v.Type
			}
		}
		tr.arrive(&j, result)
	}
	return tr.mergeOne(j, t)
}

// just makes a path of a value.
func just(v *ssa.Value) func() *ssa.Value { return func() *ssa.Value { return v } }

// rarely marks a path as cold.
func (tr *translator) rarely(path func() *ssa.Value) func() *ssa.Value {
	return func() *ssa.Value {
		tr.goCold()
		return path()
	}
}

// goCold goes on in a block that is expected to run rarely.
func (tr *translator) goCold() {
	if tr.Block != nil {
		cold := tr.NewBlock()
		tr.Jump(cold)
		tr.Block, cold.Cold = cold, true
	}
}

// require goes on only if a condition holds, and otherwise to the next case or the interpreter. The
// result is for the loads that rely on it.
func (tr *translator) require(cond ssa.Cond, args ...*ssa.Value) *ssa.Value {
	if tr.miss == nil {
		return tr.Guard(cond, args...)
	}
	return tr.leaveUnless(tr.miss, cond, args...)
}

// leaveUnless sends the path on which a condition does not hold to a join.
func (tr *translator) leaveUnless(j *join, cond ssa.Cond, args ...*ssa.Value) *ssa.Value {
	yes, no := tr.Branch(cond, args...)
	tr.Block = no
	tr.arrive(j)
	tr.Block = yes
	return tr.Anchor()
}

// A path is one way to carry out an instruction. Most have one result; that of a method has two.
type path func() (result, second *ssa.Value)

func single(f func() *ssa.Value) path {
	return func() (_, _ *ssa.Value) { return f(), nil }
}

// speculates reports whether fast paths are worth trying at all for the current instruction.
func (tr *translator) speculates() bool { return tr.frame.site.Failures < 3 }

// confident reports whether the current instruction may exit on what its feedback has not shown.
func (tr *translator) confident() bool { return tr.frame.site.Failures == 0 }

// dispatch tries each case in turn, until one's requirements are met. If the cases cover all that has
// been seen, what none accepts exits; otherwise it takes the general path.
func (tr *translator) dispatch(complete bool, general path, cases ...path) (result, second *ssa.Value) {
	if !tr.speculates() {
		cases = nil
	}
	if !complete || !tr.confident() || len(cases) == 0 {
		cases = append(cases, general)
	}
	var done join
	outer := tr.miss
	result, second = tr.none, tr.none
	for i, try := range cases {
		var missed join
		if tr.miss = &missed; i == len(cases)-1 {
			tr.miss = nil
		}
		if tr.Block == nil {
			break
		}
		if result, second = try(); result == nil || result.Type == ssa.Void {
			result = tr.none
		}
		if second == nil {
			second = tr.Null()
		}
		tr.arrive(&done, result, second)
		tr.merge(missed)
	}
	tr.miss = outer
	if values := tr.merge(done); values != nil {
		return values[0], values[1]
	}
	return result, second
}

// firstOf is dispatch for one result.
func (tr *translator) firstOf(complete bool, general func() *ssa.Value, cases ...func() *ssa.Value) *ssa.Value {
	paths := make([]path, len(cases))
	for i, c := range cases {
		paths[i] = single(c)
	}
	result, _ := tr.dispatch(complete, single(general), paths...)
	return result
}

// A hint says what shape a value was last found or made to have. Calls may have changed it since.
type hint struct {
	value *ssa.Value
	shape *object.Shape
	older *hint
	count int
}

func (tr *translator) addHint(v *ssa.Value, shape *object.Shape) {
	h := &hint{value: v, shape: shape, older: tr.hints}
	if h.older != nil {
		h.count = h.older.count + 1
	}
	tr.hints = h
}

func commonHints(a, b *hint) *hint {
	for a != b && a != nil && b != nil {
		if a.count > b.count {
			a = a.older
		} else {
			b = b.older
		}
	}
	if a != b {
		return nil
	}
	return a
}

// isFixed reports whether objects that have a shape always keep it.
func isFixed(shape *object.Shape) bool {
	return !shape.Type.IsHeap() && shape.Kind != object.KindModule
}

// fixedShape is the shape that v is sure to have, or nil.
func (tr *translator) fixedShape(v *ssa.Value) *object.Shape {
	var shape *object.Shape
	switch value, isKnown := known(v); {
	case isKnown:
		shape = value.AnyShape()
	case v.Op == ssa.BoxFloat:
		return object.FloatType.Root()
	case v.Op == ssa.BoxBool:
		return object.BoolType.Root()
	case v.Op.IsBox(), tr.wides[v] != nil:
		return object.IntType.Root()
	case tr.chars[v] != nil:
		return object.StrType.Root()
	case v.Op == ssa.Alloc:
		shape = (*object.Shape)(v.Args[0].Word())
	case v.Op == ssa.Phi:
		for i, choice := range choices(v) {
			if i > 0 && choice.AnyShape() != shape {
				return nil
			}
			shape = choice.AnyShape()
		}
	case v.Op == ssa.CallGo, v.Op == ssa.Virtual:
		return tr.certainShapes[v]
	}
	if shape != nil && isFixed(shape) {
		return shape
	}
	return nil
}

const fewShapes = 3

// expectsNoOthers reports whether an instruction that has seen so many shapes or callees may exit on another.
func (tr *translator) expectsNoOthers(seen int) bool {
	surprises := int(tr.frame.site.Surprises)
	if tr.Wary {
		return seen < 2 && surprises == 0
	}
	return seen < 2 || surprises < 3
}

// likelyShapes lists the shapes to expect of v, and reports whether they are all that has been seen.
func (tr *translator) likelyShapes(v *ssa.Value, seen *profile.Operand) ([]*object.Shape, bool) {
	if shape := tr.fixedShape(v); shape != nil {
		return []*object.Shape{shape}, true
	}
	if value, ok := known(v); ok && tr.confident() {
		return []*object.Shape{value.Shape()}, true
	}
	for h := tr.hints; h != nil; h = h.older {
		if h.value != v {
			continue
		}
		if isFixed(h.shape) || tr.confident() && (seen.ManyShapes || len(seen.Shapes) == 0 || slices.Contains(seen.Shapes, h.shape)) {
			return []*object.Shape{h.shape}, true
		}
		break
	}
	if seen.ManyShapes || tr.Wary && len(seen.Shapes) > fewShapes {
		return nil, false
	}
	return seen.Shapes, tr.expectsNoOthers(len(seen.Shapes))
}

// shapeOf loads the shape of v, which is expected to be one of those given.
func (tr *translator) shapeOf(v *ssa.Value, expected []*object.Shape) *ssa.Value {
	if shape := tr.fixedShape(v); shape != nil {
		return pointerTo(tr, shape)
	}
	field := fixedShapeField
	if len(expected) == 0 || slices.ContainsFunc(expected, func(s *object.Shape) bool { return !isFixed(s) }) {
		field = shapeField
	}
	ints, floats := object.IntType.Root(), object.FloatType.Root()
	if len(expected) > 0 && tr.confident() && tr.expectsNoOthers(len(expected)) && !slices.Contains(expected, ints) && !slices.Contains(expected, floats) && tr.miss == nil {
		return tr.Load(field, v, tr.Guard(ssa.IsObject, v))
	}
	return tr.either(
		func() *ssa.Value { return tr.Load(field, v, tr.Anchor()) },
		func() *ssa.Value {
			return tr.Op(ssa.Select, tr.Compare(ssa.IsFloat, v), pointerTo(tr, floats), pointerTo(tr, ints))
		},
		ssa.IsObject, v)
}

// requireShape is for a shape that no immediate has.
func (tr *translator) requireShape(v *ssa.Value, shape *object.Shape) *ssa.Value {
	if fixed := tr.fixedShape(v); fixed != nil {
		return tr.require(ssa.Eq, pointerTo(tr, fixed), pointerTo(tr, shape))
	}
	field := shapeField
	if isFixed(shape) {
		field = fixedShapeField
	}
	needs := tr.require(ssa.Eq, tr.Load(field, v, tr.require(ssa.IsObject, v)), pointerTo(tr, shape))
	tr.addHint(v, shape)
	return needs
}

// A shapePath is a path for objects of one shape. The loads that it makes from them rely on needs.
type shapePath func(needs *ssa.Value) (result, second *ssa.Value)

// byShape dispatches on the shape of v. Plan returns nil for a shape that has no fast path.
func (tr *translator) byShape(v *ssa.Value, seen *profile.Operand, general path, plan func(*object.Shape) shapePath) (_, _ *ssa.Value) {
	shapes, complete := tr.likelyShapes(v, seen)
	var cases []path
	var actual *ssa.Value
	for _, shape := range shapes {
		fast := plan(shape)
		if fast == nil || !tr.speculates() {
			complete = false
			continue
		}
		cases = append(cases, func() (_, _ *ssa.Value) {
			needs := tr.require(ssa.Eq, actual, pointerTo(tr, shape))
			tr.addHint(v, shape)
			return fast(needs)
		})
	}
	if len(cases) > 0 {
		outer := tr.miss
		tr.miss = nil
		actual = tr.shapeOf(v, shapes)
		tr.miss = outer
	}
	return tr.dispatch(complete, general, cases...)
}

// A valuePath is a shapePath with one result.
type valuePath func(needs *ssa.Value) *ssa.Value

func (tr *translator) valueByShape(v *ssa.Value, seen *profile.Operand, general func() *ssa.Value, plan func(*object.Shape) valuePath) *ssa.Value {
	result, _ := tr.byShape(v, seen, single(general), func(shape *object.Shape) shapePath {
		fast := plan(shape)
		if fast == nil {
			return nil
		}
		return func(needs *ssa.Value) (_, _ *ssa.Value) { return fast(needs), nil }
	})
	return result
}

// kindsOf says what to expect of v: what is certain, or else what has been seen.
func (tr *translator) kindsOf(v *ssa.Value, seen *profile.Operand) profile.Kinds {
	if value, ok := known(v); ok {
		return profile.KindOf(value)
	}
	switch {
	case v.Op == ssa.BoxInt && v.Args[0].Within(0, maxInt):
		return profile.Natural
	case v.Op == ssa.BoxInt && seen.Kinds&profile.Int == profile.Natural:
		return profile.Natural
	case v.Op == ssa.BoxInt:
		return profile.SmallInt
	case v.Op == ssa.BoxUint:
		return profile.Natural | profile.Word
	case v.Op == ssa.BoxFloat:
		return profile.Float
	case v.Op == ssa.BoxBool:
		return profile.Bool
	case v.Op == ssa.Alloc:
		return profile.Other
	case tr.wides[v] != nil:
		return profile.Int
	case tr.chars[v] != nil:
		return profile.Char
	case tr.certainShapes[v] == object.StrType.Root() && !seen.Kinds.Only(profile.Text):
		return profile.Text
	}
	return seen.Kinds
}

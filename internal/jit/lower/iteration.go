package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// requireSmall is asInt for a number that will be stored as an immediate.
func (tr *translator) requireSmall(v *ssa.Value) *ssa.Value {
	n := tr.asInt(input{v, unknown})
	tr.requireWithin(n, ssa.MinSmallInt, ssa.MaxSmallInt)
	return n
}

// reverseIterator names a type that is laid out as a ListIterator.
const reverseIterator = "list_reverseiterator"

// reversedList is for what is known to be a plain list.
func (tr *translator) reversedList(list, needs *ssa.Value) *ssa.Value {
	last := tr.Op(ssa.Sub, tr.listView(list, needs).length, tr.Int(1))
	return tr.allocate(object.BuiltinTypeNamed(reverseIterator), sequenceIteratorPool, part{iteratorList, list}, part{iteratorIndex, last})
}

// iteratorPath returns how to make an iterator with no call, or nil.
func (tr *translator) iteratorPath(v *ssa.Value, shape *object.Shape) valuePath {
	over := func(iterator *object.Type, source ssa.Field) valuePath {
		return func(*ssa.Value) *ssa.Value {
			return tr.allocate(iterator, sequenceIteratorPool, part{source, v}, part{iteratorIndex, tr.Int(0)})
		}
	}
	typ := shape.Type
	if (shape.Kind == object.KindList || shape.Kind == object.KindTuple) && typ.IsHeap() && tr.inherits(typ, typ.Layout, "__iter__") {
		typ = typ.Layout
	}
	switch typ {
	case object.ListType:
		return over(object.ListIteratorType, iteratorList)
	case object.TupleType:
		return over(object.TupleIteratorType, iteratorSequence)
	case object.StrType:
		return over(object.StrIteratorType, iteratorSequence)
	case object.BytesType:
		return over(object.BytesIteratorType, iteratorBytes)
	case object.RangeType:
		return func(needs *ssa.Value) *ssa.Value {
			small := func(field ssa.Field) *ssa.Value { return tr.requireSmall(tr.Load(field, v, needs)) }
			small(rangeStop)
			return tr.allocate(object.RangeIteratorType, rangeIteratorPool, part{iteratorCurrent, small(rangeStart)},
				part{iteratorStride, small(rangeStep)}, part{iteratorRemaining, tr.asInt(input{tr.Load(rangeLength, v, needs), unknown})})
		}
	case object.ListIteratorType, object.TupleIteratorType, object.StrIteratorType, object.RangeIteratorType,
		object.EnumerateType, object.ZipType, object.GeneratorType:
		return func(*ssa.Value) *ssa.Value { return v }
	}
	if tr.walkStepper(v, typ) != nil || builtinName(typ) == reverseIterator {
		return func(*ssa.Value) *ssa.Value { return v }
	}
	return tr.walkPath(v, shape.Type)
}

func (tr *translator) getIterator(iterable input) *ssa.Value {
	general := tr.stepValue
	if in := tr.frame.in; in.Op == regcode.GetIter && in.Sub != 0 {
		general = func() *ssa.Value { return tr.call(vm.IterForLoop, tr.thread, iterable.Value) }
	} else if in.Op == regcode.GetIter {
		general = func() *ssa.Value { return tr.call((*object.Thread).Iter, tr.thread, iterable.Value) }
	}
	return tr.valueByShape(iterable.Value, iterable.seen, general, func(shape *object.Shape) valuePath {
		return tr.iteratorPath(iterable.Value, shape)
	})
}

// A stepper makes the checks for taking an item, and returns how to take it with no more of them. That
// gives the item, or leaves for exhausted.
type stepper func(needs *ssa.Value) func(exhausted *join) *ssa.Value

// stepperFor is for iterators that run no Python code, and returns nil for others. Sources is the
// feedback for the iterators inside this one.
func (tr *translator) stepperFor(it *ssa.Value, shape *object.Shape, sources []profile.Operand) stepper {
	switch shape.Type {
	case object.RangeIteratorType:
		return tr.rangeStepper(it)
	case object.ListIteratorType, object.TupleIteratorType, object.StrIteratorType, object.BytesIteratorType:
		return tr.sequenceStepper(it, shape.Type)
	case object.EnumerateType:
		return tr.enumerateStepper(it, sources)
	case object.ZipType:
		return tr.zipStepper(it, sources)
	}
	switch name := builtinName(shape.Type); {
	case name == "bytearray_iterator" && tr.unshared():
		return tr.sequenceStepper(it, shape.Type)
	case name == reverseIterator:
		return tr.sequenceStepper(it, shape.Type)
	}
	return tr.walkStepper(it, shape.Type)
}

func (tr *translator) rangeStepper(it *ssa.Value) stepper {
	return func(needs *ssa.Value) func(*join) *ssa.Value {
		return func(exhausted *join) *ssa.Value {
			remaining, current := tr.Load(iteratorRemaining, it, needs), tr.Load(iteratorCurrent, it, needs)
			tr.leaveUnless(exhausted, ssa.Gt, remaining, tr.Int(0))
			// This cannot overflow, and saying so lets the optimiser see that the count only grows.
			tr.Store(iteratorCurrent, it, tr.Op(ssa.AddChecked, current, tr.Load(iteratorStride, it, needs)))
			tr.Store(iteratorRemaining, it, tr.Op(ssa.Sub, remaining, tr.Int(1)))
			return tr.Op(ssa.BoxInt, current)
		}
	}
}

func (tr *translator) sequenceStepper(it *ssa.Value, iterator *object.Type) stepper {
	if w, ok := tr.borrowed[madeWith(it)]; ok && iterator == object.ListIteratorType {
		return tr.borrowedStepper(it, w)
	}
	return func(needs *ssa.Value) func(*join) *ssa.Value {
		var items view
		typ, step, kind := object.TupleType, int64(1), iterator
		if builtinName(iterator) == reverseIterator {
			step, kind = -1, object.ListIteratorType
		}
		switch kind {
		case object.ListIteratorType:
			list := tr.Load(iteratorList, it, needs)
			typ, items = object.ListType, tr.listView(list, tr.require(ssa.Ne, list, tr.Null()))
		case object.BytesIteratorType:
			b := tr.Load(iteratorBytes, it, needs)
			exists := tr.require(ssa.Ne, b, tr.Null())
			typ, items = object.BytesType, view{tr.Load(textData, b, exists), tr.Load(textSize, b, exists), textBytes}
		case object.StrIteratorType:
			s := tr.Load(iteratorSequence, it, needs)
			tr.requireASCII(s, needs)
			typ, items = object.StrType, view{tr.Load(textData, s, needs), tr.Load(textSize, s, needs), textBytes}
		case object.TupleIteratorType:
			tuple := tr.Load(iteratorSequence, it, needs)
			items = view{tuple, tr.Load(tupleLength, tuple, needs), tupleItems}
		default:
			b := tr.Load(iteratorBytes, it, needs)
			typ, items = object.BytesType, tr.byteArrayView(b, tr.require(ssa.Ne, b, tr.Null()))
		}
		return func(exhausted *join) *ssa.Value {
			index := tr.Load(iteratorIndex, it, needs)
			more, done := tr.Branch(ssa.Below, index, items.length)
			if tr.Block = done; typ == object.ListType || typ == object.BytesType {
				tr.Store(iteratorList, it, tr.Null())
			}
			tr.arrive(exhausted)
			tr.Block = more
			item := tr.item(typ, items, index, tr.Anchor())
			tr.Store(iteratorIndex, it, tr.Op(ssa.Add, index, tr.Int(step)))
			return item
		}
	}
}

// innerShape is the one shape to expect of an iterator inside another, or nil. Made is that iterator,
// if the outer one was made here.
func (tr *translator) innerShape(made *ssa.Value, sources []profile.Operand, i int) *object.Shape {
	var shape *object.Shape
	if made != nil && made.Op == ssa.Alloc {
		if shape = tr.fixedShape(made); shape == nil || tr.stepperFor(made, shape, nil) == nil {
			return nil
		}
		return shape
	}
	if i < len(sources) && len(sources[i].Shapes) == 1 {
		shape = sources[i].Shapes[0]
	}
	if shape == nil || shape.Type == object.EnumerateType || shape.Type == object.ZipType || tr.stepperFor(tr.none, shape, nil) == nil {
		return nil
	}
	return shape
}

// madeWith returns the first thing that an object was made with, if it was made here.
func madeWith(v *ssa.Value) *ssa.Value {
	if v.Op != ssa.Alloc || len(v.Args) < 2 {
		return nil
	}
	return v.Args[1]
}

func (tr *translator) enumerateStepper(it *ssa.Value, sources []profile.Operand) stepper {
	shape := tr.innerShape(madeWith(it), sources, 0)
	if shape == nil {
		return nil
	}
	return func(needs *ssa.Value) func(*join) *ssa.Value {
		source, count := tr.Load(enumerateSource, it, needs), tr.asInt(input{tr.Load(enumerateCount, it, needs), unknown})
		following := tr.Op(ssa.AddChecked, count, tr.Int(1))
		take := tr.stepperFor(source, shape, nil)(tr.requireShape(source, shape))
		return func(exhausted *join) *ssa.Value {
			item := take(exhausted)
			tr.Store(enumerateCount, it, tr.Op(ssa.BoxInt, following))
			return tr.newTuple(tr.Op(ssa.BoxInt, count), item)
		}
	}
}

func (tr *translator) zipStepper(it *ssa.Value, sources []profile.Operand) stepper {
	made := make([]*ssa.Value, len(sources))
	if tuple := madeWith(it); tuple != nil && tuple.Op == ssa.Alloc {
		made = tupleParts(tuple)
	}
	shapes := make([]*object.Shape, len(made))
	for i := range shapes {
		shapes[i] = tr.innerShape(made[i], sources, i)
	}
	// With other threads about, taking a list's item has a guard, which must not follow another step.
	if len(shapes) == 0 || slices.Contains(shapes, nil) || !tr.unshared() {
		return nil
	}
	return func(needs *ssa.Value) func(*join) *ssa.Value {
		tuple := tr.Load(zipSources, it, needs)
		tr.require(ssa.Eq, tr.Load(zipStrict, it, needs), tr.Int(0))
		needs = tr.require(ssa.Eq, tr.Load(tupleLength, tuple, needs), tr.Int(int64(len(shapes))))
		var takes []func(*join) *ssa.Value
		for i, shape := range shapes {
			source := tr.Load(nth(tupleItems, i), tuple, needs)
			takes = append(takes, tr.stepperFor(source, shape, nil)(tr.requireShape(source, shape)))
		}
		return func(exhausted *join) *ssa.Value {
			items := make([]*ssa.Value, len(takes))
			for i, take := range takes {
				items[i] = take(exhausted)
			}
			return tr.newTuple(items...)
		}
	}
}

// tupleParts returns the items of a tuple that was made here.
func tupleParts(tuple *ssa.Value) []*ssa.Value { return tuple.Args[3:] }

func (tr *translator) forIter(in *regcode.Instruction) {
	it := tr.object(0, in.B)
	var exhausted join
	var sources []profile.Operand
	if operands := tr.frame.site.Operands; len(operands) > 1 && len(it.seen.Shapes) == 1 {
		sources = operands[1:]
	}
	general := func() *ssa.Value {
		item := tr.call((*object.Thread).Next, tr.thread, it.Value)
		tr.leaveUnless(&exhausted, ssa.Ne, item, tr.Null())
		return item
	}
	item := tr.valueByShape(it.Value, it.seen, general, func(shape *object.Shape) valuePath {
		if prepare := tr.stepperFor(it.Value, shape, sources); prepare != nil {
			return func(needs *ssa.Value) *ssa.Value { return prepare(needs)(&exhausted) }
		}
		if nextPair := shape.Type.Slots.NextPair; nextPair != nil && in.Sub != 0 && !shape.Type.IsHeap() && tr.frame.Sites[in.PC+1].Failures == 0 {
			return func(*ssa.Value) *ssa.Value { return tr.nextPair(nextPair, it.Value, &exhausted) }
		}
		if shape.Type == object.GeneratorType {
			return func(needs *ssa.Value) *ssa.Value {
				item := tr.resume(it.Value, tr.none, needs)
				tr.leaveUnless(&exhausted, ssa.Ne, item, tr.constant(Finished))
				return item
			}
		}
		return tr.pythonNextPath(it, shape, &exhausted)
	})
	block, hints := tr.Block, tr.hints
	tr.merge(exhausted)
	tr.goTo(in.Target())
	tr.Block, tr.hints = block, hints
	tr.write(in.A, item)
}

// makesLoopGenerator reports whether a call may make a generator that its loop must close, if it is left early.
func (tr *translator) makesLoopGenerator(call *regcode.Instruction, callee input) bool {
	return tr.frame.FeedsLoop(call) && slices.ContainsFunc(callee.seen.Targets, func(target profile.Target) bool {
		if target.Code == nil {
			return false
		}
		routine := tr.Profile(target.Code)
		return routine != nil && routine.Resumable && routine.CleansUp()
	})
}

func (tr *translator) abandon(it input) {
	general := func() *ssa.Value { return tr.call(vm.Abandon, tr.thread, it.Value) }
	tr.valueByShape(it.Value, it.seen, general, func(shape *object.Shape) valuePath {
		if shape.Type == object.GeneratorType {
			return nil
		}
		return func(*ssa.Value) *ssa.Value { return nil }
	})
}

// nextPair steps an iterator that can give the two halves of an item with no tuple.
func (tr *translator) nextPair(next object.PairFunc, it *ssa.Value, exhausted *join) *ssa.Value {
	step := func(c *native.Context, it object.Value) (object.Value, error) {
		first, second, err := next((*object.Thread)(c.Host()), it)
		c.Results[0] = Word(second)
		if err != nil {
			return object.Null, object.Suppress(err, object.StopIteration)
		}
		return first, nil
	}
	pairUp := func(_ *object.Thread, first object.Value, context []object.Value) (object.Value, error) {
		if second := ValueOf(object.Cast[native.Context](context[0]).Results[0]); !first.IsNull() && !second.IsNull() {
			return object.NewPair(first, second).Value(), nil
		}
		return first, nil
	}
	first := tr.finishing(pairUp, []*ssa.Value{tr.context}, func() *ssa.Value { return tr.call(step, tr.context, it) })
	tr.leaveUnless(exhausted, ssa.Ne, first, tr.Null())
	second := tr.extraResult(0)

	// A whole item is the interpreter's to unpack, and the Unpack takes the blame.
	fr := tr.frame
	pair, whole := tr.Branch(ssa.Ne, second, tr.Null())
	before := fr.registers[fr.in.A]
	tr.Block, fr.registers[fr.in.A] = whole, first
	tr.exit(Refuted, int(fr.in.PC)+1)
	tr.Block, fr.registers[fr.in.A] = pair, before
	return tr.newTuple(first, second)
}

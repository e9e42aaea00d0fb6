package lower

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text/ucd"
)

// nameOfBuiltin names a function of a native module, as in "math.sqrt", or else is empty.
func nameOfBuiltin(b *object.Builtin) string {
	for _, module := range [...]string{"builtins", "math", "_operator"} {
		def := object.FindModule(module)
		if def == nil || b.TakesSelf {
			continue
		}
		for _, functions := range def.Functions {
			for i := range functions {
				if &functions[i] == b.Def {
					return strings.TrimPrefix(module+"."+b.Def.Name, "builtins.")
				}
			}
		}
	}
	return ""
}

// intrinsic translates a call of the builtin with the given name, which general can always make. The
// receiver of a method is known to be exactly of its class.
func (tr *translator) intrinsic(name string, args []input, general func() *ssa.Value) *ssa.Value {
	var result *ssa.Value
	var fast func() *ssa.Value
	switch len(args) {
	case 1:
		result, fast = tr.unaryIntrinsic(name, args[0], general)
	case 2:
		result, fast = tr.binaryIntrinsic(name, args[0], args[1], general)
	}
	switch {
	case result != nil:
		return result
	case name == "getattr" && (len(args) == 2 || len(args) == 3):
		return tr.getattr(args, general)
	case name == "hasattr" && len(args) == 2:
		return tr.ifPresent(args[0], args[1].Value, general, tr.constant(object.True), tr.constant(object.False))
	case name == "range":
		fast = tr.rangePath(args)
	case name == "enumerate", name == "zip":
		fast = tr.adapterPath(name, args)
	case name == "dict.setdefault" && len(args) == 3:
		return tr.setDefault(args[0].Value, args[1], general)
	case strings.HasPrefix(name, "collections.deque.") && tr.unshared():
		return tr.dequeMethod(strings.TrimPrefix(name, "collections.deque."), args, general)
	case name == "dict.get" && len(args) == 2:
		return tr.dictGet(args[0].Value, args[1], tr.none, general)
	case name == "dict.get" && len(args) == 3:
		return tr.dictGet(args[0].Value, args[1], args[2].Value, general)
	}
	if fast == nil {
		fast = tr.arithmeticPath(name, args)
	}
	if fast == nil {
		return general()
	}
	return tr.firstOf(true, general, fast)
}

// unaryIntrinsic gives the result, or a fast path for it, or neither.
func (tr *translator) unaryIntrinsic(name string, x input, general func() *ssa.Value) (*ssa.Value, func() *ssa.Value) {
	kinds := tr.kinds(x)
	switch name {
	case "len":
		return tr.length(x), nil
	case "list":
		if x.Value == tr.collected {
			return x.Value, nil
		}
	case "min", "max":
		if items, _ := tr.spread(x.Value); len(items) == 1 {
			return items[0].Value, nil
		}
	case "sum":
		return nil, tr.tupleSumPath(x.Value)
	case "abs":
		return tr.absolute(x), nil
	case "type":
		return tr.typeOf(x), nil
	case "bool":
		return tr.Op(ssa.BoxBool, tr.finishing(asBool, nil, func() *ssa.Value { return tr.truth(x) })), nil
	case "next":
		if shapes, _ := tr.likelyShapes(x.Value, x.seen); len(shapes) == 1 && shapes[0] == object.GeneratorType.Root() {
			return nil, tr.sendPath(x.Value, tr.none)
		}
	case "reversed":
		if x.Op == ssa.Alloc && tr.fixedShape(x.Value) == object.RangeType.Root() {
			return nil, func() *ssa.Value { return tr.reversedRange(x.Value) }
		}
		return tr.valueByShape(x.Value, x.seen, general, func(shape *object.Shape) valuePath {
			if shape.Type != object.ListType {
				return nil
			}
			return func(needs *ssa.Value) *ssa.Value { return tr.reversedList(x.Value, needs) }
		}), nil
	case "hash":
		return tr.hash(x), nil
	case "list.pop":
		if tr.unshared() {
			return nil, func() *ssa.Value { return tr.popFrom(x.Value) }
		}
	case "dict.keys", "dict.values", "dict.items":
		return tr.dictView(strings.TrimPrefix(name, "dict."), x.Value), nil
	case "ord":
		if code := tr.codes[x.Value]; code != nil {
			return tr.Op(ssa.BoxInt, code), nil
		} else if kinds == profile.Char {
			return nil, func() *ssa.Value { return tr.Op(ssa.BoxInt, tr.asChar(x.Value)) }
		}
	case "chr":
		if kinds == profile.Natural && tr.confident() {
			return nil, func() *ssa.Value {
				code := tr.asInt(x)
				ascii := func() *ssa.Value { return tr.char(tr.Op(ssa.And, code, tr.Int(asciiCount-1))) }
				return tr.either(ascii, general, ssa.Below, code, tr.Int(asciiCount))
			}
		}
	}
	if holds := charPredicate(name); holds != nil && kinds == profile.Char {
		return nil, func() *ssa.Value {
			return tr.Op(ssa.BoxBool, tr.charTest(tr.asChar(x.Value), func(c byte) bool { return holds(rune(c)) }))
		}
	}
	if !kinds.Only(profile.Number) {
		return nil, nil
	}
	return nil, tr.numberPath(name, x)
}

// tupleSumPath is for a tuple that was made here, such as *args, and expects ints.
func (tr *translator) tupleSumPath(tuple *ssa.Value) func() *ssa.Value {
	items, ok := tr.spread(tuple)
	if !ok || slices.ContainsFunc(items, func(x input) bool { return tr.kinds(x)&^profile.SmallInt != 0 }) {
		return nil
	}
	return func() *ssa.Value {
		total := tr.Int(0)
		for _, item := range items {
			total = tr.Op(ssa.AddChecked, total, tr.asInt(item))
		}
		return tr.Op(ssa.BoxInt, total)
	}
}

func (tr *translator) typeOf(x input) *ssa.Value {
	general := func() *ssa.Value { return tr.load(shapeType, tr.shapeOf(x.Value, nil)) }
	return tr.valueByShape(x.Value, x.seen, general, func(shape *object.Shape) valuePath {
		return func(*ssa.Value) *ssa.Value { return tr.constant(shape.Type.Value()) }
	})
}

func asBool(t *object.Thread, result object.Value, _ []object.Value) (object.Value, error) {
	truth, err := t.Truth(result)
	return object.Bool(truth), err
}

func charPredicate(name string) func(rune) bool {
	switch name {
	case "str.isalpha":
		return ucd.IsAlpha
	case "str.isalnum":
		return ucd.IsAlnum
	case "str.isdigit", "str.isdecimal", "str.isnumeric":
		return ucd.IsDecimal
	case "str.isspace":
		return ucd.IsSpace
	case "str.islower":
		return ucd.IsLower
	case "str.isupper":
		return ucd.IsUpper
	}
	return nil
}

// numberPath is for the functions of one int or float.
func (tr *translator) numberPath(name string, x input) func() *ssa.Value {
	switch name {
	case "float":
		return func() *ssa.Value { return tr.Op(ssa.BoxFloat, tr.asFloat(x)) }
	case "math.fabs":
		return func() *ssa.Value { return tr.Op(ssa.BoxFloat, tr.Op(ssa.FAbs, tr.asFloat(x))) }
	case "math.sqrt":
		return func() *ssa.Value {
			f := tr.asFloat(x)
			tr.require(ssa.FLe, tr.Float(0), f)
			return tr.Op(ssa.BoxFloat, tr.Op(ssa.FSqrt, f))
		}
	case "int", "math.trunc", "math.floor", "math.ceil":
		if tr.kinds(x).Only(profile.SmallInt) {
			return func() *ssa.Value { return tr.Op(ssa.BoxInt, tr.asInt(x)) }
		} else if tr.kinds(x) != profile.Float || !tr.confident() {
			return nil
		}
		return func() *ssa.Value {
			f := tr.asFloat(x)
			n := tr.Op(ssa.FloatToInt, f)
			switch name {
			case "math.floor":
				n = tr.Op(ssa.Sub, n, tr.Compare(ssa.FLt, f, tr.Op(ssa.IntToFloat, n)))
			case "math.ceil":
				n = tr.Op(ssa.Add, n, tr.Compare(ssa.FLt, tr.Op(ssa.IntToFloat, n), f))
			}
			return tr.Op(ssa.BoxInt, n)
		}
	}
	return nil
}

func (tr *translator) binaryIntrinsic(name string, a, b input, general func() *ssa.Value) (*ssa.Value, func() *ssa.Value) {
	switch name {
	case "isinstance":
		return tr.isInstance(a, b.Value), nil
	case "issubclass":
		return tr.isSubclass(a.Value, b.Value), nil
	case "list.append":
		tr.appendTo(a.Value, b.Value)
		return tr.none, nil
	case "bytearray.append":
		return nil, tr.appendBytePath(a.Value, b, general)
	case "divmod":
		if tr.kinds(a).Only(profile.SmallInt) && tr.kinds(b) == profile.Natural {
			return nil, func() *ssa.Value {
				x, y := tr.asInt(a), tr.asInt(b)
				return tr.newTuple(tr.intBinary(object.FloorDivide, x, y), tr.intBinary(object.Modulo, x, y))
			}
		}
	case "set.add":
		tr.addToSet(a.Value, b)
		return tr.none, nil
	case "generator.send":
		return nil, tr.sendPath(a.Value, b.Value)
	}
	if operator, ok := strings.CutPrefix(name, "_operator."); ok && tr.isPlainNumber(a) && tr.isPlainNumber(b) {
		for op := range object.DivMod {
			if op.Method() == strings.TrimSuffix(operator, "_") {
				return tr.binary(op, false, a, b), nil
			}
		}
		for op := range object.GreaterEqual + 1 {
			if op.Method() == operator {
				return tr.compare(op, a, b, false), nil
			}
		}
	}
	return nil, nil
}

// knownTuple is known, which also sees through a tuple of constants that was made here.
func (tr *translator) knownTuple(v *ssa.Value) (object.Value, bool) {
	if v.Op != ssa.Alloc || tr.fixedShape(v) != object.TupleType.Root() {
		return known(v)
	}
	var items []object.Value
	for _, part := range tupleParts(v) {
		item, ok := known(part)
		if !ok {
			return object.Null, false
		}
		items = append(items, item)
	}
	return object.NewTuple(items...).Value(), true
}

func (tr *translator) rangePath(args []input) func() *ssa.Value {
	if len(args) < 1 || len(args) > 3 || slices.ContainsFunc(args, func(x input) bool { return !tr.kinds(x).Only(profile.SmallInt) }) {
		return nil
	}
	return func() *ssa.Value {
		parts := []*ssa.Value{tr.Int(0), nil, tr.Int(1)}
		for i, x := range args {
			parts[max(i, 2-len(args))] = tr.requireSmall(x.Value)
		}
		start, stop, step := parts[0], parts[1], parts[2]
		distance, stride := tr.Op(ssa.Sub, stop, start), step
		if step.IsConst() && step.Aux < 0 || len(args) == 3 && args[2].seen.Kinds == profile.Negative && !step.IsConst() {
			distance, stride = tr.Op(ssa.Sub, start, stop), tr.Op(ssa.Sub, tr.Int(0), step)
		}
		length := tr.Op(ssa.Add, distance, tr.Op(ssa.Sub, stride, tr.Int(1)))
		length = tr.Divide(ssa.FloorDiv, length, stride, tr.require(ssa.Gt, stride, tr.Int(0)))
		length = tr.atLeastZero(length)
		box := func(field ssa.Field, n *ssa.Value) part { return part{field, tr.Op(ssa.BoxInt, n)} }
		return tr.allocate(object.RangeType, 5, box(rangeStart, start), box(rangeStop, stop), box(rangeStep, step), box(rangeLength, length))
	}
}

// reversedRange is for a range that was made here, all of whose parts are small.
func (tr *translator) reversedRange(r *ssa.Value) *ssa.Value {
	number := func(field ssa.Field) *ssa.Value { return tr.Op(ssa.UnboxInt, tr.load(field, r)) }
	step, length := number(rangeStep), number(rangeLength)
	last := tr.Op(ssa.Add, number(rangeStart), tr.Op(ssa.Mul, step, tr.Op(ssa.Sub, length, tr.Int(1))))
	return tr.allocate(object.RangeIteratorType, rangeIteratorPool, part{iteratorCurrent, last},
		part{iteratorStride, tr.Op(ssa.Sub, tr.Int(0), step)}, part{iteratorRemaining, length})
}

// adapterPath makes an enumerate or a zip of iterables that need no call to be iterated.
func (tr *translator) adapterPath(name string, args []input) func() *ssa.Value {
	iterables, start := args, input{tr.constant(object.SmallInt(0)), unknown}
	if name == "enumerate" && len(args) == 2 {
		iterables, start = args[:1], args[1]
	}
	if len(args) == 0 || name == "enumerate" && len(args) > 2 || len(args) > 4 || !tr.kinds(start).Only(profile.SmallInt) {
		return nil
	}
	shapes := make([]*object.Shape, len(iterables))
	for i, x := range iterables {
		likely, _ := tr.likelyShapes(x.Value, x.seen)
		if len(likely) != 1 || tr.iteratorPath(x.Value, likely[0]) == nil {
			return nil
		}
		shapes[i] = likely[0]
	}
	return func() *ssa.Value {
		count, sources := tr.Op(ssa.BoxInt, tr.asInt(start)), make([]*ssa.Value, len(iterables))
		for i, x := range iterables {
			sources[i] = tr.iteratorPath(x.Value, shapes[i])(tr.requireShape(x.Value, shapes[i]))
		}
		if name == "zip" {
			return tr.allocate(object.ZipType, zipPool, part{zipSources, tr.newTuple(sources...)}, part{zipStrict, tr.Int(0)})
		}
		return tr.allocate(object.EnumerateType, 3, part{enumerateSource, sources[0]}, part{enumerateCount, count})
	}
}

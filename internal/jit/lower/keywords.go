package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A decorator takes *args and **kwargs only to pass them on. Once it is inlined, the contents of both are
// known, so the call that spreads them is an ordinary one and neither is ever made.

// A record is a dict made here whose contents are known, because nothing else has yet been given it.
type record struct {
	names  []object.Value
	values []*ssa.Value
}

func keywordDict(namesAndValues []object.Value) object.Value {
	d := object.NewDictWithRoom(len(namesAndValues) / 2)
	for ; len(namesAndValues) > 0; namesAndValues = namesAndValues[2:] {
		d.AddNew(object.Cast[object.Str](namesAndValues[0]), namesAndValues[1])
	}
	return d.Value()
}

func (tr *translator) newRecord(r record) *ssa.Value {
	var dict *ssa.Value
	if len(r.names) == 0 {
		dict = tr.allocate(object.DictType, dictPool, part{dictTable, tr.Pointer(pointerIn(object.NewDict().Value(), dictTable))})
	} else {
		var args []*ssa.Value
		for i, name := range r.names {
			args = append(args, tr.constant(name), r.values[i])
		}
		dict = tr.construct(object.DictType, keywordDict, args...)
	}
	tr.records[dict] = r
	return dict
}

// isOnlySpread reports whether all that a routine does with a register is to copy from the dict in it.
func (fr *frame) isOnlySpread(register regcode.Operand) bool {
	only := true
	for pc := range fr.Instructions {
		in := &fr.Instructions[pc]
		merges := (in.Op == regcode.DictMerge || in.Op == regcode.DictUpdate) && in.B != register && in.D != register
		spreads := in.Op == regcode.Move && fr.isTemporary(int(in.A)) && fr.Instructions[pc+1].Op == regcode.CallSpread &&
			fr.Instructions[pc+1].D == in.A
		if !merges && !spreads {
			fr.Operands(in, func(o regcode.Operand) { only = only && o != register }, func(regcode.Operand) {})
		}
	}
	return only
}

// mergeKeywords translates a DictMerge or a DictUpdate whose target is a record, if it can.
func (tr *translator) mergeKeywords(in *regcode.Instruction) bool {
	fr := tr.frame
	target, ok := tr.records[tr.operand(in.B)]
	if !ok || !fr.isTemporary(int(in.B)) {
		return false
	}
	source, ok := tr.records[tr.operand(in.C)]
	if !ok || slices.ContainsFunc(source.names, func(name object.Value) bool {
		return slices.ContainsFunc(target.names, func(other object.Value) bool {
			return object.Cast[object.Str](name).Equal(object.Cast[object.Str](other))
		})
	}) {
		return false
	}
	tr.write(in.B, tr.newRecord(record{slices.Concat(target.names, source.names), slices.Concat(target.values, source.values)}))
	return true
}

// spread returns the items of a tuple that was made here or is a constant.
func (tr *translator) spread(tuple *ssa.Value) (items []input, ok bool) {
	if tr.fixedShape(tuple) != object.TupleType.Root() {
		return nil, false
	}
	if constant, ok := known(tuple); ok {
		for _, item := range object.Cast[object.Tuple](constant).Items() {
			items = append(items, input{tr.constant(item), unknown})
		}
		return items, len(items) <= maxPooledWords
	}
	if tuple.Op == ssa.Alloc {
		for _, v := range tupleParts(tuple) {
			items = append(items, input{v, unknown})
		}
	}
	return items, tuple.Op == ssa.Alloc
}

func callSpread(t *object.Thread, callee, args object.Value, kwargs *object.Dict) (object.Value, error) {
	items, _ := args.ExactItems()
	return t.CallDict(callee, items, kwargs)
}

func (tr *translator) spreadCall(in *regcode.Instruction) *ssa.Value {
	keywords, isRecord := tr.records[tr.operand(in.D)]
	callee, positional := tr.object(0, in.B), tr.object(1, in.C)
	if args, ok := tr.spread(positional.Value); ok && (isRecord || in.D == regcode.NullOperand) {
		var kw *object.Tuple
		for _, v := range keywords.values {
			args, kw = append(args, input{v, unknown}), object.NewTuple(keywords.names...)
		}
		return tr.callValue(callee, args, kw)
	}
	return tr.valueByShape(positional.Value, positional.seen, tr.stepValue, func(shape *object.Shape) valuePath {
		if shape != object.TupleType.Root() && shape != object.ListType.Root() {
			return nil
		}
		return func(*ssa.Value) *ssa.Value {
			kwargs := tr.Null()
			if in.D != regcode.NullOperand && (!isRecord || len(keywords.names) > 0) {
				kwargs = tr.read(in.D)
				tr.requireShape(kwargs, object.DictType.Root())
			}
			return tr.call(callSpread, tr.thread, callee.Value, positional.Value, kwargs)
		}
	})
}

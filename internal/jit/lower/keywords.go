package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A decorator takes *args and **kwargs only to pass them on. Once it is inlined, the contents of both are
// known, so the call that spreads them is an ordinary one and neither is ever made. Elsewhere, the
// profile tells how many items and which names to expect.

// A record is a dict made here whose contents are known, because nothing else has yet been given it.
type record struct {
	names  []object.Value
	values []*ssa.Value
}

func (r record) index(name object.Value) int {
	return slices.IndexFunc(r.names, func(other object.Value) bool {
		return object.Cast[object.Str](name).Equal(object.Cast[object.Str](other))
	})
}

func (r record) has(name object.Value) bool { return r.index(name) >= 0 }

func (r record) updated(source record) record {
	r = record{slices.Clone(r.names), slices.Clone(r.values)}
	for i, name := range source.names {
		if at := r.index(name); at >= 0 {
			r.values[at] = source.values[i]
		} else {
			r = record{append(r.names, name), append(r.values, source.values[i])}
		}
	}
	return r
}

// requireRecord reads a dict that has just these names, in this order.
func (tr *translator) requireRecord(dict *ssa.Value, names []object.Value) record {
	r, isDict := record{names: names}, tr.requireShape(dict, object.DictType.Root())
	needs := tr.require(ssa.Eq, tr.Load(dictSize, dict, isDict), tr.Int(int64(len(names))))
	for i, name := range names {
		table := tr.Load(dictTable, dict, isDict)
		tr.require(ssa.Eq, tr.Load(nth(entryKeys, i), tr.load(tableKeys, table), needs), tr.constant(name))
		r.values = append(r.values, tr.Load(nth(entryValues, i), tr.load(tableValues, table), needs))
	}
	return r
}

func (tr *translator) interleave(r record) (namesAndValues []*ssa.Value) {
	for i, name := range r.names {
		namesAndValues = append(namesAndValues, tr.constant(name), r.values[i])
	}
	return namesAndValues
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
		dict = tr.construct(object.DictType, keywordDict, tr.interleave(r)...)
	}
	tr.records[dict] = r
	return dict
}

// keywordsOf returns what a BuildDict holds, if that is nothing, or the keywords before a ** in a call.
func (tr *translator) keywordsOf(in *regcode.Instruction) (r record, ok bool) {
	operands := tr.frame.List(in.D)
	if next := &tr.frame.Instructions[in.PC+1]; len(operands) > 0 && (next.Op != regcode.DictMerge || next.B != in.A) {
		return r, false
	}
	for ; len(operands) > 0; operands = operands[2:] {
		name, ok := known(tr.operand(operands[0]))
		if !ok || !name.Is(object.StrType) || r.has(name) || len(operands) > maxStepOperands {
			return r, false
		}
		r = record{append(r.names, name), append(r.values, tr.read(operands[1]))}
	}
	return r, true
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

// mergeKeywords translates a DictMerge or a DictUpdate that involves a record, if it can.
func (tr *translator) mergeKeywords(in *regcode.Instruction) bool {
	fr := tr.frame
	target, isRecord := tr.records[tr.operand(in.B)]
	source, fromRecord := tr.records[tr.operand(in.C)]
	isRecord = isRecord && fr.isTemporary(int(in.B))
	if form, ok := tr.onlySpread(); ok && isRecord && !fromRecord {
		source, fromRecord = tr.requireRecord(tr.read(in.C), form.Names), true
	}
	switch next := &fr.Instructions[in.PC+1]; {
	case isRecord && fromRecord && (in.Op == regcode.DictUpdate || !slices.ContainsFunc(source.names, target.has)):
		tr.write(in.B, tr.newRecord(target.updated(source)))
	case !tr.confident():
		return false
	case isRecord && len(target.names) == 0 && next.Op == regcode.CallSpread && next.D == in.B:
		// A call only reads its dict, so it need not have a copy.
		tr.requireShape(tr.read(in.C), object.DictType.Root())
		tr.write(in.B, tr.read(in.C))
	case fromRecord && in.Op == regcode.DictUpdate:
		tr.requireShape(tr.read(in.B), object.DictType.Root())
		tr.call(storeKeywords, append([]*ssa.Value{tr.thread, tr.read(in.B)}, tr.interleave(source)...)...)
	default:
		return false
	}
	return true
}

func storeKeywords(t *object.Thread, d *object.Dict, namesAndValues []object.Value) (err error) {
	for ; len(namesAndValues) > 0 && err == nil; namesAndValues = namesAndValues[2:] {
		err = d.Set(t, namesAndValues[0], namesAndValues[1])
	}
	return err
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

// A spreader makes the calls of one CallSpread, which nearly always have the same keywords.
type spreader struct{ names *object.Tuple }

func (s *spreader) call(t *object.Thread, callee, positional object.Value, kwargs *object.Dict) (object.Value, error) {
	items, err := t.Items(positional)
	if err != nil {
		return object.Null, err
	}
	var few [12]object.Value
	if kwargs.Len() == 0 || len(items)+kwargs.Len() > len(few) || t.Shared {
		return t.CallDict(callee, items, kwargs)
	}
	args, names := append(few[:0], items...), s.names
	for name, value, next := kwargs.Next(0); !name.IsNull(); name, value, next = kwargs.Next(next) {
		if names.Len() != kwargs.Len() || names.At(len(args)-len(items)) != name {
			s.remember(kwargs)
			return t.CallDict(callee, items, kwargs)
		}
		args = append(args, value)
	}
	return t.CallKw(callee, args, names)
}

// remember keeps the first set of keywords that are all plain strs.
func (s *spreader) remember(kwargs *object.Dict) {
	if s.names != nil {
		return
	}
	var names []object.Value
	for name := range kwargs.All {
		if names = append(names, name); !name.Is(object.StrType) {
			return
		}
	}
	s.names = object.NewTuple(names...)
}

// spreadCall makes an ordinary call for each form that the arguments may have.
func (tr *translator) spreadCall(in *regcode.Instruction) *ssa.Value {
	if result := tr.callExtended(in); result != nil {
		return result
	}
	keywords, hasKeywords := tr.records[tr.operand(in.D)]
	list, hasItems := tr.displays[tr.operand(in.C)]
	items := list.items
	if hasItems = hasItems && list.rest == nil; !hasItems {
		spread, ok := tr.spread(tr.operand(in.C))
		items, hasItems = values(spread), ok
	}
	hasKeywords = hasKeywords || in.D == regcode.NullOperand
	callee := tr.object(0, in.B)
	if hasItems && hasKeywords {
		return tr.callSpreading(callee, items, keywords)
	}
	var cases []func() *ssa.Value
	for _, form := range tr.frame.site.Spreads {
		if !tr.unshared() || hasItems && form.Length != len(items) || hasKeywords && !slices.Equal(form.Names, keywords.names) {
			continue
		}
		cases = append(cases, func() *ssa.Value {
			items, keywords := items, keywords
			if !hasItems {
				items = tr.requireItems(tr.read(in.C), form)
			}
			if !hasKeywords {
				keywords = tr.requireRecord(tr.read(in.D), form.Names)
			}
			return tr.callSpreading(callee, items, keywords)
		})
	}
	return tr.firstOf(tr.expectsNoOthers(len(cases)), func() *ssa.Value {
		return tr.callSpreadingAnything(callee, in, hasKeywords && len(keywords.names) == 0)
	}, cases...)
}

func (tr *translator) callSpreading(callee input, items []*ssa.Value, keywords record) *ssa.Value {
	var args []input
	for _, v := range slices.Concat(items, keywords.values) {
		args = append(args, input{v, unknown})
	}
	if len(keywords.names) == 0 {
		return tr.callValue(callee, args, nil)
	}
	return tr.callValue(callee, args, object.NewTuple(keywords.names...))
}

func (tr *translator) callSpreadingAnything(callee input, in *regcode.Instruction, hasNoKeywords bool) *ssa.Value {
	positional := tr.object(1, in.C)
	return tr.valueByShape(positional.Value, positional.seen, tr.stepValue, func(shape *object.Shape) valuePath {
		if shape != object.TupleType.Root() && shape != object.ListType.Root() {
			return nil
		}
		return func(*ssa.Value) *ssa.Value {
			kwargs := tr.Null()
			if !hasNoKeywords {
				kwargs = tr.read(in.D)
				tr.requireShape(kwargs, object.DictType.Root())
			}
			return tr.call((*spreader).call, pointerTo(tr, new(spreader)), tr.thread, callee.Value, positional.Value, kwargs)
		}
	})
}

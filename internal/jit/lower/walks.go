package lower

import (
	"strings"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// Iteration of dicts and sets. Anything that would raise is left to the interpreter.

// builtinName is empty for a class, which could call itself anything.
func builtinName(typ *object.Type) string {
	if typ.IsHeap() {
		return ""
	}
	return typ.MessageName()
}

// dictView makes what the method keys, values or items gives.
func (tr *translator) dictView(method string, dict *ssa.Value) *ssa.Value {
	return tr.allocate(object.BuiltinTypeNamed("dict_"+method), 2, part{viewedDict, dict})
}

// walkPath is iteratorPath for a dict, a view of one or a set.
func (tr *translator) walkPath(v *ssa.Value, typ *object.Type) valuePath {
	iterator, size, isView := "dict_keyiterator", dictSize, false
	switch name := builtinName(typ); name {
	case "dict", "collections.defaultdict":
	case "dict_keys", "dict_values", "dict_items":
		iterator, isView = strings.TrimSuffix(name, "s")+"iterator", true
	case "set", "frozenset":
		iterator, size = "set_iterator", setSize
	default:
		return nil
	}
	if !tr.unshared() {
		return nil
	}
	return func(needs *ssa.Value) *ssa.Value {
		source := v
		if isView {
			source = tr.Load(viewedDict, v, needs)
		}
		count := tr.Load(size, source, needs)
		return tr.allocate(object.BuiltinTypeNamed(iterator), tableIteratorPool,
			part{walkSource, source}, part{walkPosition, tr.Int(0)}, part{walkSize, count}, part{walkRemaining, count})
	}
}

// walkStepper is stepperFor for the iterators that walkPath makes.
func (tr *translator) walkStepper(it *ssa.Value, typ *object.Type) stepper {
	name, size := builtinName(typ), dictSize
	switch name {
	case "dict_keyiterator", "dict_valueiterator", "dict_itemiterator":
	case "set_iterator":
		size = setSize
	default:
		return nil
	}
	if !tr.unshared() {
		return nil
	}
	return func(needs *ssa.Value) func(*join) *ssa.Value {
		source := tr.Load(walkSource, it, needs)
		exists := tr.require(ssa.Ne, source, tr.Null())
		tr.require(ssa.Eq, tr.Load(size, source, exists), tr.Load(walkSize, it, needs))
		if name != "set_iterator" {
			tr.requireNoSurplus(it, source, exists)
		}
		return func(exhausted *join) *ssa.Value {
			var ended join
			var item, position *ssa.Value
			if position = tr.Load(walkPosition, it, needs); name == "set_iterator" {
				item, position = tr.nextInSet(source, position, &ended)
			} else {
				item, position = tr.nextInDict(name, source, position, exists, &ended)
			}
			tr.Store(walkPosition, it, position)
			tr.Store(walkRemaining, it, tr.Op(ssa.Sub, tr.Load(walkRemaining, it, needs), tr.Int(1)))
			block, hints := tr.Block, tr.hints
			tr.merge(ended)
			tr.Store(walkSource, it, tr.Null())
			tr.arrive(exhausted)
			tr.Block, tr.hints = block, hints
			return item
		}
	}
}

// requireNoSurplus catches a dict that has kept its size but gained keys.
func (tr *translator) requireNoSurplus(it, dict, needs *ssa.Value) {
	var fine join
	position := tr.Load(walkPosition, it, needs)
	tr.leaveUnless(&fine, ssa.Le, tr.Load(walkRemaining, it, needs), tr.Int(0))
	tr.leaveUnless(&fine, ssa.Lt, position, tr.load(tableUsed, tr.Load(dictTable, dict, needs)))
	tr.goCold()
	tr.require(ssa.Lt, tr.callReading(dictMemory, (*object.Dict).PositionFrom, dict, position), tr.Int(0))
	tr.arrive(&fine)
	tr.merge(fine)
}

func (tr *translator) nextInDict(iterator string, dict, position, needs *ssa.Value, ended *join) (item, following *ssa.Value) {
	table := tr.Load(dictTable, dict, needs)
	keys := tr.load(tableKeys, table)
	exists := tr.leaveUnless(ended, ssa.Below, position, tr.load(tableUsed, table))
	position = tr.either(just(position), tr.rarely(func() *ssa.Value {
		later := tr.callReading(dictMemory, (*object.Dict).PositionFrom, dict, position)
		tr.leaveUnless(ended, ssa.Ge, later, tr.Int(0))
		return later
	}), ssa.Ne, tr.LoadIndexed(entryKeys, keys, position, exists), tr.Null())
	following = tr.Op(ssa.Add, position, tr.Int(1))
	key, value := tr.LoadIndexed(entryKeys, keys, position, tr.Anchor()), tr.LoadIndexed(entryValues, tr.load(tableValues, table), position, tr.Anchor())
	switch iterator {
	case "dict_keyiterator":
		return key, following
	case "dict_valueiterator":
		return value, following
	}
	return tr.newTuple(key, value), following
}

func (tr *translator) nextInSet(set, position *ssa.Value, ended *join) (item, following *ssa.Value) {
	position = tr.callReading(dictMemory, (*object.Set).PositionFrom, set, position)
	exists := tr.leaveUnless(ended, ssa.Ge, position, tr.Int(0))
	keys := tr.load(tableKeys, tr.Load(setTable, set, exists))
	return tr.LoadIndexed(entryKeys, keys, position, exists), tr.Op(ssa.Add, position, tr.Int(1))
}

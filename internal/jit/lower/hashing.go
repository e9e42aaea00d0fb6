package lower

import (
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// The __hash__ of a key, such as a member of an enumeration or a dataclass, is called from machine code and often
// inlined. Go then searches the table.

// A keyedOperation is the rest of an operation on a dict or a set. Its operands are that, the key and any value.
type keyedOperation struct {
	use string // of the key, for an error
	run func(t *object.Thread, hash int, operands []object.Value) (object.Value, error)
}

const (
	asDictKey    = "dict key"
	asSetElement = "set element"
)

func findInDict(t *object.Thread, hash int, operands []object.Value) (object.Value, error) {
	return object.Cast[object.Dict](operands[0]).GetHashed(t, operands[1], hash)
}

func subscriptDict(t *object.Thread, hash int, operands []object.Value) (object.Value, error) {
	found, err := findInDict(t, hash, operands)
	if found.IsNull() && err == nil {
		found, err = t.CallSpecial(operands[0], nameMissing, operands[1])
	}
	if err != nil {
		return object.Null, err
	}
	return keyErrorIfNull(t, found, operands[1:])
}

func getFromDict(t *object.Thread, hash int, operands []object.Value) (object.Value, error) {
	found, err := findInDict(t, hash, operands)
	if found.IsNull() {
		found = operands[2]
	}
	return found, err
}

func isInDict(t *object.Thread, hash int, operands []object.Value) (object.Value, error) {
	found, err := findInDict(t, hash, operands)
	return object.Bool(!found.IsNull()), err
}

func storeInDict(t *object.Thread, hash int, operands []object.Value) (object.Value, error) {
	return object.None, object.Cast[object.Dict](operands[0]).SetHashed(t, operands[1], hash, operands[2])
}

func isInSet(t *object.Thread, hash int, operands []object.Value) (object.Value, error) {
	found, err := object.Cast[object.Set](operands[0]).ContainsHashed(t, operands[1], hash)
	return object.Bool(found), err
}

func storeInSet(t *object.Thread, hash int, operands []object.Value) (object.Value, error) {
	return object.None, object.Cast[object.Set](operands[0]).AddHashed(t, operands[1], hash)
}

var nameMissing = object.Intern("__missing__")

// withHash carries out an operation, by way of general unless the key has a __hash__ written in Python.
func (tr *translator) withHash(op keyedOperation, table *ssa.Value, key input, general func() *ssa.Value, value ...*ssa.Value) *ssa.Value {
	if !tr.canFinish() || !tr.confident() {
		return general()
	}
	how := finisher{
		extras: append([]*ssa.Value{table, key.Value}, value...),
		run: func(t *object.Thread, returned object.Value, operands []object.Value) (object.Value, error) {
			hash, err := t.CheckHash(returned)
			if err != nil {
				return object.Null, t.UnusableKey(err, operands[1], op.use)
			}
			return op.run(t, hash, operands)
		},
		rescue: func(t *object.Thread, failure error, operands []object.Value) (object.Value, error) {
			return object.Null, t.UnusableKey(failure, operands[1], op.use)
		},
	}
	return tr.valueByShape(key.Value, key.seen, general, func(shape *object.Shape) valuePath {
		call := tr.specialPath(shape, "__hash__", key)
		if call == nil || shape.Kind == object.KindSet { // which stands for a frozenset if it has no hash
			return nil
		}
		return func(needs *ssa.Value) *ssa.Value {
			returned := tr.completing(how, func() *ssa.Value { return call(needs) })
			return tr.call(how.run, append([]*ssa.Value{tr.thread, returned}, how.extras...)...)
		}
	})
}

package vm

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A generator that goes straight from the call that made it to a for loop is known to nothing else.
// So it dies when the loop is left, and its finally clauses run there and then, with no collection.

// ownedByLoop is a Generator's Owner. Its bits keep the word from looking like an address.
const ownedByLoop = exitTag

// isMadeForLoop reports whether the result of a frame goes straight to a for loop.
func isMadeForLoop(f *frame) bool {
	caller := f.back()
	return f.Exit == toRegister && caller.routine().FeedsLoop(caller.at(caller.PC))
}

// giveToLoop is for the result of a call that only a loop will see. It is new if the callee is its own function.
func giveToLoop(result, callee value) {
	if callee.Is(object.MethodType) {
		callee = object.Cast[object.BoundMethod](callee).Func
	}
	if g := object.Cast[object.Generator](result); result.Is(object.GeneratorType) && frameOf(g).Function.Value() == callee {
		g.Owner = ownedByLoop
	}
}

// CallForLoop is Thread.CallStacked for an instruction that feeds a loop.
func CallForLoop(t *thread, callee value, args []value, kw *object.Tuple) (value, error) {
	result, err := t.CallStacked(callee, args, kw)
	if err == nil {
		giveToLoop(result, callee)
	}
	return result, err
}

var nameIter = object.Intern("__iter__")

// IterForLoop is Thread.Iter for an iterator that only a loop will see.
func IterForLoop(t *thread, iterable value) (value, error) {
	iterator, err := t.Iter(iterable)
	if err == nil && iterator.Is(object.GeneratorType) && iterator != iterable {
		giveToLoop(iterator, iterable.Type().Lookup(nameIter).OrNone())
	}
	return iterator, err
}

// Abandon finalises the iterator of a loop that is left early, if the loop owned it.
func Abandon(t *thread, iterator value) (value, error) {
	g := object.Cast[object.Generator](iterator)
	if !iterator.OrNone().Is(object.GeneratorType) || g.Owner != ownedByLoop {
		return object.None, nil
	}
	_, err := object.GeneratorType.Slots.Del(t, iterator)
	if g.State == object.GeneratorSuspended && g.Owner == ownedByLoop {
		finishQuietly(t, g) // it ignored GeneratorExit, and is not asked twice
	}
	return object.None, err
}

func abandon(t *thread, f *frame, in *regcode.Instruction) (value, error) {
	return Abandon(t, f.get(in.B))
}

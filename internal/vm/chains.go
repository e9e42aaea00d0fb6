package vm

import (
	"slices"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/text"
)

// A chain is a few adjacent instructions, each of which uses up the result of the one before. The
// interpreter runs them together, and never makes the objects between them. No Python code runs
// meanwhile, and a chain ends before an instruction that might raise.

// isWatched reports whether an instruction must go through the dispatch loop, for a probe, a tracer or a trap.
func isWatched(in *instruction) bool { return in.Form >= trap }

// Misses remembers the verdict of judgeSources, in the instructions that can go on with a chain.
const usesUpSources, keepsSources = 1, 2

// usesUp reports whether nothing can see what a register holds after an instruction that reads it and does not jump.
func (f *frame) usesUp(in *instruction, register int32) bool {
	return f.isTemporary(register) && (in.Misses == usesUpSources || judgeSources(f, in))
}

func (f *frame) isTemporary(register int32) bool { return int(register) > f.Routine.KeptRegisters }

func judgeSources(f *frame, in *instruction) bool {
	if in.Misses == keepsSources {
		return false
	}
	r := f.routine()
	var survivors []regcode.Operand
	r.Operands(in, func(source regcode.Operand) {
		if f.isTemporary(source) && knownLiveness(r).Before(int(in.PC)+1).Has(source) {
			survivors = append(survivors, source)
		}
	}, func(dest regcode.Operand) {
		survivors = slices.DeleteFunc(survivors, func(source regcode.Operand) bool { return source == dest })
	})
	if len(survivors) == 0 {
		in.Misses = usesUpSources
	} else {
		in.Misses = keepsSources
	}
	return len(survivors) == 0
}

// chainWide runs an operator on ints of up to 128 bits, and those that go on with its result
// (numeric_hash64). It returns the next instruction, or nil if it did nothing.
func chainWide(t *thread, f *frame, in *instruction, a, b value) *instruction {
	x, ok := a.ExactWide()
	y, alsoOK := b.ExactWide()
	if !ok || !alsoOK {
		return nil
	}
	if x, ok = wideOperation(in, x, y); !ok {
		return nil
	}
	for {
		next := advance(in, 1)
		// A mask is usually a global. Loading it early, or twice, has no effect.
		if next.Form == readGlobal && next.A != in.A && f.isTemporary(min(next.A, in.A)) {
			cache := cachedGlobal(next)
			if cache.Globals != f.Function.Globals || cache.Current.IsNull() {
				break
			}
			next = f.finish(next, cache.Current)
		}
		if next.Op-regcode.Add > regcode.Xor-regcode.Add || isWatched(next) || (next.B == in.A) == (next.C == in.A) || !f.usesUp(next, in.A) {
			break
		}
		if y, ok = f.get(next.B ^ next.C ^ in.A).ExactWide(); !ok {
			break
		}
		left, right := x, y
		if next.C == in.A {
			left, right = y, x
		}
		if y, ok = wideOperation(next, left, right); !ok {
			break
		}
		x, in = y, next
	}
	return f.finish(in, t.WideInt(x))
}

func wideOperation(in *instruction, x, y bigint.Wide) (bigint.Wide, bool) {
	return object.WideOperation(object.BinaryOp(in.Op-regcode.Add), x, y)
}

// chainConcat runs an Add of two strs and those that add more to its result, while that stays short; a long
// str has room of its own to grow. It returns the next instruction, or nil if it did nothing.
func chainConcat(t *thread, f *frame, in *instruction, a, b value) *instruction {
	var scratch [96]byte
	first, piece := object.Cast[object.Str](a), object.Cast[object.Str](b)
	if len(first.Text())+len(piece.Text()) > len(scratch) {
		return nil
	}
	free, length, last := text.Put(text.Put(scratch[:], first.Text()), piece.Text()), first.Len()+piece.Len(), in
	for {
		next := advance(last, 1)
		if next.Op != regcode.Add || next.B != last.A || next.C == last.A || isWatched(next) || !f.usesUp(next, last.A) {
			break
		}
		operand := f.get(next.C)
		if piece = object.Cast[object.Str](operand); !operand.Is(object.StrType) || len(piece.Text()) > len(free) {
			break
		}
		free, length, last = text.Put(free, piece.Text()), length+piece.Len(), next
	}
	size := len(scratch) - len(free)
	if last == in || size == len(first.Text()) {
		return nil // to add nothing gives the same object
	}
	return f.finish(last, t.CopyText(text.View(scratch[:size]), length).Value())
}

// unpacksOnly reports whether an instruction is an Unpack that is the only reader of a register.
func (f *frame) unpacksOnly(in *instruction, register int32) bool {
	return in.Form == unpackTuple && in.B == register && f.usesUp(in, register)
}

// chainUnpacking runs a ForIter over a zip of lists, or an enumerate of a list or of such a zip, and the Unpacks
// that take the item apart (container_comprehensions). It returns the next instruction, or nil if it did nothing.
func chainUnpacking(t *thread, f *frame, in *instruction, iterator value) *instruction {
	unpack := advance(in, 1)
	if !f.unpacksOnly(unpack, in.A) || t.Shared {
		return nil
	}
	dests := (*operandList)(unpack.Cache)
	if iterator.Is(object.ZipType) {
		if !scatterZipped(f, object.Cast[object.Zip](iterator), dests) {
			return nil
		}
		return advance(unpack, 1)
	}
	e, next := object.Cast[object.Enumerate](iterator), advance(unpack, 1)
	following := smallSum(e.Count, object.SmallInt(1))
	if dests.count != 2 || following.IsNull() {
		return nil
	}
	if source := object.Cast[object.ListIterator](e.Source); e.Source.Is(object.ListIteratorType) {
		item, sure := source.Peek()
		if !sure {
			return nil
		}
		source.Index++
		f.set(dests.at(0), e.Count)
		f.set(dests.at(1), item)
	} else if e.Source.Is(object.ZipType) && f.unpacksOnly(next, dests.at(1)) && !slices.Contains(f.list(next), dests.at(0)) &&
		scatterZipped(f, object.Cast[object.Zip](e.Source), (*operandList)(next.Cache)) {
		f.set(dests.at(0), e.Count)
		next = advance(next, 1)
	} else {
		return nil
	}
	e.Count = following
	return next
}

// scatterZipped stores the next item of each source, or else changes nothing.
func scatterZipped(f *frame, z *object.Zip, dests *operandList) bool {
	var items [4]value
	sources, n := z.Sources, int(dests.count)
	if sources.Len() != n || uint(n-1) >= uint(len(items)) {
		return false
	}
	for i := range n {
		source, sure := object.Cast[object.ListIterator](sources.At(i)), sources.At(i).Is(object.ListIteratorType)
		if sure {
			items[i%len(items)], sure = source.Peek()
		}
		if !sure {
			for taken := range i {
				object.Cast[object.ListIterator](sources.At(taken)).Index--
			}
			return false
		}
		source.Index++ // at once, since a source may be there twice
	}
	for i := range n {
		f.set(dests.at(int32(i)), items[i%len(items)])
	}
	return true
}

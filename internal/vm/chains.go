package vm

import (
	"slices"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A chain is a few adjacent instructions, each of which uses up the result of the one before. The
// interpreter runs them together, and never makes the objects between them. No Python code runs
// meanwhile, and a chain ends before an instruction that might raise.

// isWatched reports whether an instruction must go through the dispatch loop, for a probe, a tracer or a trap.
func isWatched(in *instruction) bool { return in.Form >= trap }

// usesUp reports whether nothing can read a register after the instruction, which does not jump.
func (f *frame) usesUp(in *instruction, register int32) bool {
	r := f.routine()
	return int(register) >= r.FirstTemp && (in.A == register || !knownLiveness(r).Before(int(in.PC)+1).Has(register))
}

// usesUpSources in the Misses of an operator or an Unpack remembers that it uses up the temporaries that it reads.
const usesUpSources = 1

// usesUpOperands reports whether an operator uses up those of its operands that are temporaries.
func (f *frame) usesUpOperands(in *instruction) bool {
	for _, operand := range [...]int32{in.B, in.C} {
		if int(operand) >= f.routine().FirstTemp && !f.usesUp(in, operand) {
			return false
		}
	}
	in.Misses = usesUpSources
	return true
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
		if next.Form == readGlobal && next.A != in.A && int(min(next.A, in.A)) >= f.routine().FirstTemp {
			cache := cachedGlobal(next)
			if cache.Globals != f.Function.Globals || cache.Current.IsNull() {
				break
			}
			next = f.finish(next, cache.Current)
		}
		if next.Op-regcode.Add > regcode.Xor-regcode.Add || isWatched(next) || (next.B == in.A) == (next.C == in.A) ||
			int(in.A) < f.routine().FirstTemp || next.Misses != usesUpSources && !f.usesUpOperands(next) {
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

// unpacksOnly reports whether an instruction is an Unpack that is the only reader of a register.
func (f *frame) unpacksOnly(in *instruction, register int32) bool {
	return in.Form == unpackTuple && in.B == register && (in.Misses == usesUpSources || f.checkUnpack(in))
}

func (f *frame) checkUnpack(in *instruction) bool {
	if !f.usesUp(in, in.B) && (int(in.B) < f.routine().FirstTemp || !slices.Contains(f.list(in), in.B)) {
		return false
	}
	in.Misses = usesUpSources
	return true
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
	if item := peekItem(e.Source); !item.IsNull() {
		object.Cast[object.ListIterator](e.Source).Index++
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

// peekItem returns the next item of a list's iterator if that is quick to get, and otherwise Null.
func peekItem(iterator value) value {
	if iterator.Is(object.ListIteratorType) {
		if item, sure := object.Cast[object.ListIterator](iterator).Peek(); sure {
			return item
		}
	}
	return value{}
}

// scatterZipped stores the next item of each source, or else changes nothing.
func scatterZipped(f *frame, z *object.Zip, dests *operandList) bool {
	var items [4]value
	sources, n := z.Sources, int(dests.count)
	if sources.Len() != n || uint(n-1) >= uint(len(items)) {
		return false
	}
	for i := range n {
		item := peekItem(sources.At(i))
		if item.IsNull() {
			for taken := range i {
				object.Cast[object.ListIterator](sources.At(taken)).Index--
			}
			return false
		}
		object.Cast[object.ListIterator](sources.At(i)).Index++ // at once, since a source may be there twice
		items[i%len(items)] = item
	}
	for i := range n {
		f.set(dests.at(int32(i)), items[i%len(items)])
	}
	return true
}

package regcode

import (
	"unsafe"

	"github.com/krait/krait/internal/formatspec"
	"github.com/krait/krait/internal/object"
)

// Formatting a plain number has no effects and, with a sound constant spec,
// cannot fail. So the Format of an f-string's field may pass a number on
// unchanged, for BuildString to write straight into the result (text_log_parsing).

// The bits of a Format's Sub that say which values it passes on.
const (
	DefersInts   = 1 << iota // immediate ones
	DefersFloats             // plain ones
)

// maxDeferredSize bounds what a spec can add to a number, so that nothing need be reserved for it.
const maxDeferredSize = 256

// A FieldSpec is a constant format spec, parsed for each kind of number.
type FieldSpec struct{ Int, Float formatspec.Spec }

// FieldSpec returns the spec for a number that is piece i of a BuildString, or nil if it has none.
func (in *Instruction) FieldSpec(i int) *FieldSpec {
	if in.Cache == nil {
		return nil
	}
	return (*(*[]*FieldSpec)(in.Cache))[i]
}

func (tr *translator) buildString(count int) {
	list := tr.popList(count)
	var specs []*FieldSpec
	// The pieces were computed in order, so one walk backwards finds them all.
	pc := len(tr.Instructions)
	for i := count - 1; i >= 0; i-- {
		piece := tr.List(list)[i]
		if piece < tr.home(0) {
			continue
		}
		for pc--; pc >= tr.blockStart && tr.Instructions[pc].A != piece; {
			pc--
		}
		if pc < tr.blockStart || tr.Instructions[pc].Op != Format || *tr.useCount(piece) > 0 {
			break
		}
		if spec := tr.deferNumbers(&tr.Instructions[pc]); spec != nil {
			if specs == nil {
				specs = make([]*FieldSpec, count)
			}
			specs[i] = spec
		}
	}
	if in := tr.produce(BuildString, 0, 0, list); specs != nil {
		kept := specs
		in.Cache = unsafe.Pointer(&kept)
	}
}

// deferNumbers sets a Format's Sub, and returns its spec if it has one.
func (tr *translator) deferNumbers(format *Instruction) *FieldSpec {
	if format.C == NullOperand {
		format.Sub = DefersInts | DefersFloats
		return nil
	}
	if format.C >= 0 || !tr.Constants[^format.C].Is(object.StrType) {
		return nil
	}
	var spec FieldSpec
	var intErr, floatErr error
	text := object.Cast[object.Str](tr.Constants[^format.C]).Text()
	if spec.Int, intErr = formatspec.Parse(text, "int", formatspec.ForInt); intErr == nil && spec.Int.Type != 'c' && spec.Int.Size() <= maxDeferredSize {
		format.Sub |= DefersInts
	}
	if spec.Float, floatErr = formatspec.Parse(text, "float", formatspec.ForFloat); floatErr == nil && spec.Float.Size() <= maxDeferredSize {
		format.Sub |= DefersFloats
	}
	return &spec
}

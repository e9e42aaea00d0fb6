package lower

import (
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// A call of a functools.partial is one of its function, if its arguments have always had one form there.

var (
	partialFunction = pointerField(unsafe.Offsetof(object.Partial{}.Function), functionParts)
	partialArgs     = pointerField(unsafe.Offsetof(object.Partial{}.Args), functionParts)
	partialKeywords = pointerField(unsafe.Offsetof(object.Partial{}.Keywords), functionParts)
)

func (tr *translator) partialPath(callee input, shape *object.Shape, args []input, kw *object.Tuple) valuePath {
	inside := callee.seen.Partial
	if inside == nil || !profile.IsPartial(shape.Type) || len(inside.Spreads) != 1 || !tr.unshared() {
		return nil
	}
	form, given := inside.Spreads[0], len(args)-kw.Len()
	return func(needs *ssa.Value) *ssa.Value {
		items := tr.requireItems(tr.Load(partialArgs, callee.Value, needs), form)
		for _, item := range items {
			tr.require(ssa.Ne, tr.shapeOf(item, nil), pointerTo(tr, object.BuiltinTypeNamed("functools._PlaceholderType").Root()))
		}
		keywords := tr.requireRecord(tr.Load(partialKeywords, callee.Value, needs), form.Names)
		function := input{tr.Load(partialFunction, callee.Value, needs), &inside.Operands[0]}
		return tr.callSpreading(function, slices.Concat(items, values(args[:given])), keywords.updated(record{kw.Items(), values(args[given:])}))
	}
}

package lower

import (
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

func (tr *translator) variable(in *regcode.Instruction) bool {
	fr := tr.frame
	switch op := in.Op; op {
	case regcode.Move:
		tr.write(in.A, tr.operand(in.B))
	case regcode.CheckBound, regcode.DeleteLocal:
		if v := tr.operand(in.B); tr.wides[v] == nil {
			tr.Guard(ssa.Ne, v, tr.Null())
		}
		if op == regcode.DeleteLocal {
			tr.write(in.A, tr.Null())
		}
	case regcode.MakeCell:
		tr.write(in.A, tr.allocate(object.CellType, 2, part{cellContents, tr.read(in.B)}))
	case regcode.CopyFree:
		tr.copyFree(fr.List(in.D))
	case regcode.LoadCell, regcode.DeleteCell:
		cell := tr.read(in.B)
		contents := tr.Load(cellContents, cell, tr.requireCell(cell))
		tr.Guard(ssa.Ne, contents, tr.Null())
		if op == regcode.DeleteCell {
			tr.Store(cellContents, cell, tr.Null())
		} else {
			tr.write(in.A, contents)
		}
	case regcode.StoreCell:
		tr.requireCell(tr.read(in.B))
		tr.Store(cellContents, tr.read(in.B), tr.read(in.C))
	case regcode.LoadGlobal, regcode.LoadName:
		if op == regcode.LoadName && !tr.isGlobals(in.B) {
			return false
		}
		tr.write(in.A, tr.loadGlobal(tr.name(in.D)))
	case regcode.StoreGlobal:
		tr.storeGlobal(tr.name(in.D), tr.read(in.B))
	case regcode.StoreName:
		if !tr.isGlobals(in.B) {
			return false
		}
		tr.storeGlobal(tr.name(in.D), tr.read(in.C))
	default:
		return false
	}
	return true
}

// requireCell guards against bytecode that the compiler would not have written.
func (tr *translator) requireCell(v *ssa.Value) *ssa.Value {
	if tr.fixedShape(v) == nil {
		tr.Guard(ssa.Ne, v, tr.Null())
	}
	return tr.requireShape(v, object.CellType.Root())
}

// copyFree relies on a function's closure having a cell for each free variable of its code.
func (tr *translator) copyFree(registers []regcode.Operand) {
	fr := tr.frame
	fn, isKnown := known(fr.function)
	needs := tr.Anchor()
	closure := tr.Load(functionClosure, fr.function, needs)
	if !isKnown {
		needs = tr.Guard(ssa.Eq, tr.Load(tupleLength, closure, tr.Guard(ssa.Ne, closure, tr.Null())), tr.Int(int64(len(registers))))
	}
	for i, register := range registers {
		var cell *ssa.Value
		if isKnown && i < object.Cast[object.Function](fn).Closure.Len() {
			cell = tr.constant(object.Cast[object.Function](fn).Closure.At(i))
		} else {
			cell = tr.Load(nth(tupleItems, i), closure, needs)
		}
		tr.write(register, cell)
	}
}

func (tr *translator) isGlobals(o regcode.Operand) bool {
	return tr.operand(o) == tr.constant(tr.frame.target.Globals.Value())
}

// isSteady reports whether a binding is likely to keep its value.
func isSteady(b *object.Binding) bool {
	if b.Changes == 0 || b.Current.IsNull() {
		return b.Changes < 3
	}
	kind := b.Current.Kind()
	return b.Changes < 3 && (kind == object.KindFunction || kind == object.KindType || kind == object.KindBuiltin)
}

// boundValue gives the value of a binding that has one.
func (tr *translator) boundValue(b *object.Binding) *ssa.Value {
	if isSteady(b) {
		return tr.constant(tr.watch(b))
	}
	v := tr.load(bindingField(b), pointerTo(tr, b))
	tr.require(ssa.Ne, v, tr.Null())
	return v
}

// bindingField spreads bindings over several classes, so that a store to one spares most others.
func bindingField(b *object.Binding) ssa.Field {
	field := bindingCurrent
	field.Alias += ssa.Alias(b.Value().Bits() / 64 % bindingClasses)
	return field
}

func (tr *translator) hasPlainGlobals() bool {
	target := tr.frame.target
	return target.Globals.Value().Is(object.DictType) && target.Builtins.Is(object.DictType)
}

func (tr *translator) loadGlobal(name *object.Str) *ssa.Value {
	if !tr.hasPlainGlobals() {
		return tr.stepValue()
	}
	target := tr.frame.target
	global := target.Globals.Binding(tr.t, name)
	found := global
	if global.Current.IsNull() {
		found = object.Cast[object.Dict](target.Builtins).Binding(tr.t, name)
	}
	if found.Current.IsNull() || found != global && !isSteady(global) {
		return tr.stepValue()
	}
	if found != global && !tr.watch(global).IsNull() {
		tr.Watcher.Invalidate(tr.t)
	}
	return tr.firstOf(true, tr.stepValue, func() *ssa.Value { return tr.boundValue(found) })
}

func (tr *translator) storeGlobal(name *object.Str, v *ssa.Value) {
	if !tr.hasPlainGlobals() {
		tr.stepValue()
		return
	}
	// The fast path does not count changes, so it waits until their number has settled the matter.
	b := tr.frame.target.Globals.Binding(tr.t, name)
	if b.Changes < 3 || b.Watched || !tr.unshared() {
		tr.stepValue()
		return
	}
	tr.firstOf(true, tr.stepValue, func() *ssa.Value {
		binding := pointerTo(tr, b)
		slot := tr.load(bindingSlot, binding)
		tr.require(ssa.Eq, tr.load(bindingWatched, binding), tr.Int(0))
		tr.require(ssa.Ne, slot, tr.Null())
		tr.Store(pointerField(0, dictValues), slot, v)
		return tr.Store(bindingField(b), binding, v)
	})
}

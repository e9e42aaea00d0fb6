package object

import (
	"slices"
	"sync/atomic"
	"unsafe"
)

// A CodeTemplate is code that interpreters share. None sees it: each runs a copy, which has its own
// caches, and so is spared reading, compiling and translating it again.
type CodeTemplate struct {
	Code  *Code
	inner []*CodeTemplate // for each constant that is code, in order
	// Translation is the VM's register code for Code, as it is before any has run.
	Translation atomic.Pointer[Routine]
}

// NewCodeTemplate takes over code that has not run.
func NewCodeTemplate(code *Code) *CodeTemplate {
	template := &CodeTemplate{Code: code}
	for _, constant := range code.Consts.Items() {
		if constant.Is(CodeType) {
			template.inner = append(template.inner, NewCodeTemplate(Cast[Code](constant)))
		}
	}
	return template
}

// Copy returns the code for one interpreter.
func (template *CodeTemplate) Copy(t *Thread) (code *Code, err error) {
	code, inner := New[Code](CodeType), template.inner
	*code = *template.Code
	if code.Template = unsafe.Pointer(template); code.Consts.IsFlat() {
		return code, nil
	}
	code.Consts = NewTuple(code.Consts.Items()...)
	for i, constant := range code.Consts.Items() {
		if constant.Is(CodeType) {
			function, failure := inner[0].Copy(t)
			code.Consts.Items()[i], err, inner = ValueOrNone(function), failure, inner[1:]
		} else {
			code.Consts.Items()[i], err = t.unshared(constant)
		}
		if err != nil {
			return nil, err
		}
	}
	return code, nil
}

// ConstantFor returns what stands in a copy for a constant of its template's translation.
func (template *CodeTemplate) ConstantFor(t *Thread, code *Code, constant Value) (Value, error) {
	if constant.IsNull() || !needsCopy(constant) && !constant.Is(CodeType) {
		return constant, nil
	} else if i := slices.Index(template.Code.Consts.Items(), constant); i >= 0 {
		return code.Consts.At(i), nil
	}
	return t.unshared(constant)
}

// IsFlat reports whether a tuple holds only strs and static values. A search for cycles
// rewrites other tuples for a moment, so interpreters cannot share those.
func (tuple *Tuple) IsFlat() bool {
	return !slices.ContainsFunc(tuple.Items(), func(item Value) bool { return !item.IsStatic() && !item.Is(StrType) })
}

func needsCopy(v Value) bool {
	return v.Is(TupleType) && !Cast[Tuple](v).IsFlat() || v.Is(FrozenSetType)
}

// unshared copies the tuples in a constant that are not flat.
func (t *Thread) unshared(constant Value) (_ Value, err error) {
	if !needsCopy(constant) {
		return constant, nil
	}
	var items []Value
	if constant.Is(TupleType) {
		items = slices.Clone(Cast[Tuple](constant).Items())
	} else if items = slices.Collect(Cast[Set](constant).All); !slices.ContainsFunc(items, needsCopy) {
		return constant, nil
	}
	for i := range items {
		if items[i], err = t.unshared(items[i]); err != nil {
			return Null, err
		}
	}
	if constant.Is(TupleType) {
		return NewTuple(items...).Value(), nil
	}
	set, err := NewSetOf(t, FrozenSetType, items...)
	return ValueOrNone(set), err
}

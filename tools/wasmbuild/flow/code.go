package flow

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
)

// The largest functions that are inlined anywhere, and into hot ones, in instructions.
// Beyond these, the engine loses more time in compiling than it gains (object_raytracer).
const (
	tinySize        = 60
	smallSize       = 250
	deepestInlining = 3
)

// A rewriter holds a module's functions, by the index that calls use.
type rewriter struct {
	callees
	limit  int64 // a global
	isHot  func(name string) bool
	bodies map[int64][]byte
	small  map[int64]*function // nil for one that has been found not to be
}

func rewriteCode(code reader, names map[int64]string, limit int64, isHot func(name string) bool) ([]byte, error) {
	callees, err := findCallees(names)
	if err != nil {
		return nil, err
	}
	r := rewriter{callees, limit, isHot, map[int64][]byte{}, map[int64]*function{}}
	indices := slices.Sorted(maps.Keys(names)) // Go names all but the imports
	result := binary.AppendUvarint(nil, code.unsigned())
	for _, index := range indices {
		r.bodies[index] = code.vector()
	}
	if len(code) > 0 {
		return nil, errors.New("some of the module's functions have no name")
	}
	for _, index := range indices {
		result = appendVector(result, r.rewrite(index, names[index]))
	}
	return result, nil
}

func (r *rewriter) rewrite(index int64, name string) []byte {
	if name == outermostLoop {
		return setLimit(r.bodies[index], r.limit)
	}
	f := r.read(index)
	if f == nil {
		return r.bodies[index]
	}
	if mayUnwind(name) {
		f.checkLimit(r.limit)
	}
	largest := tinySize
	if r.isHot(name) {
		largest = smallSize
	}
	f.inlineCalls(f.isolateDispatch(), func(index int64, depth int) *function {
		if callee := r.inlinable(index); callee != nil && depth <= deepestInlining && callee.size() <= max(largest/depth, tinySize) {
			return callee
		}
		return nil
	})
	f.makeTables()
	f.shareNilPanics(r.sigpanic)
	f.unrollSmallMoves()
	f.publishStackPointer()
	body := binary.AppendUvarint(nil, uint64(len(f.locals)-1))
	for _, typ := range f.locals[1:] {
		body = append(body, 1, typ)
	}
	return encode(body, f.layOut())
}

// read returns a function's graph, or nil.
func (r *rewriter) read(index int64) *function {
	body, locals := reader(r.bodies[index]), []byte{i32}
	for range body.unsigned() {
		count := int(body.unsigned())
		locals = append(locals, slices.Repeat(body.take(1), count)...)
	}
	f := lift(simplify(decode(body)), r.callees)
	if f != nil {
		f.locals = locals
	}
	return f
}

func (r *rewriter) inlinable(index int64) *function {
	f, known := r.small[index]
	if !known && r.bodies[index] != nil && index != r.deferReturn {
		if target, ok := jumpTarget(r.bodies[index]); ok {
			return r.inlinable(target)
		}
		if f = r.read(index); f != nil && (f.size() < 0 || f.size() > smallSize) {
			f = nil
		}
		r.small[index] = f
	}
	return f
}

// jumpTarget recognises assembly that only jumps to another function, as all of sync/atomic does.
func jumpTarget(body reader) (index int64, ok bool) {
	if body.unsigned() != 1 {
		return 0, false
	}
	body.take(2)             // the copy of the stack pointer,
	code := decode(body)[2:] // and its loading
	if len(code) < 5 || !code[0].is(opI32Const, 0) || code[1].op != opCall || code[4].op != opReturn {
		return 0, false
	}
	return code[1].n, true
}

// callees are the functions of Go's runtime whose calls do not simply return.
type callees struct {
	neverReturn map[int64]bool // but unwind the engine's stack
	sigpanic    int64          // one of those, which a check for nil calls
	deferReturn int64          // a recovered panic resumes just before a call of it
}

func findCallees(names map[int64]string) (callees, error) {
	found := callees{neverReturn: map[int64]bool{}, deferReturn: -1}
	for index, name := range names {
		switch name {
		case "runtime.sigpanic":
			found.neverReturn[index], found.sigpanic = true, index
		case "runtime.morestack", "runtime.morestack_noctxt":
			found.neverReturn[index] = true
		case "runtime.deferreturn":
			found.deferReturn = index
		}
	}
	if found.deferReturn < 0 {
		return found, errors.New("the module does not name the functions of Go's runtime")
	}
	return found, nil
}

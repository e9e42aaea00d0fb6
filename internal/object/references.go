package object

import (
	"reflect"
	"unsafe"
)

// Every type can list its references because the walk reads its Go struct: each
// Value and each pointer to an object, at any depth of Go's own containers.

// A Referrer holds Values where reflection cannot find them, such as in words
// laid out by hand, and lists them itself.
type Referrer interface{ References(visit func(Value)) }

type scanner struct {
	visit func(Value)
	place func(*Value) // if not nil, also told of each word that holds a reference and can be overwritten
	bytes int
	seen  map[unsafe.Pointer]bool // Go allocations that are not objects
	todo  []reflect.Value
}

var (
	valueGoType  = reflect.TypeFor[Value]()
	objectGoType = reflect.TypeFor[Object]()
	// What these lead to belongs to the interpreter, not to the object that points at them.
	opaqueGoTypes = [...]reflect.Type{
		reflect.TypeFor[*Thread](), reflect.TypeFor[*Interpreter](), reflect.TypeFor[*Shape](),
		reflect.TypeFor[*Routine](), reflect.TypeFor[*Method](), reflect.TypeFor[*GetSet](),
	}
)

// References calls visit with each object that v refers to, and returns the
// bytes that v itself takes. The caller must be the only thread running.
func References(v Value, visit func(Value)) (bytes int) {
	if !v.IsPointer() {
		return 0
	}
	s := scanner{visit: visit}
	return s.measure(v)
}

func (s *scanner) measure(v Value) (bytes int) {
	s.bytes, s.seen = 0, nil
	s.object(v)
	s.drain()
	return s.bytes
}

func (s *scanner) value(v Value) {
	if !v.IsNull() {
		s.visit(v)
	}
}

func (s *scanner) values(values []Value) {
	for i := range values {
		s.word(&values[i])
	}
}

func (s *scanner) word(word *Value) {
	if s.value(*word); s.place != nil && !word.IsNull() {
		s.place(word)
	}
}

// ReferenceWords calls visit with each word of v that refers to an object.
// References that Go keeps in maps and interfaces have no such word.
func ReferenceWords(v Value, visit func(*Value)) {
	s := scanner{visit: func(Value) {}, place: visit}
	s.object(v)
	s.drain()
}

// Size returns the bytes of v's own structure and attributes, with the items of an int, a tuple or a list.
// An immediate takes only the word that holds it.
func (v Value) Size() int {
	if !v.IsPointer() {
		return WordSize
	}
	shape, words := v.Shape(), 0
	if shape.Type.Flags&hasPrefix != 0 {
		if words = 1 + int(shape.Inline); v.overflow() != nil {
			words += headerWords + len(v.overflow())
		}
	}
	switch shape.Kind {
	case KindInt:
		if Cast[BigInt](v).Form == Long {
			words += cap(v.Big().Bits())
		} else if shape.Type == IntType {
			return int(unsafe.Sizeof(BigInt{}))
		}
	case KindTuple:
		words += Cast[Tuple](v).Len()
	case KindList:
		if capacity := Cast[List](v).Cap(); capacity > 0 {
			words += headerWords + capacity
		}
	}
	return shape.Type.BasicSize() + words*WordSize
}

func (s *scanner) object(v Value) {
	shape := v.Shape()
	typ := shape.Type
	s.attributes(v, shape)
	s.bytes += v.Size()
	switch shape.Kind {
	case KindInt:
	case KindTuple:
		s.values(Cast[Tuple](v).Items())
	case KindList:
		s.values(Cast[List](v).Items())
	case KindGenerator:
		s.scan(reflect.ValueOf(Cast[Generator](v)).Elem())
		if f := Cast[Generator](v).Frame(); f != nil {
			s.frame(f)
		}
	case KindType:
		if cls := Cast[Type](v); cls.IsHeap() { // a built-in type's namespace is shared, and must stay out of reach
			s.bytes += cls.cacheBytes()
			s.values([]Value{cls.Dict().Value(), cls.MRO.Value(), cls.Bases.Value()})
		}
	case KindSet:
		table := Cast[Set](v).current()
		s.bytes += Cast[Set](v).TableBytes()
		s.values(unsafe.Slice(table.keys, table.capacity))
	case KindDict:
		s.dict(Cast[Dict](v))
		if typ.Layout != DictType {
			s.fields(reflect.NewAt(typ.Layout.goType, v.p).Elem(), 1)
		}
	default:
		s.scan(reflect.NewAt(typ.Layout.goType, v.p).Elem())
	}
	if typ == CodeType && Cast[Code](v).Routine != nil {
		s.bytes += len(Cast[Code](v).Routine.Offsets) * instructionBytes
	}
}

func (s *scanner) attributes(v Value, shape *Shape) {
	if shape.Type.IsHeap() {
		s.visit(shape.Type.Value())
	}
	if shape.Type.Flags&hasPrefix == 0 {
		return
	}
	for i := range int(shape.Inline) {
		s.word(v.InlineSlot(i))
	}
	if overflow := v.overflow(); overflow != nil {
		s.values(overflow)
	} else {
		s.word(v.prefix())
	}
}

func (s *scanner) dict(d *Dict) {
	s.bytes += d.TableBytes()
	for i := range d.End() {
		s.word(d.table.key(i))
		s.word(d.table.value(i))
	}
}

func (s *scanner) frame(f *Frame) {
	if f.Routine == nil {
		return
	}
	s.visit(f.Function.Value())
	count := f.Routine.Registers
	if f.Object != nil && f.Object.Finished {
		count = f.Routine.KeptRegisters
	}
	s.bytes += (FrameWords + count) * WordSize
	for i := range count {
		s.word(f.Register(i))
	}
}

func isObjectStruct(typ reflect.Type) bool {
	for typ != objectGoType && typ.Kind() == reflect.Struct && typ.NumField() > 0 {
		typ = typ.Field(0).Type
	}
	return typ == objectGoType
}

// drain scans queued Go allocations; a queue keeps a long linked list off Go's stack.
func (s *scanner) drain() {
	for len(s.todo) > 0 {
		next := s.todo[len(s.todo)-1]
		s.todo = s.todo[:len(s.todo)-1]
		s.scan(next)
	}
}

func (s *scanner) firstSight(p unsafe.Pointer) bool {
	if p == nil || s.seen[p] {
		return false
	}
	if s.seen == nil {
		s.seen = map[unsafe.Pointer]bool{}
	}
	s.seen[p] = true
	return true
}

func (s *scanner) fields(x reflect.Value, first int) {
	for i := first; i < x.NumField(); i++ {
		s.scan(x.Field(i))
	}
}

func (s *scanner) scan(x reflect.Value) {
	switch typ := x.Type(); x.Kind() {
	case reflect.Struct:
		s.structure(x, typ)
	case reflect.Pointer:
		s.pointer(x, typ)
	case reflect.Interface:
		if !x.IsNil() {
			s.scan(x.Elem())
		}
	case reflect.String:
		s.bytes += x.Len()
	case reflect.Slice:
		s.bytes += x.Cap() * int(typ.Elem().Size())
		fallthrough
	case reflect.Array:
		if kind := typ.Elem().Kind(); kind >= reflect.Array {
			for i := range x.Len() {
				s.scan(x.Index(i))
			}
		}
	case reflect.Map:
		s.bytes += x.Len() * int(typ.Key().Size()+typ.Elem().Size())
		for entries := x.MapRange(); entries.Next(); {
			s.scan(entries.Key())
			s.scan(entries.Value())
		}
	}
}

func (s *scanner) reference(holder reflect.Value, p unsafe.Pointer) {
	if holder.CanAddr() {
		s.word((*Value)(holder.Addr().UnsafePointer()))
	} else {
		s.value(Value{p})
	}
}

func (s *scanner) structure(x reflect.Value, typ reflect.Type) {
	if typ == valueGoType {
		s.reference(x, x.Field(0).UnsafePointer())
		return
	}
	if x.CanAddr() {
		if referrer, ok := reflect.NewAt(typ, x.Addr().UnsafePointer()).Interface().(Referrer); ok {
			referrer.References(s.value)
			return
		}
	}
	switch typ.PkgPath() {
	case "weak", "os", "sync", "time", "reflect":
	case "sync/atomic":
		// An atomic.Pointer[T] is {[0]*T, noCopy, unsafe.Pointer}.
		if last := x.Field(x.NumField() - 1); last.Kind() == reflect.UnsafePointer {
			s.scan(reflect.NewAt(typ.Field(0).Type.Elem().Elem(), last.UnsafePointer()))
		} else {
			s.scan(last)
		}
	default:
		s.fields(x, 0)
	}
}

func (s *scanner) pointer(x reflect.Value, typ reflect.Type) {
	p := x.UnsafePointer()
	for _, opaque := range opaqueGoTypes {
		if typ == opaque {
			return
		}
	}
	switch {
	case p == nil:
	case typ == reflect.TypeFor[*Frame]():
		s.frame((*Frame)(p))
	case isObjectStruct(typ.Elem()) && (*Object)(p).shape != nil:
		s.reference(x, p)
	case s.firstSight(p):
		s.bytes += int(typ.Elem().Size())
		s.todo = append(s.todo, x.Elem())
	}
}

// Roots calls visit with each object that the interpreter itself holds. The
// caller must be the only thread running.
func (in *Interpreter) Roots(visit func(Value)) { in.roots(visit) }

// roots also returns the bytes of the stacks and the other things that are no objects.
func (in *Interpreter) roots(visit func(Value)) (bytes int) {
	s := scanner{visit: visit}
	s.values([]Value{in.Modules.Value(), in.Builtins.Value(), in.Sys.Value()})
	s.scan(reflect.ValueOf(in.states))
	s.scan(reflect.ValueOf(in.Services))
	for _, t := range in.Threads() {
		for f := t.CurrentFrame(); f != nil; f = f.Back {
			s.frame(f)
		}
		s.bytes += t.ownBytes()
		s.values([]Value{t.TraceFunc, t.ProfileFunc})
		s.scan(reflect.ValueOf(t.held))
		s.scan(reflect.ValueOf(t.Handling))
		s.scan(reflect.ValueOf(t.states))
	}
	s.drain()
	return s.bytes
}

// Walk pauses the other threads and calls visit once for each object that the
// interpreter can reach, nearest first, with the bytes it takes, until visit
// returns false. Visit must not run Python code.
func (t *Thread) Walk(visit func(v Value, bytes int) bool) {
	t.Pause(func() { WalkFrom(t.Interp.Roots, nil, visit) })
}

// WalkFrom is Walk from the given roots, during a pause. It does not enter objects that skip accepts.
func WalkFrom(roots func(visit func(Value)), skip func(Value) bool, visit func(v Value, bytes int) bool) {
	var seen AddressSet
	var pending []Value
	found := func(v Value) {
		if isWalked(v) && seen.Add(v) && (skip == nil || !skip(v)) {
			pending = append(pending, v)
		}
	}
	for roots(found); len(pending) > 0; pending = pending[1:] {
		if v := pending[0]; !visit(v, References(v, found)) {
			return
		}
	}
}

// isWalked leaves out immediates and the built-in types, which belong to no interpreter.
func isWalked(v Value) bool { return v.IsPointer() && (!v.hasKind(KindType) || Cast[Type](v).IsHeap()) }

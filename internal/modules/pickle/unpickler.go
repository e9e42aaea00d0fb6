package pickle

import (
	"bytes"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

type unpickler struct {
	object.Object
	object.Lock
	session

	read, readLine, peek object.Value // the file's methods; Null if there is none
	buffers              object.Value // an iterator, or Null
	encoding, errors     string       // for the str of Python 2
	fixImports           bool
	memo                 loadedMemo
	lastNames            *[8]attributeName // nil until an instance is built

	data   []byte // input not yet used
	peeked int    // how long data was when it was peeked at, or zero if the file is past it

	protocol int
	stack    []object.Value
	highest  int   // the most items that the stack has held
	marks    []int // the floors to return to
	floor    int   // the last mark, below which nothing may be popped
}

// Reads pickles from a binary file. It runs whatever they say, so trust their source.
var unpicklerType = object.Define[unpickler]("_pickle.Unpickler", nil, object.Subclassable|object.HasDict)

//py:slot Unpickler.__init__(file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=())
func (u *unpickler) init(t *object.Thread, file object.Value, fixImports bool, encoding, errors string, buffers object.Value) error {
	if err := u.configure(t, fixImports, encoding, errors, buffers); err != nil {
		return err
	}
	if err := u.begin(t, u.Value()); err != nil {
		return err
	}
	u.peek = u.optionalAttr(file, object.Intern("peek"))
	u.read, u.readLine = u.optionalAttr(file, object.Intern("read")), u.optionalAttr(file, object.Intern("readline"))
	if u.read.IsNull() || u.readLine.IsNull() {
		u.read = object.Null
		u.fail(object.TypeError, "file must have 'read' and 'readline' attributes")
	}
	return u.end()
}

func (u *unpickler) configure(t *object.Thread, fixImports bool, encoding, errors string, buffers object.Value) error {
	if err := u.begin(t, u.Value()); err != nil {
		return err
	}
	u.fixImports, u.encoding, u.errors, u.buffers = fixImports, encoding, errors, object.Null
	if u.memo, u.data, u.peeked, u.protocol = (loadedMemo{}), nil, 0, 0; !buffers.IsNone() && buffers != object.EmptyTuple.Value() {
		u.buffers = u.result(t.Iter(buffers))
	}
	return u.end()
}

// load reads the next pickle from the file.
//
//py:method Unpickler.load()
func (u *unpickler) load(t *object.Thread) (object.Value, error) {
	if u.read.IsNull() {
		return object.Null, unpicklingError.Errorf("Unpickler.__init__() was not called by %s.__init__()", u.Value().TypeName())
	}
	return u.run(t)
}

// noPersistentLoad raises an error. A subclass returns the object that a persistent ID stands for.
//
//py:method Unpickler.persistent_load(pid, /)
func noPersistentLoad(_, _ object.Value) error {
	return unpicklingError.Errorf("A load persistent id instruction was encountered, but no persistent_load function was specified.")
}

// findClass imports a module and returns one of its globals. Every global that a pickle names comes through here.
//
//py:method Unpickler.find_class(module_name, global_name, /)
func (u *unpickler) findClass(t *object.Thread, moduleName, name object.Value) (object.Value, error) {
	s := session{t: t}
	if s.check(t.Audit("pickle.find_class", moduleName, name)); u.protocol < 3 && u.fixImports {
		moduleName, name = s.rename("", moduleName, name)
	}
	module, dotted := s.importModule(moduleName), s.text(name, "attribute name")
	if u.protocol < 4 || !strings.Contains(dotted, ".") {
		found := s.attr(module, dotted)
		return found, s.err
	}
	found := s.nested(module, dotted)
	s.explain(object.AttributeError, []*object.Type{object.AttributeError}, "Can't resolve path %s on module %s", name, moduleName)
	return found, s.err
}

// fetch calls a method of the file, and returns the bytes that it does.
func (u *unpickler) fetch(method object.Value, args ...object.Value) []byte {
	v := u.call(method, args...)
	if b, ok := v.AsBytes(); ok {
		return b.Data()
	}
	buffer, err := u.t.GetBuffer(v, object.BufferSimple)
	defer buffer.Release(u.t)
	u.check(err)
	return bytes.Clone(buffer.Data)
}

// settle moves the file past what has been used of peeked data, and forgets the rest.
func (u *unpickler) settle() {
	if used := u.peeked - len(u.data); u.peeked > 0 {
		u.data, u.peeked = nil, 0
		u.fetch(u.read, object.Int(used))
	}
}

const peekSize = 128 << 10

// fill tries to have n bytes of input at hand. It takes no more than that from the file.
func (u *unpickler) fill(n int) bool {
	if len(u.data) >= n {
		return true
	}
	if u.settle(); u.read.IsNull() || len(u.data) > 0 || u.err != nil {
		return false
	}
	if !u.peek.IsNull() && n < peekSize {
		if ahead := u.fetch(u.peek, object.Int(peekSize)); len(ahead) >= n {
			u.data, u.peeked = ahead, len(ahead)
			return true
		}
		if object.Matches(u.err, object.NotImplementedError) {
			u.peek, u.err = object.Null, nil
		}
	}
	u.data = u.fetch(u.read, object.Int(n))
	return len(u.data) >= n
}

func (u *unpickler) truncated() { u.fail(unpicklingError, "pickle data was truncated") }

// take returns the next n bytes, which are only borrowed.
func (u *unpickler) take(n int) string {
	if len(u.data) < n && !u.fill(n) {
		u.truncated()
		return ""
	}
	taken := u.data[:n]
	u.data = u.data[n:]
	return text.View(taken)
}

// line returns the next line without its end, which is only borrowed.
func (u *unpickler) line() string {
	end := bytes.IndexByte(u.data, '\n')
	if end < 0 && !u.read.IsNull() {
		if u.settle(); len(u.data) == 0 {
			u.data = u.fetch(u.readLine)
			end = bytes.IndexByte(u.data, '\n')
		}
	}
	if end < 0 {
		u.truncated()
		return ""
	}
	return u.take(end + 1)[:end]
}

// number reads a little-endian number, which is unsigned unless it has eight bytes.
func (u *unpickler) number(size int) (n int) {
	for i, b := range []byte(u.take(size)) {
		n |= int(b) << (8 * i)
	}
	return n
}

// length reads the length of what follows.
func (u *unpickler) length(size int) int {
	n := u.number(size)
	if n < 0 {
		u.fail(object.OverflowError, "pickled length exceeds system's maximum size")
	}
	return max(n, 0)
}

// counted reads data that comes after its length.
func (u *unpickler) counted(size int) string { return u.take(u.length(size)) }

// signedCounted is counted for the opcodes whose length is a signed four-byte number.
func (u *unpickler) signedCounted(opcode string) string {
	n := int32(u.number(4))
	if n < 0 {
		u.fail(unpicklingError, "%s pickle has negative byte count", opcode)
	}
	return u.take(int(max(n, 0)))
}

func (u *unpickler) push(v object.Value) { u.stack = append(u.stack, v) }

func (u *unpickler) underflow() {
	if len(u.marks) > 0 {
		u.fail(unpicklingError, "unexpected MARK found")
	}
	u.fail(unpicklingError, "unpickling stack underflow")
}

func (u *unpickler) top() object.Value {
	if len(u.stack) <= u.floor {
		u.underflow()
		return object.None
	}
	return u.stack[len(u.stack)-1]
}

// popMany returns the top n items, which are valid until the next push. After an error they are Nones.
func (u *unpickler) popMany(n int) []object.Value {
	if len(u.stack)-n < u.floor {
		u.underflow()
		return []object.Value{object.None, object.None, object.None}[:n]
	}
	items := u.stack[len(u.stack)-n:]
	u.stack, u.highest = u.stack[:len(u.stack)-n], max(u.highest, len(u.stack))
	return items
}

func (u *unpickler) pop() object.Value { return u.popMany(1)[0] }

// popMark is popMany for the items since the last mark.
func (u *unpickler) popMark() []object.Value {
	if len(u.marks) == 0 {
		u.fail(unpicklingError, "could not find MARK")
		return nil
	}
	items := u.popMany(len(u.stack) - u.floor)
	u.floor, u.marks = u.marks[len(u.marks)-1], u.marks[:len(u.marks)-1]
	return items
}

package pickle

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/exctype"
)

type pickler struct {
	object.Object
	object.Lock
	session

	write, bufferCallback object.Value // Null if there is none
	protocol              int
	fixImports            bool
	binary, fast          int32 // Python sees these
	memo                  collection.Identities

	persistentID, reducerOverride, dispatchTable object.Value  // looked up for each dump; Null if there is none
	plainShape                                   *object.Shape // that of the last plain instance

	out        []byte
	frameStart int // of the open frame's header, or noFrame
}

const noFrame = -1

// Writes pickles to a binary file. Objects that an earlier dump wrote are referred to, not written again.
var picklerType = object.Define[pickler]("_pickle.Pickler", nil, object.Subclassable|object.HasDict)

//py:slot Pickler.__new__(*args, **kwargs)
//py:slot Unpickler.__new__(*args, **kwargs)
func newBlank(cls *object.Type, _ []object.Value, _ *object.Tuple) object.Value { return cls.Alloc() }

//py:slot Pickler.__init__(file, protocol=None, fix_imports=True, buffer_callback=None)
func (p *pickler) init(t *object.Thread, file, protocol object.Value, fixImports bool, bufferCallback object.Value) error {
	write, err := t.LookupAttr(file, object.Intern("write"))
	if err == nil && write.IsNull() {
		err = object.TypeError.Errorf("file must have a 'write' attribute")
	}
	if err == nil {
		err = p.configure(t, protocol, fixImports, bufferCallback)
	}
	if err == nil {
		p.write = write
	}
	return err
}

func (p *pickler) configure(t *object.Thread, requested object.Value, fixImports bool, bufferCallback object.Value) (err error) {
	protocol := defaultProtocol
	if !requested.IsNone() {
		if protocol, err = t.ToInt(requested); protocol < 0 {
			protocol = highestProtocol
		}
	}
	switch {
	case err != nil:
		return err
	case protocol > highestProtocol:
		return object.ValueError.Errorf("pickle protocol must be <= %d", highestProtocol)
	case !bufferCallback.IsNone() && protocol < 5:
		return object.ValueError.Errorf("buffer_callback needs protocol >= 5")
	}
	if err := p.begin(t, p.Value()); err != nil {
		return err
	}
	p.protocol, p.fixImports, p.bufferCallback = protocol, fixImports && protocol < 3, bufferCallback
	p.binary, p.fast, p.memo = int32(min(protocol, 1)), 0, collection.Identities{}
	return p.end()
}

//py:getter Pickler.bin member
func (p *pickler) isBinary() int32 { return p.binary }

//py:setter Pickler.bin deletable
func (p *pickler) setBinary(t *object.Thread, v object.Value) error { return setFlag(t, &p.binary, v) }

//py:getter Pickler.fast member
func (p *pickler) isFast() int32 { return p.fast }

//py:setter Pickler.fast deletable
func (p *pickler) setFast(t *object.Thread, v object.Value) error { return setFlag(t, &p.fast, v) }

func setFlag(t *object.Thread, flag *int32, v object.Value) error {
	if v.IsNull() {
		return object.TypeError.Errorf("can't delete numeric/char attribute")
	}
	n, err := t.ToInt32(v)
	if err == nil {
		*flag = n
	}
	return err
}

// noPersistentID returns None. A subclass may return an ID to be pickled in place of obj.
//
//py:method Pickler.persistent_id(obj, /)
func noPersistentID(_, _ object.Value) {}

// dump writes the pickle of obj to the file.
//
//py:method Pickler.dump(obj, /)
func (p *pickler) dump(t *object.Thread, v object.Value) error {
	if p.write.IsNull() {
		return picklingError.Errorf("Pickler.__init__() was not called by %s.__init__()", p.Value().TypeName())
	}
	return p.run(t, v)
}

func (p *pickler) run(t *object.Thread, v object.Value) error {
	if err := p.begin(t, p.Value()); err != nil {
		return err
	}
	if p.dispatchTable = object.Null; p.Type() != picklerType || p.Value().ExistingDict() != nil {
		p.persistentID, p.reducerOverride = p.hook(p.Value(), "persistent_id"), p.hook(p.Value(), "reducer_override")
		p.dispatchTable = p.optionalAttr(p.Value(), object.Intern("dispatch_table"))
	}
	if p.out, p.frameStart = object.ScratchBytes.Take(t), noFrame; p.protocol >= 2 {
		p.emitAll(opProtocol, byte(p.protocol))
	}
	p.openFrame()
	p.save(v)
	p.emit(opStop)
	p.closeFrame()
	p.flush()
	p.persistentID, p.reducerOverride, p.plainShape = object.Null, object.Null, nil
	return p.end()
}

func (p *pickler) emit(op byte) { p.out = append(p.out, op) }

func (p *pickler) emitAll(bytes ...byte) {
	for _, b := range bytes { // too few to be worth a call of memmove
		p.emit(b)
	}
}

func (p *pickler) emitLine(op byte, line string) {
	p.out = append(append(append(p.out, op), line...), '\n')
}

// emitNumber writes an opcode and its little-endian argument.
func (p *pickler) emitNumber(op byte, n, size int) {
	p.out = append(p.out, op, 0, 0, 0, 0, 0, 0, 0, 0)
	binary.LittleEndian.PutUint64(p.out[len(p.out)-8:], uint64(n))
	p.out = p.out[:len(p.out)-8+size]
}

func (p *pickler) openFrame() {
	if p.protocol >= 4 {
		p.frameStart = len(p.out)
		p.emitNumber(opFrame, 0, frameHeaderSize-1)
	}
}

func (p *pickler) closeFrame() {
	if p.frameStart == noFrame {
		return
	}
	if content := p.out[p.frameStart+frameHeaderSize:]; len(content) < shortestFrame {
		p.out = append(p.out[:p.frameStart], content...)
	} else {
		binary.LittleEndian.PutUint64(p.out[p.frameStart+1:], uint64(len(content)))
	}
	p.frameStart = noFrame
}

func (p *pickler) flush() {
	if !p.write.IsNull() && len(p.out) > 0 {
		data := p.t.FinishBytes(p.out)
		p.out = object.ScratchBytes.Take(p.t)
		p.call(p.write, data.Value())
	}
}

// betweenObjects ends a frame that has grown long enough.
func (p *pickler) betweenObjects() {
	if len(p.out)-p.frameStart-frameHeaderSize >= frameTarget && p.frameStart != noFrame {
		p.nextFrame()
	}
}

func (p *pickler) nextFrame() {
	p.closeFrame()
	p.flush()
	p.openFrame()
}

// A sized holds the opcodes for data whose length takes 1, 4 and 8 bytes. Zero means that there is none.
type sized struct{ short, medium, long byte }

// emitSized writes data after its length. Long data goes between frames, and straight to the file.
func (p *pickler) emitSized(ops sized, data string) {
	if !p.check(p.t.Reserve(2 * len(data))) {
		return
	}
	long := len(data) >= frameTarget
	if long {
		p.closeFrame()
		defer p.openFrame()
	}
	switch {
	case len(data) <= math.MaxUint8 && ops.short != 0:
		p.emitAll(ops.short, byte(len(data)))
	case len(data) <= math.MaxUint32 && ops.medium != 0:
		p.emitNumber(ops.medium, len(data), 4)
	case p.protocol >= 4 && ops.long != 0:
		p.emitNumber(ops.long, len(data), 8)
	default:
		p.fail(object.OverflowError, "serializing an object larger than 4 GiB requires pickle protocol 4 or higher")
		return
	}
	if long && !p.write.IsNull() {
		p.flush()
		p.call(p.write, object.BytesFromString(data).Value())
	} else {
		p.out = append(p.out, data...)
	}
}

// emitCopy is emitSized for data that may change.
func (p *pickler) emitCopy(ops sized, data []byte) {
	if len(data) < frameTarget || p.write.IsNull() {
		p.emitSized(ops, text.View(data))
	} else if p.check(p.t.Reserve(len(data))) {
		p.emitSized(ops, string(data))
	}
}

func (p *pickler) emitIndex(index int, textual, short, long byte) {
	switch {
	case p.binary == 0:
		p.emitLine(textual, strconv.Itoa(index))
	case index <= math.MaxUint8:
		p.out = append(p.out, short, byte(index))
	default:
		p.emitNumber(long, index, 4)
	}
}

// remember lets later parts of the pickle refer to v, which is on top of the unpickler's stack.
func (p *pickler) remember(v object.Value) {
	if p.fast != 0 {
		return
	}
	index := p.memo.Len()
	p.memo.Put(p.t, v, index)
	p.emitPut(index)
}

func (p *pickler) emitPut(index int) {
	if p.protocol >= 4 {
		p.emit(opMemoize)
	} else {
		p.emitIndex(index, opPut, opBinPut, opLongBinPut)
	}
}

// recall refers to v if it has been written, after some opcodes that discard what stands in for it.
func (p *pickler) recall(v object.Value, discard ...byte) bool {
	index, known := p.memo.Get(v)
	if known {
		p.emitAll(discard...)
		p.emitIndex(index, opGet, opBinGet, opLongBinGet)
	}
	return known
}

// note adds to the current error what part of owner was being written.
func (p *pickler) note(owner object.Value, part string) {
	exception := p.t.ToException(p.err)
	if p.err = exception; !object.Matches(p.err, object.RecursionError) {
		p.err = exctype.AddNote(p.t, exception, "when serializing "+owner.Type().FullName()+" "+part)
	}
}

// savePart saves v, and explains a failure as one in the given part of owner.
func (p *pickler) savePart(v, owner object.Value, part string) {
	if p.err == nil {
		if p.save(v); p.err != nil && !owner.IsNull() {
			p.note(owner, part)
		}
	}
}

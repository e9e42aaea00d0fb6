package deflate

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
)

// A DataError says how a stream is corrupt, in zlib's words.
type DataError string

func (e DataError) Error() string { return string(e) }

// The errors of a stream that names a preset dictionary.
var (
	ErrNoDictionary    = errors.New("the stream needs a dictionary")
	ErrWrongDictionary = errors.New("the stream needs another dictionary")
)

// errWait ends a step that needs more input, or more room for output. It can be taken again later.
var errWait = errors.New("waiting")

// A step decodes one part of the stream, and names the next before it returns nil.
type step func(*Inflater) error

// An Inflater decompresses one stream.
type Inflater struct {
	next       step // nil at the end
	windowBits int
	dictionary []byte
	tally      tally
	history    []byte // output of earlier calls

	bitReader
	output  []byte // its capacity is the limit
	start   int    // where this call's output starts
	tallied int

	field     []byte // the part of a header or trailer read so far
	gzipFlags byte
	headerCRC uint32
	block
}

// NewInflater starts a stream. With windowBits zero, a zlib header may name any window.
func NewInflater(container Container, windowBits int, dictionary []byte) *Inflater {
	f := &Inflater{next: (*Inflater).magic, windowBits: windowBits, dictionary: dictionary, tally: newTally(container)}
	if container == Raw {
		f.next, f.history = (*Inflater).blockHeader, remember(nil, dictionary)
	}
	return f
}

// Done reports whether the end of the stream was reached.
func (f *Inflater) Done() bool { return f.next == nil }

// Clone returns an independent copy.
func (f *Inflater) Clone() *Inflater {
	clone := *f
	clone.history, clone.field = slices.Clone(f.history), slices.Clone(f.field)
	if f.dynamic != nil {
		if clone.dynamic = new(*f.dynamic); f.codes == f.dynamic {
			clone.codes = clone.dynamic
		}
	}
	return &clone
}

// Decode appends to dst until that reaches its capacity, the input is used up or the stream ends.
// It returns the input that it did not use.
func (f *Inflater) Decode(dst, input []byte) (output, unused []byte, err error) {
	f.input, f.position = input, 0
	f.output, f.start, f.tallied = dst, len(dst), len(dst)
	for err == nil && !f.Done() {
		err = f.next(f)
	}
	if err == errWait {
		err = nil
	}
	f.tallyOutput()
	if output, unused = f.output, input[f.position:]; !f.Done() {
		f.history = remember(f.history, output[f.start:])
	}
	f.input, f.output = nil, nil
	return output, unused, err
}

func (f *Inflater) tallyOutput() {
	f.tally.add(f.output[f.tallied:])
	f.tallied = len(f.output)
}

func (f *Inflater) then(next step) error {
	f.next = next
	return nil
}

// read returns the next size bytes once they have all come. They are valid until the next call.
func (f *Inflater) read(size int) (field []byte, ok bool) {
	if f.field = append(f.field, f.takeBytes(size-len(f.field))...); len(f.field) < size {
		return nil, false
	}
	field, f.field = f.field, f.field[:0]
	return field, true
}

// readHeader is read for the parts of a gzip header, which may have a checksum of its own.
func (f *Inflater) readHeader(size int) (field []byte, ok bool) {
	field, ok = f.read(size)
	f.headerCRC = crc32.Update(f.headerCRC, crc32.IEEETable, field)
	return field, ok
}

func (f *Inflater) magic() error {
	magic, ok := f.read(2)
	switch {
	case !ok:
		return errWait
	case f.tally.container != Zlib && string(magic) == "\x1f\x8b":
		f.tally, f.headerCRC = newTally(Gzip), crc32.ChecksumIEEE(magic)
		return f.then((*Inflater).gzipHeader)
	case f.tally.container == Gzip || binary.BigEndian.Uint16(magic)%31 != 0:
		return DataError("incorrect header check")
	case magic[0]&15 != 8:
		return DataError("unknown compression method")
	case magic[0]>>4 > 7 || f.windowBits != 0 && int(magic[0]>>4)+8 > f.windowBits:
		return DataError("invalid window size")
	}
	if f.tally = newTally(Zlib); magic[1]&0x20 != 0 {
		return f.then((*Inflater).dictionaryID)
	}
	return f.then((*Inflater).blockHeader)
}

func (f *Inflater) dictionaryID() error {
	id, ok := f.read(4)
	switch {
	case !ok:
		return errWait
	case f.dictionary == nil:
		return ErrNoDictionary
	case binary.BigEndian.Uint32(id) != Adler32(1, f.dictionary):
		return ErrWrongDictionary
	}
	f.history = remember(nil, f.dictionary)
	return f.then((*Inflater).blockHeader)
}

// The optional parts of a gzip header.
const (
	hasHeaderCRC = 2 << iota
	hasExtra
	hasName
	hasComment
)

func (f *Inflater) gzipHeader() error {
	header, ok := f.readHeader(8)
	switch {
	case !ok:
		return errWait
	case header[0] != 8:
		return DataError("unknown compression method")
	case header[1] >= 2*hasComment:
		return DataError("unknown header flags set")
	}
	f.gzipFlags = header[1]
	return f.then((*Inflater).gzipExtraLength)
}

func (f *Inflater) gzipExtraLength() error {
	if f.gzipFlags&hasExtra != 0 {
		length, ok := f.readHeader(2)
		if !ok {
			return errWait
		}
		f.remaining = int(binary.LittleEndian.Uint16(length))
	}
	return f.then((*Inflater).gzipOptions)
}

func (f *Inflater) gzipOptions() error {
	if _, ok := f.readHeader(f.remaining); !ok {
		return errWait
	}
	f.remaining = 0
	for texts := f.gzipFlags & (hasName | hasComment); texts != 0; texts = f.gzipFlags & (hasName | hasComment) {
		character, ok := f.readHeader(1)
		if !ok {
			return errWait
		}
		if character[0] == 0 {
			f.gzipFlags &^= texts & -texts
		}
	}
	return f.then((*Inflater).gzipHeaderCRC)
}

func (f *Inflater) gzipHeaderCRC() error {
	if f.gzipFlags&hasHeaderCRC != 0 {
		crc, ok := f.read(2)
		if !ok {
			return errWait
		}
		if binary.LittleEndian.Uint16(crc) != uint16(f.headerCRC) {
			return DataError("header crc mismatch")
		}
	}
	return f.then((*Inflater).blockHeader)
}

func (f *Inflater) trailer() error {
	f.tallyOutput()
	want := f.tally.trailer()
	got, ok := f.read(len(want))
	switch {
	case !ok:
		return errWait
	case bytes.Equal(got, want):
		f.releaseCodes()
		return f.then(nil)
	case bytes.Equal(got[:4], want[:4]):
		return DataError("incorrect length check")
	}
	return DataError("incorrect data check")
}

// Package marshal reads and writes the format of .pyc files, which is CPython's.
//
// Each value is a tag byte and then its content, with little-endian numbers. A tag with the bit
// tagRemembered also gives the value the next place in a table, to which later tagRefs point.
package marshal

import "github.com/krait/krait/internal/object"

// Reads and writes Python values in the private binary format of .pyc files.
//
//py:module marshal
func setup(t *object.Thread, m *object.Module) error {
	m.SetInt(t, "version", latestVersion)
	return nil
}

// The versions of the format, by what each one added.
const (
	binaryFloatVersion = 2
	referenceVersion   = 3
	shortFormVersion   = 4
	latestVersion      = 5 // slices
)

const (
	tagNull               = '0'
	tagNone               = 'N'
	tagFalse              = 'F'
	tagTrue               = 'T'
	tagStopIteration      = 'S'
	tagEllipsis           = '.'
	tagInt                = 'i'
	tagInt64              = 'I'
	tagLong               = 'l'
	tagTextFloat          = 'f'
	tagFloat              = 'g'
	tagTextComplex        = 'x'
	tagComplex            = 'y'
	tagBytes              = 's'
	tagStr                = 'u'
	tagInterned           = 't'
	tagASCII              = 'a'
	tagASCIIInterned      = 'A'
	tagShortASCII         = 'z'
	tagShortASCIIInterned = 'Z'
	tagTuple              = '('
	tagShortTuple         = ')'
	tagList               = '['
	tagDict               = '{'
	tagSet                = '<'
	tagFrozenSet          = '>'
	tagSlice              = ':'
	tagCode               = 'c'
	tagRef                = 'r'

	tagRemembered = 0x80
)

const (
	maxDepth      = 2000
	longDigitBits = 15
)

// Load reads a value. Code objects keep pointing into data, which must never change.
func Load(t *object.Thread, data []byte) (object.Value, error) {
	return (&reader{t: t, data: data, allowCode: true}).load()
}

// LoadOwn is Load for what Krait's compiler made, whose code needs fewer checks.
func LoadOwn(t *object.Thread, data []byte) (object.Value, error) {
	return (&reader{t: t, data: data, allowCode: true, ownCode: true}).load()
}

// Dump writes a value in the latest version of the format.
func Dump(t *object.Thread, v object.Value) ([]byte, error) { return dumps(t, v, latestVersion, true) }

// dumps returns the bytes that stand for a value.
//
//py:function marshal.dumps(value, version=5, /, *, allow_code=True)
func dumps(t *object.Thread, v object.Value, version int, allowCode bool) ([]byte, error) {
	if err := t.Audit("marshal.dumps", v, object.Int(version)); err != nil {
		return nil, err
	}
	return (&writer{t: t, version: version, allowCode: allowCode}).dump(v)
}

// dump writes a value to a binary file.
//
//py:function marshal.dump(value, file, version=5, /, *, allow_code=True)
func dump(t *object.Thread, v, file object.Value, version int, allowCode bool) (object.Value, error) {
	data, err := dumps(t, v, version, allowCode)
	if err != nil {
		return object.Null, err
	}
	return t.CallMethod(file, object.Intern("write"), object.NewBytes(data).Value())
}

// loads returns the first value in a bytes-like object.
//
//py:function marshal.loads(bytes, /, *, allow_code=True)
func loads(t *object.Thread, source object.Value, allowCode bool) (object.Value, error) {
	data, ok := source.AsBytes()
	if !ok {
		buffer, err := t.GetBuffer(source, object.BufferSimple)
		if err != nil {
			return object.Null, err
		}
		data = object.CopyBytes(buffer.Data)
		buffer.Release(t)
	}
	if err := t.Audit("marshal.loads", data.Value()); err != nil {
		return object.Null, err
	}
	return (&reader{t: t, data: data.Data(), allowCode: allowCode}).load()
}

// load reads one value from a binary file, and nothing beyond it.
//
//py:function marshal.load(file, /, *, allow_code=True)
func load(t *object.Thread, file object.Value, allowCode bool) (object.Value, error) {
	probe, err := t.CallMethod(file, object.Intern("read"), object.Int(0))
	if err != nil {
		return object.Null, err
	}
	if _, ok := probe.AsBytes(); !ok {
		return object.Null, object.TypeError.Errorf("file.read() returned not bytes but %s", probe.TypeName())
	}
	if err := t.Audit("marshal.load"); err != nil {
		return object.Null, err
	}
	return (&reader{t: t, file: file, allowCode: allowCode}).load()
}

package xz

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"hash/crc32"
	"hash/crc64"
	"io"
	"slices"
)

// A Format is the framing around a filter chain's output.
type Format int

// The formats, numbered as Python's lzma module does. Auto, for decoding, is XZ or Alone.
const (
	Auto Format = iota
	XZ
	Alone
	Raw
)

// The kinds of integrity check that are supported, and the value for one not yet known.
const (
	CheckNone    = 0
	CheckCRC32   = 1
	CheckCRC64   = 4
	CheckSHA256  = 10
	CheckUnknown = 16
)

// IsCheckSupported reports whether a kind of check can be computed.
func IsCheckSupported(kind int) bool { return kind == CheckNone || newCheck(kind) != nil }

func newCheck(kind int) hash.Hash {
	switch kind {
	case CheckCRC32:
		return crc32.NewIEEE()
	case CheckCRC64:
		return crc64.New(crc64.MakeTable(crc64.ECMA))
	case CheckSHA256:
		return sha256.New()
	}
	return nil
}

// A tally measures the data on its way to a writer.
type tally struct {
	next  io.Writer
	check hash.Hash // nil if none
	size  uint64
}

func (t *tally) Write(data []byte) (int, error) {
	if t.size += uint64(len(data)); t.check != nil {
		t.check.Write(data)
	}
	return t.next.Write(data)
}

// sum returns the check as a block stores it: CRCs are little-endian.
func (t *tally) sum() []byte {
	if t.check == nil {
		return nil
	}
	sum := t.check.Sum(nil)
	if len(sum) <= 8 {
		slices.Reverse(sum)
	}
	return sum
}

const streamMagic = "\xfd7zXZ\x00"

func withCRC(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func padding(size int) []byte { return make([]byte, -size&3) }

func streamHeader(check int) []byte {
	return append([]byte(streamMagic), withCRC([]byte{0, byte(check)})...)
}

// An index lists the sizes of a stream's blocks.
type index struct {
	count   uint64
	records []byte
}

func (x *index) add(packedSize, plainSize uint64) {
	x.count++
	x.records = binary.AppendUvarint(binary.AppendUvarint(x.records, packedSize), plainSize)
}

// ending returns what follows the last block: the index and the stream's footer.
func (x *index) ending(check int) []byte {
	list := append(binary.AppendUvarint([]byte{0}, x.count), x.records...)
	list = withCRC(append(list, padding(len(list))...))
	footer := append(binary.LittleEndian.AppendUint32(nil, uint32(len(list)/4-1)), 0, byte(check))
	return slices.Concat(list, withCRC(footer)[len(footer):], footer, []byte("YZ"))
}

func blockHeader(chain []Filter) []byte {
	header := []byte{0, byte(len(chain) - 1)}
	for _, f := range chain {
		properties, _ := f.Properties()
		header = append(append(binary.AppendUvarint(header, f.ID), byte(len(properties))), properties...)
	}
	header = append(header, padding(len(header))...)
	header[0] = byte(len(header) / 4)
	return withCRC(header)
}

// parseBlockHeader returns a block's filters, and its packed and plain sizes if they are given.
func parseBlockHeader(header []byte) (chain []Filter, sizes [2]uint64, err error) {
	body := header[: len(header)-4 : len(header)-4]
	if !bytes.Equal(withCRC(body), header) {
		return nil, sizes, ErrCorrupt
	}
	flags, rest := body[1], bytes.NewBuffer(body[2:])
	number := func() uint64 {
		n, failure := binary.ReadUvarint(rest)
		if failure != nil {
			err = ErrCorrupt
		}
		return n
	}
	for i := range sizes {
		if sizes[i] = unknownSize; flags&(0x40<<i) != 0 {
			sizes[i] = number()
		}
	}
	for range flags&3 + 1 {
		id, size := number(), number()
		f, failure := ParseFilter(id, rest.Next(int(min(size, uint64(len(body))))))
		if chain = append(chain, f); failure != nil || id == LZMA1 {
			return nil, sizes, ErrOptions
		}
	}
	if flags&0x3c != 0 || len(bytes.Trim(rest.Bytes(), "\x00")) > 0 || CheckChain(chain) != nil {
		return nil, sizes, ErrOptions
	}
	return chain, sizes, err
}

// Package deflate reads and writes DEFLATE streams (RFC 1951), bare or inside
// zlib's or gzip's container (RFCs 1950 and 1952), a piece at a time.
//
// Python pushes input at a decompressor, expects all the output that it allows,
// and may copy the state at any point. Go's decompressors pull their input and
// hold output back, so the Inflater is written here. Compression is klauspost/compress's.
package deflate

import (
	"encoding/binary"
	"hash/crc32"
)

// A Container is the framing around the compressed blocks.
type Container uint8

// The containers. Only an Inflater can Detect which of Zlib and Gzip it is given.
const (
	Raw Container = iota
	Zlib
	Gzip
	Detect
)

const maxWindow = 1 << 15

// Adler32 continues a checksum, which starts at 1. Go's own cannot start from a given value.
func Adler32(sum uint32, data []byte) uint32 {
	const modulus, longestRun = 65521, 5552
	low, high := sum&0xffff%modulus, sum>>16%modulus
	for len(data) > 0 {
		run := min(len(data), longestRun)
		rest := data[:run]
		for ; len(rest) >= 8; rest = rest[8:] {
			// A multiplication gathers the weighted sum of four 16-bit lanes in the highest.
			const lanes = 0x00ff_00ff_00ff_00ff
			word := binary.LittleEndian.Uint64(rest)
			even, odd := word&lanes, word>>8&lanes
			high += 8*low + uint32((even*0x0008_0006_0004_0002+odd*0x0007_0005_0003_0001)>>48)
			low += uint32((even + odd) * 0x0001_0001_0001_0001 >> 48)
		}
		for _, b := range rest {
			low += uint32(b)
			high += low
		}
		low, high, data = low%modulus, high%modulus, data[run:]
	}
	return high<<16 | low
}

// A tally is what a stream's trailer says of its plain data.
type tally struct {
	container Container
	checksum  uint32
	length    uint32
}

func newTally(container Container) tally {
	if container == Zlib {
		return tally{container: Zlib, checksum: 1}
	}
	return tally{container: container}
}

func (t *tally) add(data []byte) {
	switch t.length += uint32(len(data)); t.container {
	case Zlib:
		t.checksum = Adler32(t.checksum, data)
	case Gzip:
		t.checksum = crc32.Update(t.checksum, crc32.IEEETable, data)
	}
}

func (t *tally) trailer() []byte {
	switch t.container {
	case Zlib:
		return binary.BigEndian.AppendUint32(nil, t.checksum)
	case Gzip:
		return binary.LittleEndian.AppendUint64(nil, uint64(t.length)<<32|uint64(t.checksum))
	}
	return nil
}

// remember adds data to a history, of which only the last window matters.
func remember(history, data []byte) []byte {
	if len(data) >= maxWindow {
		return append(history[:0], data[len(data)-maxWindow:]...)
	}
	if len(history) >= 2*maxWindow {
		history = append(history[:0], history[len(history)-maxWindow:]...)
	}
	return append(history, data...)
}

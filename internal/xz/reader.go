package xz

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/krait/krait/internal/inflow"
)

// A Reader decodes one stream.
type Reader struct {
	Format      Format
	Chain       []Filter // for Raw, and valid
	MemoryLimit uint64
	// Check is the stream's kind of check, once its header has been read.
	Check int
}

// Decode is the function to give to inflow.New.
func (r *Reader) Decode(port *inflow.Port) error {
	switch {
	case r.Format == Raw:
		_, err := decodeChain(port, port, r.Chain, unknownSize)
		return err
	case r.Format == XZ || r.Format == Auto && port.Peek() == streamMagic[0]:
		return r.decodeXZ(port)
	}
	return r.decodeAlone(port)
}

func (r *Reader) decodeAlone(port *inflow.Port) error {
	f := Filter{ID: LZMA1}
	if !f.setModel(port.Next()) {
		return ErrFormat
	}
	header := port.Append(nil, 12)
	f.DictSize = binary.LittleEndian.Uint32(header)
	size := binary.LittleEndian.Uint64(header[4:])
	// The format has no magic number, so guessing it needs a header that an encoder would write.
	usualDict := f.DictSize == math.MaxUint32 || f.DictSize>>bits.TrailingZeros32(f.DictSize) <= 3
	switch {
	case r.Format == Auto && (!usualDict || size != unknownSize && size >= 1<<38):
		return ErrFormat
	case uint64(f.DictSize) > r.MemoryLimit:
		return ErrMemory
	}
	r.Check = CheckNone
	_, err := decodeChain(port, port, []Filter{f}, size)
	return err
}

func (r *Reader) decodeXZ(port *inflow.Port) error {
	header := port.Append(nil, 12)
	check := int(header[7] & 15)
	if !bytes.HasPrefix(header, []byte(streamMagic)) {
		return ErrFormat
	} else if !bytes.Equal(header, streamHeader(check)) {
		return ErrCorrupt
	}
	r.Check = check
	var blocks index
	for port.Peek() != 0 {
		if err := r.decodeBlock(port, &blocks); err != nil {
			return err
		}
	}
	return expect(port, blocks.ending(check))
}

func expect(port *inflow.Port, data []byte) error {
	for _, b := range data {
		if port.Next() != b {
			return ErrCorrupt
		}
	}
	return nil
}

func (r *Reader) decodeBlock(port *inflow.Port, blocks *index) error {
	header := port.Append(nil, 4*int(port.Peek())+4)
	chain, declared, err := parseBlockHeader(header)
	if err != nil {
		return err
	} else if uint64(chain[len(chain)-1].DictSize) > r.MemoryLimit {
		return ErrMemory
	}
	plain := &tally{next: port, check: newCheck(r.Check)}
	packedSize, err := decodeChain(port, plain, chain, unknownSize)
	if err != nil {
		return err
	}
	for i, size := range [...]uint64{uint64(packedSize), plain.size} {
		if declared[i] != unknownSize && declared[i] != size {
			return ErrCorrupt
		}
	}
	sum := plain.sum()
	if err := expect(port, append(padding(packedSize), sum...)); err != nil {
		return err
	}
	if !IsCheckSupported(r.Check) {
		sum = port.Append(nil, 4<<((r.Check-1)/3))
	}
	blocks.add(uint64(len(header)+packedSize+len(sum)), plain.size)
	return nil
}

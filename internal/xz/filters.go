// Package xz reads and writes the .xz and .lzma formats and their bare filter chains.
//
// The LZMA encoder is ulikunitz/xz's. The container, the other filters and the
// decoder are written here: that library has no filter chains, reads past the end
// of a stream, and holds back output that Python hands over as soon as it can.
package xz

import (
	"encoding/binary"
	"io"
	"slices"
)

// An Error says what is wrong with a stream or its options, in the words of Python's lzma module.
type Error string

func (e Error) Error() string { return string(e) }

// The errors.
const (
	ErrFormat  = Error("Input format not supported by decoder")
	ErrCorrupt = Error("Corrupt input data")
	ErrOptions = Error("Invalid or unsupported options")
	ErrMemory  = Error("Memory usage limit exceeded")
)

// The filters' identifiers.
const (
	Delta = iota + 3
	X86
	PowerPC
	IA64
	ARM
	ARMThumb
	SPARC
	ARM64

	LZMA2 = 0x21
	LZMA1 = 0x4000000000000001
)

// MaxFilters bounds the length of a chain.
const MaxFilters = 4

// A Filter is one step of a chain. The last step, and no other, is LZMA1 or LZMA2.
type Filter struct {
	ID                                                    uint64
	DictSize                                              uint32
	LiteralContextBits, LiteralPositionBits, PositionBits uint32
	Distance                                              uint32 // for Delta
	StartOffset                                           uint32 // for the filters of machine code
}

// Preset returns the LZMA filter for a level from 0 to 9.
func Preset(id uint64, level uint32) Filter {
	dictBits := [...]int{18, 20, 21, 22, 22, 23, 23, 24, 25, 26}[level]
	return Filter{ID: id, DictSize: 1 << dictBits, LiteralContextBits: 3, PositionBits: 2}
}

// IsLZMA reports whether the filter is one that compresses.
func (f *Filter) IsLZMA() bool { return f.ID == LZMA1 || f.ID == LZMA2 }

func (f *Filter) isValid() bool {
	switch {
	case f.IsLZMA():
		return uint64(f.LiteralContextBits)+uint64(f.LiteralPositionBits) <= 4 && f.PositionBits <= 4
	case f.ID == Delta:
		return f.Distance-1 < 256
	}
	return f.ID >= X86 && f.ID <= ARM64
}

// CheckChain reports a chain that cannot be used.
func CheckChain(chain []Filter) error {
	for i, f := range chain {
		if !f.isValid() || f.IsLZMA() != (i == len(chain)-1) {
			return ErrOptions
		}
	}
	if len(chain) == 0 {
		return ErrOptions
	}
	return nil
}

func (f *Filter) modelByte() byte {
	return byte((f.PositionBits*5+f.LiteralPositionBits)*9 + f.LiteralContextBits)
}

func (f *Filter) setModel(b byte) bool {
	f.LiteralContextBits, f.LiteralPositionBits, f.PositionBits = uint32(b%9), uint32(b/9%5), uint32(b/45)
	return f.isValid()
}

const largestDictCode = 40

func dictSizeOf(code byte) uint32 { return uint32(min(uint64(2|code&1)<<(code/2+11), 1<<32-1)) }

// Properties returns the filter's options as files store them.
func (f *Filter) Properties() ([]byte, error) {
	switch {
	case !f.isValid():
		return nil, ErrOptions
	case f.ID == LZMA1:
		return binary.LittleEndian.AppendUint32([]byte{f.modelByte()}, f.DictSize), nil
	case f.ID == LZMA2:
		code := byte(0)
		for dictSizeOf(code) < f.DictSize {
			code++
		}
		return []byte{code}, nil
	case f.ID == Delta:
		return []byte{byte(f.Distance - 1)}, nil
	case f.StartOffset != 0:
		return binary.LittleEndian.AppendUint32(nil, f.StartOffset), nil
	}
	return nil, nil
}

// ParseFilter is the reverse of Properties.
func ParseFilter(id uint64, properties []byte) (Filter, error) {
	f := Filter{ID: id}
	switch size := len(properties); {
	case id == LZMA1 && size == 5 && f.setModel(properties[0]):
		f.DictSize = binary.LittleEndian.Uint32(properties[1:])
	case id == LZMA2 && size == 1 && properties[0] <= largestDictCode:
		f.DictSize = dictSizeOf(properties[0])
	case id == Delta && size == 1:
		f.Distance = uint32(properties[0]) + 1
	case f.IsLZMA() || !f.isValid() || size != 0 && size != 4:
		return f, ErrOptions
	case size == 4:
		f.StartOffset = binary.LittleEndian.Uint32(properties)
	}
	return f, nil
}

// A converter applies a filter that keeps the length of the data, and passes the result on.
type converter struct {
	Filter
	next     io.Writer
	encoding bool
	position uint32
	held     []byte // the start of an instruction whose end has not come

	recent [256]byte // for Delta: the plain bytes, by position
	// For X86: a bit for each of the last three bytes that was a call left alone, and for those that looked near.
	skipped, skippedNear uint8
}

// A pipeline is the converters of a chain, in the order that data passes through them.
type pipeline struct {
	io.Writer
	stages []*converter
}

func newPipeline(chain []Filter, encoding bool, sink io.Writer) pipeline {
	filters := slices.Clone(chain[:len(chain)-1])
	if encoding {
		slices.Reverse(filters)
	}
	p := pipeline{Writer: sink}
	for _, f := range filters {
		stage := &converter{Filter: f, next: p.Writer, encoding: encoding, position: f.StartOffset}
		p = pipeline{stage, slices.Insert(p.stages, 0, stage)}
	}
	return p
}

// drain passes on the last bytes, which are too few to convert.
func (p pipeline) drain() error {
	for _, stage := range p.stages {
		if _, err := stage.next.Write(stage.held); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) Write(data []byte) (int, error) {
	all := append(c.held, data...)
	done := 0
	for width := c.width(); done+width <= len(all); {
		step := c.convert(all[done : done+width])
		done += step
		c.position += uint32(step)
	}
	_, err := c.next.Write(all[:done])
	c.held = append(all[:0], all[done:]...)
	return len(data), err
}

func (c *converter) width() int {
	switch c.ID {
	case Delta:
		return 1
	case X86:
		return 5
	case IA64:
		return 16
	}
	return 4
}

// relocate makes a relative target absolute, which repeats more often, or undoes that.
func (c *converter) relocate(target, origin uint32) uint32 {
	if c.encoding {
		return target + origin
	}
	return target - origin
}

// replaceBits returns word with the bits under mask taken from field.
func replaceBits(word, mask, field uint32) uint32 { return word&^mask | field&mask }

// convert changes the instruction at the start of data if it is a call, and returns the distance to the next.
func (c *converter) convert(data []byte) int {
	switch c.ID {
	case Delta:
		plain, earlier := data[0], c.recent[byte(c.position-c.Distance)]
		if c.encoding {
			data[0] -= earlier
		} else {
			data[0] += earlier
			plain = data[0]
		}
		c.recent[byte(c.position)] = plain
		return 1
	case X86:
		return c.convertX86(data)
	case IA64:
		c.convertIA64(data)
		return len(data)
	}
	little, big := binary.LittleEndian.Uint32(data), binary.BigEndian.Uint32(data)
	switch {
	case c.ID == PowerPC && big&0xfc000003 == 0x48000001:
		binary.BigEndian.PutUint32(data, replaceBits(big, 0x03fffffc, c.relocate(big, c.position)))
	case c.ID == SPARC && (big>>22 == 0x100 || big>>22 == 0x1ff):
		target := uint32(int32(c.relocate(big<<2, c.position)<<7) >> 9)
		binary.BigEndian.PutUint32(data, replaceBits(big, 0x3fffffff, target))
	case c.ID == ARM && little>>24 == 0xeb:
		binary.LittleEndian.PutUint32(data, replaceBits(little, 0xffffff, c.relocate(little, c.position>>2+2)))
	case c.ID == ARM64:
		binary.LittleEndian.PutUint32(data, c.convertARM64(little))
	case c.ID == ARMThumb && little&0xf800f800 != 0xf800f000:
		return 2
	case c.ID == ARMThumb:
		target := c.relocate(little&0x7ff<<11|little>>16&0x7ff, c.position>>1+2)
		binary.LittleEndian.PutUint32(data, replaceBits(little, 0x07ff07ff, target<<16|target>>11&0x7ff))
	}
	return 4
}

// convertARM64 handles BL, and ADRP within 512 MiB.
func (c *converter) convertARM64(word uint32) uint32 {
	page := word>>29&3 | word>>3&0x1ffffc
	switch {
	case word>>26 == 0x25:
		return replaceBits(word, 0x3ffffff, c.relocate(word, c.position>>2))
	case word&0x9f000000 != 0x90000000 || (page+0x20000)&0x1c0000 != 0:
		return word
	}
	page = uint32(int32(c.relocate(page, c.position>>12)<<14) >> 14)
	return replaceBits(replaceBits(word, 0x60000000, page<<29), 0xffffe0, page<<3)
}

// convertIA64 handles a bundle: five bits that say which of its three 41-bit instructions are branches, and then those.
func (c *converter) convertIA64(bundle []byte) {
	branches := [16]uint8{8: 0b100, 9: 0b110, 11: 0b111, 12: 0b100, 14: 0b100}[bundle[0]>>1&15]
	for slot := range 3 {
		start := min((5+41*slot)/8, 8)
		word, shift := binary.LittleEndian.Uint64(bundle[start:]), 5+41*slot-8*start
		if call := word >> shift; branches>>slot&1 == 1 && call>>37&15 == 5 && call>>9&7 == 0 {
			target := uint64(c.relocate(uint32(call>>13&0xfffff|call>>16&0x100000), c.position>>4))
			word &^= (0xfffff<<13 | 1<<36) << shift
			binary.LittleEndian.PutUint64(bundle[start:], word|(target&0xfffff<<13|target&0x100000<<16)<<shift)
		}
	}
}

// isNear reports whether b could be the top byte of a short displacement.
func isNear(b byte) bool { return b == 0 || b == 0xff }

// convertX86 handles CALL and JMP. Their operands may overlap an opcode that was left
// alone, and the conversion must not make that one look near, or it could not be undone.
func (c *converter) convertX86(data []byte) int {
	isCall := data[0]&0xfe == 0xe8
	if !isCall || !isNear(data[4]) || c.skippedNear != 0 || c.skipped&(c.skipped-1) != 0 {
		c.skipped, c.skippedNear = c.skipped>>1, c.skippedNear>>1
		if isCall {
			c.skipped |= 4
			if isNear(data[4]) {
				c.skippedNear |= 4
			}
		}
		return 1
	}
	target := c.relocate(binary.LittleEndian.Uint32(data[1:]), c.position+5)
	if shift := c.skipped >> 1 * 8; c.skipped != 0 && isNear(byte(target>>shift)) {
		target = c.relocate(target^(1<<(shift+8)-1), c.position+5)
	}
	binary.LittleEndian.PutUint32(data[1:], uint32(int32(target<<7)>>7))
	c.skipped = 0
	return 5
}

// Package bunzip decodes one stream of bzip2. Go's own decoder takes 3.6 MB for the shortest stream, and reads past its end.
package bunzip

import (
	"errors"
	"hash/crc32"
	"math/bits"
	"slices"

	"github.com/krait/krait/internal/inflow"
)

const (
	signature    = 'B'<<16 | 'Z'<<8 | 'h'
	blockMagic   = 0x314159265359
	trailerMagic = 0x177245385090
	blockUnit    = 100_000
	groupSymbols = 50 // how many symbols share a choice of code
	outputChunk  = 8 << 10
)

var errInvalid = errors.New("invalid bzip2 stream")

type decoder struct {
	bitReader
	blockLimit int
	block      []uint32 // a byte of the last column in the low 8 bits, and later the row that follows in the rest
	counts     [256]uint32
	output     []byte
}

// Decode reads a stream from the port, and writes its data there.
func Decode(port *inflow.Port) error {
	d := decoder{bitReader: bitReader{port: port}}
	if d.read(24) != signature {
		return errInvalid
	}
	level := d.read(8) - '0'
	if level < 1 || level > 9 {
		return errInvalid
	}
	d.blockLimit = level * blockUnit
	for combined := uint32(0); ; {
		magic, checksum := uint64(d.read(24))<<24|uint64(d.read(24)), uint32(d.read(16))<<16|uint32(d.read(16))
		if magic == trailerMagic && checksum == combined {
			return nil
		}
		// The first bit asks for a scrambling that no encoder has used since 1999.
		if magic != blockMagic || d.read(1) != 0 {
			return errInvalid
		}
		if origin := d.read(24); !d.readBlock() || origin >= len(d.block) || d.writeBlock(origin) != checksum {
			return errInvalid
		}
		combined = bits.RotateLeft32(combined, 1) ^ checksum
	}
}

// readAlphabet returns the bytes that the block uses.
func (d *decoder) readAlphabet() []byte {
	alphabet, rows := make([]byte, 0, 256), d.read(16)
	for row := range 16 {
		if rows&(0x8000>>row) == 0 {
			continue
		}
		for column, used := 0, d.read(16); column < 16; column++ {
			if used&(0x8000>>column) != 0 {
				alphabet = append(alphabet, byte(row<<4|column))
			}
		}
	}
	return alphabet
}

// readChoices returns the number of the code for each group of symbols, or nothing if one is out of range.
func (d *decoder) readChoices(codes int) []byte {
	choices, recent := make([]byte, d.read(15)), []byte{0, 1, 2, 3, 4, 5}
	for i := range choices {
		rank := 0
		for d.read(1) == 1 {
			if rank++; rank == codes {
				return nil
			}
		}
		choices[i] = moveToFront(recent, rank)
	}
	return choices
}

func moveToFront(list []byte, rank int) byte {
	item := list[rank]
	copy(list[1:rank+1], list[:rank])
	list[0] = item
	return item
}

// readBlock reads the last column of the block's sorted rotations, and reports whether it is well formed.
func (d *decoder) readBlock() bool {
	alphabet, count := d.readAlphabet(), d.read(3)
	if len(alphabet) == 0 || count < 2 || count > 6 {
		return false
	}
	choices, codes, end := d.readChoices(count), make([]code, count), len(alphabet)+1
	for i := range codes {
		if len(choices) == 0 || !codes[i].read(&d.bitReader, end+1) {
			return false
		}
	}
	d.block, d.counts = d.block[:0], [256]uint32{}
	run, weight := 0, 1
	for _, choice := range choices {
		for range groupSymbols {
			symbol := codes[choice].next(&d.bitReader)
			if symbol == 0 || symbol == 1 { // the digits 1 and 2 of a run's length, in base two
				if run, weight = run+weight<<symbol, weight*2; run > d.blockLimit {
					return false
				}
				continue
			}
			if symbol < 0 || !d.repeat(alphabet[0], run) {
				return false
			} else if symbol == end {
				return true
			}
			moveToFront(alphabet, symbol-1)
			run, weight = 1, 1
		}
	}
	return false
}

func (d *decoder) repeat(b byte, count int) bool {
	start := len(d.block)
	if start+count > d.blockLimit {
		return false
	} else if start+count > cap(d.block) {
		d.block = slices.Grow(d.block, min(3*start+count+256, d.blockLimit-start))
	}
	d.block = d.block[:start+count]
	for i := range d.block[start:] {
		d.block[start+i] = uint32(b)
	}
	d.counts[b] += uint32(count)
	return true
}

// writeBlock undoes the sorting and the first coding of runs, and returns the checksum of the result.
func (d *decoder) writeBlock(origin int) (checksum uint32) {
	block, firstRow := d.block, uint32(0)
	for b, count := range d.counts {
		d.counts[b], firstRow = firstRow, firstRow+count
	}
	for row, entry := range block {
		block[d.counts[byte(entry)]] |= uint32(row) << 8
		d.counts[byte(entry)]++
	}
	output := slices.Grow(d.output[:0], min(len(block), outputChunk+255))
	entry, previous, same := block[origin], byte(0), 0
	for range block {
		entry = block[entry>>8]
		if b := byte(entry); same == 4 { // the byte after four equal ones says how many more there are
			for same = 0; b > 0; b-- {
				output = append(output, previous)
			}
		} else {
			if b != previous {
				same = 0
			}
			output, previous, same = append(output, b), b, same+1
		}
		if len(output) >= outputChunk {
			checksum, output = d.write(checksum, output), output[:0]
		}
	}
	d.output = output
	return bits.Reverse32(d.write(checksum, output))
}

// write delivers data and then spoils it: bzip2's checksum is the mirror image of the one that processors compute.
func (d *decoder) write(checksum uint32, data []byte) uint32 {
	_, _ = d.port.Write(data)
	for i, b := range data {
		data[i] = bits.Reverse8(b)
	}
	return crc32.Update(checksum, crc32.IEEETable, data)
}

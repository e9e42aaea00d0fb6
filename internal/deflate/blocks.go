package deflate

import (
	"encoding/binary"
	"sync"
)

// A block is the state of an Inflater inside one compressed block.
type block struct {
	last      bool
	*codes    // the fixed ones, or dynamic
	dynamic   *codes
	remaining int // bytes of a stored block or match still to come
	distance  int

	// While a dynamic block's codes are read, distances holds the code of their lengths.
	literalCount, distanceCount, lengthCodeCount int
	lengths                                      [288 + 32]uint8
	lengthsRead                                  int
}

type codes struct{ literals, distances huffman }

// idleCodes spare a short stream an allocation that is larger than itself.
var idleCodes = sync.Pool{New: func() any { return new(codes) }}

func (b *block) releaseCodes() {
	if b.dynamic != nil {
		idleCodes.Put(b.dynamic)
	}
	b.codes, b.dynamic = nil, nil
}

const (
	endOfBlock     = 256
	literalSymbols = 286
	distanceCodes  = 30
	longestMatch   = 258
)

// A span is the least value that a symbol stands for, and the number of bits that add to it.
type span struct{ base, extraBits uint16 }

// The spans of the symbols after endOfBlock, and of those for distances.
var lengthSpans, distanceSpans = func() (lengths, distances [32]span) {
	length, distance := uint16(3), uint16(1)
	for i := range uint16(distanceCodes) {
		lengths[i], distances[i] = span{length, max(i/4, 1) - 1}, span{distance, max(i/2, 1) - 1}
		length, distance = length+1<<lengths[i].extraBits, distance+1<<distances[i].extraBits
	}
	lengths[literalSymbols-endOfBlock-2] = span{longestMatch, 0}
	return lengths, distances
}()

func matchLength(symbol int) (base, extraBits int) {
	s := lengthSpans[(symbol-endOfBlock-1)&31]
	return int(s.base), int(s.extraBits)
}

func matchDistance(symbol int) (base, extraBits int) {
	s := distanceSpans[symbol&31]
	return int(s.base), int(s.extraBits)
}

func (f *Inflater) blockHeader() error {
	if f.last {
		f.take(f.count)
		return f.then((*Inflater).trailer)
	}
	if !f.need(3) {
		return errWait
	}
	if f.bits>>1&3 == 3 {
		return DataError("invalid block type")
	}
	switch f.last = f.take(1) == 1; f.take(2) {
	case 0:
		f.take(f.count)
		return f.then((*Inflater).storedLength)
	case 1:
		f.codes = fixedCodes()
		return f.then((*Inflater).literalOrLength)
	}
	if f.dynamic == nil {
		f.dynamic = idleCodes.Get().(*codes)
	}
	f.codes = f.dynamic
	return f.then((*Inflater).codeCounts)
}

func (f *Inflater) storedLength() error {
	field, ok := f.read(4)
	if !ok {
		return errWait
	}
	length := binary.LittleEndian.Uint16(field)
	if length != ^binary.LittleEndian.Uint16(field[2:]) {
		return DataError("invalid stored block lengths")
	}
	f.remaining = int(length)
	return f.then((*Inflater).storedBytes)
}

func (f *Inflater) room() int { return cap(f.output) - len(f.output) }

func (f *Inflater) storedBytes() error {
	data := f.takeBytes(min(f.remaining, f.room()))
	f.output = append(f.output, data...)
	if f.remaining -= len(data); f.remaining > 0 {
		return errWait
	}
	return f.then((*Inflater).blockHeader)
}

// fixedCodes returns the codes of the literals and of the distances that short streams use.
var fixedCodes = sync.OnceValue(func() *codes {
	var lengths []uint8
	for _, run := range [...]struct{ end, length int }{{144, 8}, {256, 9}, {280, 7}, {288, 8}, {320, 5}} {
		for len(lengths) < run.end {
			lengths = append(lengths, uint8(run.length))
		}
	}
	fixed := new(codes)
	fixed.literals.build(lengths[:288])
	fixed.distances.build(lengths[288:])
	return fixed
})

func (f *Inflater) codeCounts() error {
	if !f.need(14) {
		return errWait
	}
	f.literalCount, f.distanceCount, f.lengthCodeCount = f.take(5)+257, f.take(5)+1, f.take(4)+4
	if f.literalCount > literalSymbols || f.distanceCount > distanceCodes {
		return DataError("too many length or distance symbols")
	}
	f.lengthsRead = 0
	clear(f.lengths[:])
	return f.then((*Inflater).lengthCode)
}

var lengthCodeOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

func (f *Inflater) lengthCode() error {
	for ; f.lengthsRead < f.lengthCodeCount; f.lengthsRead++ {
		if !f.need(3) {
			return errWait
		}
		f.lengths[lengthCodeOrder[f.lengthsRead]] = uint8(f.take(3))
	}
	if !f.distances.build(f.lengths[:len(lengthCodeOrder)]) {
		return DataError("invalid code lengths set")
	}
	f.lengthsRead = 0
	return f.then((*Inflater).codeLengths)
}

func (f *Inflater) codeLengths() error {
	total := f.literalCount + f.distanceCount
	for f.lengthsRead < total {
		symbol, codeLength, ok := f.peek(&f.distances)
		value, repeats, extraBits := 0, 3, 0
		switch {
		case !ok:
			return errWait
		case symbol < 16:
			value, repeats = symbol, 1
		case symbol == 16 && f.lengthsRead > 0:
			value, extraBits = int(f.lengths[f.lengthsRead-1]), 2
		case symbol == 17:
			extraBits = 3
		case symbol == 18:
			repeats, extraBits = 11, 7
		default:
			return DataError("invalid bit length repeat")
		}
		if !f.need(codeLength + extraBits) {
			return errWait
		}
		if repeats += f.take(codeLength+extraBits) >> codeLength; f.lengthsRead+repeats > total {
			return DataError("invalid bit length repeat")
		}
		for range repeats {
			f.lengths[f.lengthsRead] = uint8(value)
			f.lengthsRead++
		}
	}
	switch {
	case f.lengths[endOfBlock] == 0:
		return DataError("invalid code -- missing end-of-block")
	case !f.literals.build(f.lengths[:f.literalCount]):
		return DataError("invalid literal/lengths set")
	case !f.distances.build(f.lengths[f.literalCount:total]):
		return DataError("invalid distances set")
	}
	return f.then((*Inflater).literalOrLength)
}

func (f *Inflater) literalOrLength() error {
	f.decodeUnhindered()
	symbol, codeLength, ok := f.peek(&f.literals)
	switch {
	case !ok || symbol < endOfBlock && f.room() == 0:
		return errWait
	case symbol < endOfBlock:
		f.take(codeLength)
		f.output = append(f.output, byte(symbol))
		return nil
	case symbol == endOfBlock:
		f.take(codeLength)
		return f.then((*Inflater).blockHeader)
	case symbol >= literalSymbols:
		return DataError("invalid literal/length code")
	}
	base, extraBits := matchLength(symbol)
	if !f.need(codeLength + extraBits) {
		return errWait
	}
	f.remaining = base + f.take(codeLength+extraBits)>>codeLength
	return f.then((*Inflater).distanceCode)
}

func (f *Inflater) distanceCode() error {
	symbol, codeLength, ok := f.peek(&f.distances)
	if !ok {
		return errWait
	}
	if symbol >= distanceCodes {
		return DataError("invalid distance code")
	}
	base, extraBits := matchDistance(symbol)
	if !f.need(codeLength + extraBits) {
		return errWait
	}
	f.distance = base + f.take(codeLength+extraBits)>>codeLength
	return f.then((*Inflater).match)
}

func (f *Inflater) match() error {
	count := min(f.remaining, f.room())
	f.remaining -= count
	if earlier := f.distance - (len(f.output) - f.start); earlier > len(f.history) {
		return DataError("invalid distance too far back")
	} else if earlier > 0 {
		f.output = append(f.output, f.history[len(f.history)-earlier:][:min(count, earlier)]...)
		count -= earlier
	}
	if f.output = repeat(f.output, f.distance, count); f.remaining > 0 {
		return errWait
	}
	return f.then((*Inflater).literalOrLength)
}

// repeat appends count bytes from distance back. They may be ones that it appends.
func repeat(output []byte, distance, count int) []byte {
	for from := len(output) - distance; count > 0; {
		run := min(count, len(output)-from)
		output = append(output, output[from:from+run]...)
		count -= run
	}
	return output
}

// decodeUnhindered decodes symbols while input and room are plentiful, and leaves anything unusual to the steps.
// It keeps the reader's fields in variables, which Go can hold in registers.
func (f *Inflater) decodeUnhindered() {
	if f.count >= 8 {
		return // unfill could not give back bytes of an earlier call
	}
	const stride = 16 // a match is copied in pieces of this size, of which the last may overshoot
	input, position, bits, count := f.input, f.position, f.bits, f.count
	codes, output, end := f.codes, f.output[f.start:cap(f.output)], len(f.output)-f.start
	for end+longestMatch+stride <= len(output) && position+8 <= len(input) {
		bits |= binary.LittleEndian.Uint64(input[position:]) << (count & 63)
		position, count = position+(63-count)>>3, count|56
		symbol, used := codes.literals.lookupShort(bits)
		if used == 0 {
			symbol, used = codes.literals.search(bits)
		}
		if symbol < endOfBlock {
			output[end], end = byte(symbol), end+1
			bits, count = bits>>(used&63), count-used
			continue
		} else if symbol == endOfBlock || symbol >= literalSymbols {
			break
		}
		length, extraBits := matchLength(symbol)
		length += int(bits>>(used&63)) & (1<<(extraBits&63) - 1)
		used += extraBits
		symbol, codeLength := codes.distances.lookupShort(bits >> (used & 63))
		if codeLength == 0 {
			symbol, codeLength = codes.distances.search(bits >> (used & 63))
		}
		used += codeLength
		distance, extraBits := matchDistance(symbol)
		if distance += int(bits>>(used&63)) & (1<<(extraBits&63) - 1); symbol >= distanceCodes {
			break
		}
		if earlier := distance - end; earlier > 0 { // it starts in the output of an earlier call
			if earlier < length || earlier > len(f.history) {
				break
			}
			copy(output[end:end+length], f.history[len(f.history)-earlier:])
		} else if distance < stride {
			repeat(output[:end], distance, length)
		} else {
			for at := end; at < end+length; at += stride {
				*(*[stride]byte)(output[at : at+stride]) = [stride]byte(output[at-distance : at-distance+stride])
			}
		}
		bits, count, end = bits>>((used+extraBits)&63), count-used-extraBits, end+length
	}
	f.position, f.bits, f.count, f.output = position, bits, count, f.output[:f.start+end]
	f.unfill()
}

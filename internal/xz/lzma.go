package xz

import (
	"encoding/binary"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/krait/krait/internal/inflow"
)

// A probability estimates that the next bit is zero. It is stored as its difference
// from one half, in units of 1/2048, so that a zeroed model is a fresh one.
type probability int16

type lengthModel struct {
	isMedium, isLong probability
	short, medium    [16][8]probability
	long             [256]probability
}

const (
	states         = 12
	literalStates  = 7 // the states before this one follow a literal
	endMarker      = math.MaxUint32
	unknownSize    = math.MaxUint64
	flushThreshold = 1 << 16
)

// A model is all that the decoder has learnt from the data.
type model struct {
	state     int
	distances [4]uint32 // of the latest matches, less one

	isMatch, isLongRepeat                   [states][16]probability
	isRepeat, notFirst, notSecond, isFourth [states]probability
	matchLength, repeatLength               lengthModel
	slots                                   [4][64]probability
	middleBits                              [128]probability
	lowBits                                 [16]probability
	literals                                [16][0x300]probability
}

// A decoder undoes LZMA or LZMA2.
type decoder struct {
	Filter
	port *inflow.Port
	sink io.Writer // never fails

	width, code uint32
	bytesRead   int

	window   []byte
	flushed  int    // how much of window the sink has had
	position uint64 // since the dictionary was last reset
	model
}

func (d *decoder) flush() {
	_, _ = d.sink.Write(d.window[d.flushed:])
	if keep := int(d.DictSize); len(d.window) > 2*keep+flushThreshold {
		d.window = append(d.window[:0], d.window[len(d.window)-keep:]...)
	}
	d.flushed = len(d.window)
}

//go:noinline
func (d *decoder) shiftIn() {
	if len(d.port.Input) == 0 {
		d.flush()
	}
	d.bytesRead++
	d.width, d.code = d.width<<8, d.code<<8|uint32(d.port.Next())
}

func (d *decoder) startRange() bool {
	start := d.port.Append(nil, 5)
	d.width, d.code, d.bytesRead = math.MaxUint32, binary.BigEndian.Uint32(start[1:]), len(start)
	return start[0] == 0
}

// lessMask is all ones if a < b, and otherwise zero.
func lessMask(a, b uint32) uint32 { return uint32((int64(a) - int64(b)) >> 63) }

// narrow decodes one bit and learns from it. It has no branch, because most bits cannot be predicted.
func narrow(width, code uint32, p *probability) (_, _, bit uint32) {
	chance := uint32(*p + 1024)
	bound := width >> 11 * chance
	zero := lessMask(code, bound)
	*p -= probability(int32(chance-2017&zero) >> 5) // a 32nd of the way to 2048 or to zero
	return bound + (width-2*bound)&^zero, code - bound&^zero, zero + 1
}

func (d *decoder) bit(p *probability) (bit uint32) {
	if d.width, d.code, bit = narrow(d.width, d.code, p); d.width < 1<<24 {
		d.shiftIn()
	}
	return bit
}

// descend follows bits down a tree from a node, and returns the number of the leaf that it reaches.
func (d *decoder) descend(nodes []probability, node uint32) uint32 {
	width, code := d.width, d.code
	for uint(node) < uint(len(nodes)) {
		var bit uint32
		width, code, bit = narrow(width, code, &nodes[node])
		if node = node<<1 | bit; width < 1<<24 {
			d.width, d.code = width, code
			d.shiftIn()
			width, code = d.width, d.code
		}
	}
	d.width, d.code = width, code
	return node - uint32(len(nodes))
}

// evenBits reads bits that are as likely to be one as zero.
func (d *decoder) evenBits(count uint32) (n uint32) {
	for range count {
		d.width >>= 1
		zero := lessMask(d.code, d.width)
		if d.code, n = d.code-d.width&^zero, n<<1|(zero+1); d.width < 1<<24 {
			d.shiftIn()
		}
	}
	return n
}

// tree reads a number below len(nodes), highest bit first.
func (d *decoder) tree(nodes []probability) uint32 { return d.descend(nodes, 1) }

func (d *decoder) reversedTree(nodes []probability, count uint32) uint32 {
	return bits.Reverse32(d.tree(nodes[:1<<count])) >> (32 - count)
}

func (d *decoder) length(m *lengthModel, phase uint64) uint32 {
	switch {
	case d.bit(&m.isMedium) == 0:
		return 2 + d.tree(m.short[phase][:])
	case d.bit(&m.isLong) == 0:
		return 10 + d.tree(m.medium[phase][:])
	}
	return 18 + d.tree(m.long[:])
}

func (d *decoder) distance(length uint32) uint32 {
	slot := d.tree(d.slots[min(length-2, 3)][:])
	if slot < 4 {
		return slot
	}
	count := slot>>1 - 1
	base := (2 | slot&1) << count
	if slot < 14 {
		return base + d.reversedTree(d.middleBits[base-slot:], count)
	}
	base += d.evenBits(count-4) << 4
	return base + d.reversedTree(d.lowBits[:], 4)
}

func (d *decoder) back(distance uint32) byte { return d.window[len(d.window)-1-int(distance)] }

func (d *decoder) literal() {
	context := uint32(d.position) & (1<<d.LiteralPositionBits - 1) << d.LiteralContextBits
	if d.position > 0 {
		context |= uint32(d.back(0)) >> (8 - d.LiteralContextBits)
	}
	nodes, node := &d.literals[context], uint32(1)
	if d.state >= literalStates {
		// The byte that the last match would have gone on with is a guide, until a bit differs.
		for guide := uint32(d.back(d.distances[0])); node < 0x100; guide <<= 1 {
			expected := guide >> 7 & 1
			bit := d.bit(&nodes[(1+expected)<<8+node])
			if node = node<<1 | bit; bit != expected {
				break
			}
		}
	}
	d.window, d.state = append(d.window, byte(d.descend(nodes[:0x100], node))), int(afterLiteral[d.state])
	d.position++
}

var afterLiteral = [states]uint8{0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 4, 5}

func (d *decoder) enter(fromLiteral, fromMatch int) {
	if d.state < literalStates {
		d.state = fromLiteral
	} else {
		d.state = fromMatch
	}
}

// match reads a length, and puts its distance first among the latest.
func (d *decoder) match(phase uint64) (length uint32) {
	latest := &d.distances
	if d.bit(&d.isRepeat[d.state]) == 0 {
		length = d.length(&d.matchLength, phase)
		*latest = [4]uint32{d.distance(length), latest[0], latest[1], latest[2]}
		d.enter(7, 10)
		return length
	}
	switch {
	case d.bit(&d.notFirst[d.state]) == 0:
		if d.bit(&d.isLongRepeat[d.state][phase]) == 0 {
			d.enter(9, 11)
			return 1
		}
	case d.bit(&d.notSecond[d.state]) == 0:
		latest[0], latest[1] = latest[1], latest[0]
	case d.bit(&d.isFourth[d.state]) == 0:
		latest[0], latest[1], latest[2] = latest[2], latest[0], latest[1]
	default:
		*latest = [4]uint32{latest[3], latest[0], latest[1], latest[2]}
	}
	d.enter(8, 11)
	return d.length(&d.repeatLength, phase)
}

// decodeUntil decodes up to a position, or to an end marker.
func (d *decoder) decodeUntil(end uint64) (marked bool, err error) {
	for d.position < end {
		if len(d.window)-d.flushed >= flushThreshold {
			d.flush()
			if cap(d.window)-len(d.window) < 2*flushThreshold {
				d.window = slices.Grow(d.window, len(d.window)) // append's own steps would leave five times as much garbage
			}
		}
		phase := d.position & (1<<d.PositionBits - 1)
		if d.bit(&d.isMatch[d.state][phase]) == 0 {
			d.literal()
			continue
		}
		length := int(d.match(phase))
		switch distance := d.distances[0]; {
		case distance == endMarker:
			return true, nil
		case uint64(distance) >= min(d.position, uint64(d.DictSize)) || uint64(length) > end-d.position:
			return false, ErrCorrupt
		}
		d.position += uint64(length)
		for from := len(d.window) - 1 - int(d.distances[0]); length > 0; {
			run := min(length, len(d.window)-from)
			d.window, length = append(d.window, d.window[from:from+run]...), length-run
		}
	}
	return false, nil
}

func (d *decoder) decodeLZMA1(size uint64) error {
	if !d.startRange() {
		return ErrCorrupt
	}
	marked, err := d.decodeUntil(size)
	if err == nil && !marked && d.code != 0 {
		_, err = d.decodeUntil(size + 1) // a marker may follow even a known size
	}
	if err == nil && (d.code != 0 || size != unknownSize && d.position != size) {
		return ErrCorrupt
	}
	return err
}

// The control bytes that start LZMA2's chunks. Each of the compressed kinds also does what those before it do.
const (
	chunksEnd = iota
	storedAfterReset
	stored

	compressed    = 0x80
	resetsModel   = 0xa0
	setsOptions   = 0xc0
	resetsHistory = 0xe0
)

// decodeLZMA2 returns the number of bytes that it read.
func (d *decoder) decodeLZMA2() (total int, err error) {
	readSize := func() int { return int(binary.BigEndian.Uint16(d.port.Append(nil, 2))) + 1 }
	for hasHistory, hasOptions := false, false; ; d.flush() {
		control := d.port.Next()
		switch {
		case control == chunksEnd:
			return total + 1, nil
		case control == storedAfterReset || control >= resetsHistory:
			d.position, hasHistory, hasOptions = 0, true, false
		case !hasHistory || control > stored && control < compressed:
			return 0, ErrCorrupt
		}
		size := readSize()
		if total += 3; control < compressed {
			total += size
			d.position += uint64(size)
			for ; size > 0; d.flush() {
				data := d.port.Some(size)
				d.window, size = append(d.window, data...), size-len(data)
			}
			continue
		}
		packedSize := readSize()
		if total += 2 + packedSize; control >= setsOptions {
			hasOptions = d.setModel(d.port.Next())
			total++
		}
		if control >= resetsModel {
			d.model = model{}
		}
		if !hasOptions || !d.startRange() {
			return 0, ErrCorrupt
		}
		marked, err := d.decodeUntil(d.position + uint64(control&0x1f)<<16 + uint64(size))
		if err != nil || marked || d.code != 0 || d.bytesRead != packedSize {
			return 0, ErrCorrupt
		}
	}
}

// decodeChain undoes a valid chain. Size matters to LZMA1 only, and the count of bytes read to LZMA2 only.
func decodeChain(port *inflow.Port, sink io.Writer, chain []Filter, size uint64) (bytesRead int, err error) {
	stages := newPipeline(chain, false, sink)
	d := &decoder{Filter: chain[len(chain)-1], port: port, sink: stages}
	if d.DictSize = max(d.DictSize, 4096); d.ID == LZMA1 {
		err = d.decodeLZMA1(size)
	} else {
		bytesRead, err = d.decodeLZMA2()
	}
	if err != nil {
		return 0, err
	}
	d.flush()
	return bytesRead, stages.drain()
}

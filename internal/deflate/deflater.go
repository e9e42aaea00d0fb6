package deflate

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// Options configure a Deflater.
type Options struct {
	Container  Container
	Level      int // 0 to 9, or HuffmanOnly
	WindowBits int // 9 to 15
	Dictionary []byte
}

// HuffmanOnly is the level that looks for no matches.
const HuffmanOnly = flate.HuffmanOnly

// Writers below thoroughLevel look for no matches in a block that is shorter than shortBlock.
const shortBlock, thoroughLevel = 128, 7

// A Deflater compresses one stream into memory, where writing cannot fail.
type Deflater struct {
	options Options
	writer  *writer // nil until needed, and after a restart
	level   int     // the writer's
	held    int     // how much of the history's end no writer has seen
	output  bytes.Buffer
	history []byte
	tally   tally
}

// A writer can let go of its output without a reset, which is slow.
type writer struct {
	*flate.Writer
	output struct{ io.Writer }
}

// idleWriters keeps writers with the full window, by level: making one costs far more than compressing a short text.
var idleWriters [10 - HuffmanOnly]sync.Pool

// NewDeflater starts a stream.
func NewDeflater(options Options) *Deflater {
	d := &Deflater{options: options, level: options.Level, history: remember(nil, options.Dictionary), tally: newTally(options.Container)}
	switch options.Container {
	case Zlib:
		effort := [...]int{0, 0, 1, 1, 1, 1, 2, 3, 3, 3}[max(options.Level, 0)]
		header := (options.WindowBits-8)<<12 | 8<<8 | effort<<6 | min(len(options.Dictionary), 1)<<5
		d.output.Write(binary.BigEndian.AppendUint16(nil, uint16(header+31-header%31)))
		if len(options.Dictionary) > 0 {
			d.output.Write(binary.BigEndian.AppendUint32(nil, Adler32(1, options.Dictionary)))
		}
	case Gzip:
		const unix = 3
		effort := [...]byte{0: 4, 1: 4, 9: 2}[max(options.Level, 0)]
		d.output.Write([]byte{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, effort, unix})
	}
	return d
}

// pool returns where this stream's kind of writer is kept, or nil if it needs a narrow window.
func (d *Deflater) pool() *sync.Pool {
	if d.options.WindowBits < 15 && d.options.Level > 0 {
		return nil
	}
	return &idleWriters[d.level-HuffmanOnly]
}

func (d *Deflater) start() *writer {
	if d.writer != nil {
		return d.writer
	}
	if pool := d.pool(); pool == nil {
		d.writer = new(writer)
		d.writer.Writer, _ = flate.NewWriterWindow(nil, 1<<d.options.WindowBits)
	} else if d.writer, _ = pool.Get().(*writer); d.writer == nil {
		d.writer = new(writer)
		d.writer.Writer, _ = flate.NewWriter(nil, d.level)
	}
	seen := len(d.history) - d.held
	d.writer.output.Writer = &d.output
	d.writer.ResetDict(&d.writer.output, d.history[:seen])
	_, _ = d.writer.Write(d.history[seen:])
	d.held = 0
	return d.writer
}

func (d *Deflater) stop() {
	if pool := d.pool(); pool != nil {
		d.writer.output.Writer = nil
		pool.Put(d.writer)
	}
	d.writer, d.level = nil, d.options.Level
}

// Write compresses data, though its output may wait for more.
func (d *Deflater) Write(data []byte) {
	if d.writer == nil && d.held+len(data) < shortBlock {
		d.held += len(data)
	} else {
		_, _ = d.start().Write(data)
	}
	d.history = remember(d.history, data)
	d.tally.add(data)
}

// Flush makes everything written so far decodable.
func (d *Deflater) Flush() { _ = d.start().Flush() }

// Restart flushes, and lets nothing later refer to what came before.
func (d *Deflater) Restart() {
	d.Flush()
	d.stop()
	d.history = nil
}

// Finish ends the stream.
func (d *Deflater) Finish() {
	if d.held > 0 && d.level > 0 {
		d.level = max(d.level, thoroughLevel)
	}
	_ = d.start().Close()
	d.stop()
	d.output.Write(d.tally.trailer())
}

// Output returns the bytes produced since the last call. They are valid until the next use of d.
func (d *Deflater) Output() []byte { return d.output.Next(d.output.Len()) }

// Clone returns an independent copy. A writer cannot be copied, so both streams go on from a flush.
func (d *Deflater) Clone() *Deflater {
	if d.writer != nil {
		d.Flush()
		d.stop()
	}
	clone := &Deflater{options: d.options, level: d.level, held: d.held, history: slices.Clone(d.history), tally: d.tally}
	clone.output.Write(d.output.Bytes())
	return clone
}

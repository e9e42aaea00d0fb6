package xz

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/ulikunitz/xz/lzma"
)

// largestHistory bounds how far back the encoder looks, whatever the stream allows: it needs several bytes for each.
const largestHistory = 8 << 20

// mostHeld is how much data waits for the stream to end, so that a short one can have an encoder of its own size.
const mostHeld = 256 << 10

// A Writer encodes one stream.
type Writer struct {
	output  *bytes.Buffer
	format  Format
	check   int
	chain   []Filter
	plain   tally
	stages  pipeline
	encoder io.WriteCloser // nil while the data is held
	packed  tally
	header  []byte // of the one block
	held    []byte // the data so far, while there is little
}

// NewWriter starts a stream. Only XZ has a check, which must be supported.
func NewWriter(output *bytes.Buffer, format Format, check int, chain []Filter) (*Writer, error) {
	if err := CheckChain(chain); err != nil {
		return nil, err
	}
	switch last := chain[len(chain)-1]; {
	case last.DictSize < lzma.MinDictCap || format == XZ && last.ID == LZMA1:
		return nil, ErrOptions
	case format == XZ:
		output.Write(streamHeader(check))
	case format == Alone:
		properties, _ := last.Properties()
		output.Write(binary.LittleEndian.AppendUint64(properties, unknownSize))
	}
	return &Writer{output: output, format: format, check: check, chain: chain, packed: tally{next: output}}, nil
}

// A headerless drops the header that the library puts before LZMA1.
type headerless struct {
	next    io.Writer
	dropped int
}

func (h *headerless) Write(data []byte) (int, error) {
	skip := min(len(data), lzma.HeaderLen-h.dropped)
	h.dropped += skip
	n, err := h.next.Write(data[skip:])
	return skip + n, err
}

func (w *Writer) start(history int) (err error) {
	f := w.chain[len(w.chain)-1]
	options := &lzma.Properties{LC: int(f.LiteralContextBits), LP: int(f.LiteralPositionBits), PB: int(f.PositionBits)}
	history = min(int(f.DictSize), history)
	if f.ID == LZMA1 {
		w.encoder, err = lzma.WriterConfig{Properties: options, DictCap: history, EOSMarker: true}.NewWriter(&headerless{next: &w.packed})
	} else {
		w.encoder, err = lzma.Writer2Config{Properties: options, DictCap: history}.NewWriter2(&w.packed)
	}
	if w.format == XZ {
		w.header = blockHeader(w.chain)
		w.output.Write(w.header)
	}
	w.stages = newPipeline(w.chain, true, w.encoder)
	w.plain = tally{next: w.stages, check: newCheck(w.check)}
	if held := w.held; err == nil {
		w.held = nil
		_, err = w.plain.Write(held)
	}
	return err
}

// Write compresses data, though its output may wait for more.
func (w *Writer) Write(data []byte) (int, error) {
	if w.encoder == nil && len(w.held)+len(data) <= mostHeld {
		w.held = append(w.held, data...)
		return len(data), nil
	} else if w.encoder == nil {
		if err := w.start(largestHistory); err != nil {
			return 0, err
		}
	}
	return w.plain.Write(data)
}

// Close ends the stream.
func (w *Writer) Close() error {
	var blocks index
	if w.encoder != nil || len(w.held) > 0 || w.format != XZ {
		var err error
		if w.encoder == nil {
			err = w.start(max(len(w.held), lzma.MinDictCap))
		}
		if err == nil {
			err = w.stages.drain()
		}
		if err == nil {
			err = w.encoder.Close()
		}
		if err != nil || w.format != XZ {
			return err
		}
		sum := w.plain.sum()
		w.output.Write(slices.Concat(padding(int(w.packed.size)), sum))
		blocks.add(uint64(len(w.header)+len(sum))+w.packed.size, w.plain.size)
	}
	w.output.Write(blocks.ending(w.check))
	return nil
}

package zstd

import (
	"cmp"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/krait/krait/internal/inflow"
	"github.com/krait/krait/internal/modules/streams"
	"github.com/krait/krait/internal/object"
)

// Decompresses one frame a piece at a time.
var decompressorType = object.Define[decompressor]("compression.zstd.ZstdDecompressor", nil, 0)

//py:field ZstdDecompressor.eof AtEnd
//py:field ZstdDecompressor.needs_input NeedsInput
//py:field ZstdDecompressor.unused_data AfterEnd
type decompressor struct {
	object.Object
	object.Lock
	streams.Decompression
}

const defaultMaxWindow = 27

// idleDecoders keeps those without options, and their buffers.
var idleDecoders sync.Pool

//py:slot ZstdDecompressor.__new__(zstd_dict=None, options=None)
func newDecompressor(t *object.Thread, cls *object.Type, dict dictionaryUse, given object.Value) (*decompressor, error) {
	options, err := decompression.parse(t, "ZstdDecompressor", given, enumerations.Of(t).compression)
	if err != nil {
		return nil, err
	}
	settings := []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1 << cmp.Or(options[maxWindowParameter], defaultMaxWindow))}
	if dict.isRaw() {
		settings = append(settings, zstd.WithDecoderDictRaw(0, dict.content.Data()))
	} else if dict.dictionary != nil {
		settings = append(settings, zstd.WithDecoderDicts(dict.content.Data()))
	}
	var decoder *zstd.Decoder
	isUsual := len(options) == 0 && dict.dictionary == nil
	if isUsual {
		decoder, _ = idleDecoders.Get().(*zstd.Decoder)
	}
	if decoder == nil {
		decoder, err = zstd.NewReader(nil, settings...)
	}
	if err != nil {
		return nil, errorType.Errorf("Failed to create a ZSTD_DDict instance from Zstandard dictionary content.")
	}
	d := object.New[decompressor](cls)
	d.Decompression = streams.NewDecompression(inflow.New(func(port *inflow.Port) error {
		frame, err := openFrame(port)
		if err == nil {
			err = decoder.Reset(frame)
		}
		if err == nil {
			_, err = decoder.WriteTo(port)
		}
		if err == nil && isUsual && decoder.Reset(nil) == nil {
			idleDecoders.Put(decoder)
		}
		return err
	}), describe)
	return d, nil
}

func describe(err error) error {
	problem := "Data corruption detected"
	switch {
	case errors.Is(err, zstd.ErrMagicMismatch):
		problem = "Unknown frame descriptor"
	case errors.Is(err, zstd.ErrCRCMismatch):
		problem = "Restored data doesn't match checksum"
	case errors.Is(err, zstd.ErrUnknownDictionary):
		problem = "Dictionary mismatch"
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		problem = "Frame requires too much memory for decoding"
	}
	return errorType.Errorf("Unable to decompress Zstandard data: %s", problem)
}

// decompress returns the data that the input completes, up to max_length bytes unless that is negative.
//
//py:method ZstdDecompressor.decompress(data, max_length=-1)
func (d *decompressor) decompress(t *object.Thread, data []byte, limit int) (*object.Bytes, error) {
	return d.Read(t, data, limit, "Already at the end of a Zstandard frame.")
}

// A oneFrame follows a frame's blocks, and ends the input after them, where the decoder would look for another frame.
type oneFrame struct {
	port        *inflow.Port
	header      []byte // of the frame or a block, read here and yet to be passed on
	left        int    // of the block
	last        bool
	hasChecksum bool
}

func openFrame(port *inflow.Port) (*oneFrame, error) {
	var header zstd.Header
	for data := port.Append(nil, 4); ; data = append(data, port.Next()) {
		if err := header.Decode(data); err != io.ErrUnexpectedEOF {
			return &oneFrame{port, data, int(header.SkippableSize), header.Skippable, header.HasCheckSum}, err
		}
	}
}

const blockHeaderSize = 3

// blockExtent returns the bytes after a block's header, with the frame's checksum if it is the last.
func blockExtent(header []byte, hasChecksum bool) (size int, last bool) {
	const repeatedByte = 1
	bits := int(header[0]) | int(header[1])<<8 | int(header[2])<<16
	if size, last = bits>>3, bits&1 == 1; bits>>1&3 == repeatedByte {
		size = 1
	}
	if last && hasChecksum {
		size += 4
	}
	return size, last
}

func (f *oneFrame) Read(data []byte) (n int, err error) {
	if len(f.header) == 0 && f.left == 0 {
		if f.last {
			return 0, io.EOF
		}
		f.header = f.port.Append(nil, blockHeaderSize)
		f.left, f.last = blockExtent(f.header, f.hasChecksum)
	}
	if len(f.header) > 0 {
		n = copy(data, f.header)
		f.header = f.header[n:]
		return n, nil
	}
	n = copy(data, f.port.Some(min(len(data), f.left)))
	f.left -= n
	return n, nil
}

// frameInfo returns the size of a frame's data, or None if its header omits that, and the ID of its dictionary.
//
//py:function _zstd.get_frame_info(frame_buffer)
func frameInfo(data []byte) (*object.Tuple, error) {
	var header zstd.Header
	if header.Decode(data) != nil {
		return nil, errorType.Errorf("Error when getting information from the header of a Zstandard frame. " +
			"Ensure the frame_buffer argument starts from the beginning of a frame, " +
			"and its length is not less than the frame header (6~18 bytes).")
	}
	size := object.None
	if header.HasFCS || header.Skippable {
		size = object.Uint64(header.FrameContentSize)
	}
	return object.NewPair(size, object.Int(int(header.DictionaryID))), nil
}

// frameSize returns the length of the frame with which a buffer starts.
//
//py:function _zstd.get_frame_size(frame_buffer)
func frameSize(data []byte) (int, error) {
	var header zstd.Header
	err := header.Decode(data)
	end, last := header.HeaderSize+int(header.SkippableSize), header.Skippable
	for size := 0; err == nil && !last && end+blockHeaderSize <= len(data); end += blockHeaderSize + size {
		size, last = blockExtent(data[end:], header.HasCheckSum)
	}
	if !last || end > len(data) {
		return 0, errorType.Errorf("Error when finding the compressed size of a Zstandard frame. " +
			"Ensure the frame_buffer argument starts from the beginning of a frame, and its length is not less than this complete frame.")
	}
	return end, nil
}

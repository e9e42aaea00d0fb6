package zstd

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/krait/krait/internal/object"
)

// Data that compressor and decompressor both know, which helps with short inputs. If is_raw is true, it may be any bytes.
var dictionaryType = object.Define[dictionary]("compression.zstd.ZstdDict", nil, 0)

//py:field ZstdDict.dict_content content
//py:field ZstdDict.dict_id id
type dictionary struct {
	object.Object
	content *object.Bytes
	id      int // zero for raw content
}

const dictionaryMagic = "\x37\xa4\x30\xec"

//py:slot ZstdDict.__new__(dict_content, /, *, is_raw=False)
func newDictionary(cls *object.Type, content []byte, isRaw bool) (*dictionary, error) {
	if len(content) < 8 {
		return nil, object.ValueError.Errorf("Zstandard dictionary content too short (must have at least eight bytes)")
	}
	d := object.New[dictionary](cls)
	if d.content = object.CopyBytes(content); strings.HasPrefix(d.content.Text(), dictionaryMagic) {
		d.id = int(binary.LittleEndian.Uint32(content[4:]))
	}
	if d.id == 0 && !isRaw {
		return nil, object.ValueError.Errorf("invalid Zstandard dictionary")
	}
	return d, nil
}

//py:slot ZstdDict.__len__
func (d *dictionary) length() int { return d.content.Len() }

//py:slot ZstdDict.__repr__
func (d *dictionary) repr() string {
	return fmt.Sprintf("<ZstdDict dict_id=%d dict_size=%d>", d.id, d.length())
}

// The ways of using a dictionary. The first two differ only in what the zstd library keeps between uses.
const (
	digested = iota
	undigested
	prefix
)

// asDigested is the dictionary, for the argument zstd_dict.
//
//py:getter ZstdDict.as_digested_dict
func (d *dictionary) asDigested() *object.Tuple {
	return object.NewPair(d.Value(), object.Int(digested))
}

// asUndigested is the dictionary, for the argument zstd_dict.
//
//py:getter ZstdDict.as_undigested_dict
func (d *dictionary) asUndigested() *object.Tuple {
	return object.NewPair(d.Value(), object.Int(undigested))
}

// asPrefix is the content as plain bytes that come before the data, for the argument zstd_dict.
//
//py:getter ZstdDict.as_prefix
func (d *dictionary) asPrefix() *object.Tuple { return object.NewPair(d.Value(), object.Int(prefix)) }

// A dictionaryUse is the argument zstd_dict. Its dictionary is nil for None.
type dictionaryUse struct {
	*dictionary
	way int
}

func (u *dictionaryUse) FromPython(t *object.Thread, v object.Value) (err error) {
	content := v
	if pair, ok := v.AsTuple(); ok && pair.Len() == 2 && pair.At(1).IsInt() {
		way, err := t.ToInt32(pair.At(1))
		if err != nil {
			return err
		}
		content, u.way = pair.At(0), int(way)
	}
	u.dictionary, _ = object.As[dictionary](content, dictionaryType)
	if !v.IsNone() && (u.dictionary == nil || u.way < digested || u.way > prefix) {
		return object.TypeError.Errorf("zstd_dict argument should be a ZstdDict object.")
	}
	return nil
}

func (u *dictionaryUse) isRaw() bool {
	return u.dictionary != nil && (u.way == prefix || !strings.HasPrefix(u.content.Text(), dictionaryMagic))
}

func splitSamples(t *object.Thread, all []byte, sizes *object.Tuple) (samples [][]byte, err error) {
	for _, v := range sizes.Items() {
		size, err := t.ClampedInt(v)
		if err != nil {
			return nil, err
		} else if uint(size) > uint(len(all)) {
			break
		}
		samples, all = append(samples, all[:size]), all[size:]
	}
	if len(all) > 0 || len(samples) < sizes.Len() {
		err = object.ValueError.Errorf("The samples size tuple doesn't match the concatenation's size.")
	}
	return samples, err
}

// train returns a dictionary of at most dict_size bytes, whose content is evenly spaced pieces of the samples.
//
//py:function _zstd.train_dict(samples_bytes, samples_sizes, dict_size, /)
func train(t *object.Thread, all *object.Bytes, sizes *object.Tuple, size int) ([]byte, error) {
	const pieceSize = 256
	var content []byte
	// Half of the samples at most, so that the rest show what goes unmatched.
	for piece := range slices.Chunk(all.Data(), pieceSize*max(2, all.Len()/max(size, 1))) {
		content = append(content, piece[:min(len(piece), pieceSize)]...)
	}
	return finalize(t, object.NewBytes(content), all, sizes, size, defaultLevel)
}

// finalize returns a dictionary of at most dict_size bytes, with the given content and statistics from the samples.
//
//py:function _zstd.finalize_dict(custom_dict_bytes, samples_bytes, samples_sizes, dict_size, compression_level, /)
func finalize(t *object.Thread, content, all *object.Bytes, sizes *object.Tuple, size int, level int32) (built []byte, err error) {
	if size <= 0 {
		return nil, object.ValueError.Errorf("dict_size argument should be positive number.")
	}
	samples, err := splitSamples(t, all.Data(), sizes)
	if err != nil {
		return nil, err
	}
	const firstFreeID, freeIDs = 1 << 15, 1<<31 - 1<<15
	options := zstd.BuildDictOptions{
		ID: firstFreeID + crc32.ChecksumIEEE(content.Data())%freeIDs, Contents: samples, History: content.Data(),
		Offsets: [3]int{1, 4, 8}, Level: zstd.EncoderLevelFromZstd(int(level)),
	}
	for {
		t.Blocking(func() { built, err = zstd.BuildDict(options) })
		if err != nil {
			return nil, errorType.Errorf("Unable to build the Zstandard dictionary: %s", err)
		} else if len(built) <= size {
			return built, nil
		}
		options.History = options.History[min(len(built)-size, len(options.History)):]
	}
}

package cjk

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/binary"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/krait/krait/internal/text"
)

// tools/cjkgen writes one gzip file for each encoding. It holds the name of a
// base table and a newline, the 256 sizes, and then changes to the base as four
// varints each: the code and the first character, both less the previous
// change's; the second character; and the action.
//
//go:embed tables
var packedTables embed.FS

// The bits of a change's action.
const (
	decodes = 1 << iota
	encodes
	removes
)

// chars is what one code means: a character, or a pair if the second is not zero.
type chars [2]rune

// A table maps codes to characters and back. A code is the bytes of a sequence
// as a big-endian number; in ISO 2022 its character set comes before them.
type table struct {
	sizes      [256]uint8 // of a sequence, by its first byte or its character set
	decoding   map[uint32]chars
	encoding   map[chars]uint32
	startsPair map[rune]bool

	// These remember what the maps have said of single characters and codes of 16 bits, plus one.
	encoded, decoded [1 << 16]atomic.Uint32
}

var loadedTables sync.Map

func pathOf(name string) string { return "tables/" + name + ".gz" }

func hasTable(name string) bool {
	_, err := fs.Stat(packedTables, pathOf(name))
	return err == nil
}

func loadTable(name string) *table {
	if loaded, ok := loadedTables.Load(name); ok {
		return loaded.(*table)
	}
	t := &table{decoding: map[uint32]chars{}, encoding: map[chars]uint32{}, startsPair: map[rune]bool{}}
	if err := t.apply(name); err != nil {
		panic("cjk: an embedded table is damaged: " + err.Error())
	}
	loadedTables.Store(name, t)
	return t
}

func (t *table) apply(name string) error {
	packed, err := packedTables.ReadFile(pathOf(name))
	if err != nil {
		return err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	data, err := io.ReadAll(reader)
	base, data, _ := bytes.Cut(data, []byte("\n"))
	if err == nil && len(base) > 0 {
		err = t.apply(string(base))
	}
	data = data[copy(t.sizes[:], data):]
	next := func() int64 {
		n, size := binary.Varint(data)
		data = data[size:]
		return n
	}
	var code uint32
	var meaning chars
	for len(data) > 0 {
		code += uint32(next())
		meaning[0] += rune(next())
		meaning[1] = rune(next())
		t.change(code, meaning, next())
	}
	return err
}

func (t *table) change(code uint32, meaning chars, action int64) {
	switch action &^ encodes {
	case decodes:
		t.decoding[code] = meaning
	case decodes | removes:
		delete(t.decoding, code)
	}
	switch action &^ decodes {
	case encodes:
		if t.encoding[meaning] = code; meaning[1] != 0 {
			t.startsPair[meaning[0]] = true
		}
	case encodes | removes:
		delete(t.encoding, meaning)
	}
}

// encode returns the code for the longest prefix of s that has one, or else the size of the first character.
func (t *table) encode(s string) (code uint32, size int, ok bool) {
	first, size := text.DecodeRune(s)
	memo := &t.encoded[uint16(first)]
	if known := memo.Load(); known != 0 && first < 1<<16 {
		return known - 1, size, true
	}
	if t.startsPair[first] {
		second, secondSize := text.DecodeRune(s[size:])
		if code, ok = t.encoding[chars{first, second}]; ok && second != 0 {
			return code, size + secondSize, true
		}
	}
	if code, ok = t.encoding[chars{first}]; ok && first < 1<<16 && !t.startsPair[first] {
		memo.Store(code + 1)
	}
	return code, size, ok
}

func (t *table) appendDecoded(dst []byte, code uint32) ([]byte, bool) {
	memo := &t.decoded[uint16(code)]
	if known := memo.Load(); known != 0 && code < 1<<16 {
		return text.AppendRune(dst, rune(known-1)), true
	}
	meaning, ok := t.decoding[code]
	if ok {
		if dst = text.AppendRune(dst, meaning[0]); meaning[1] != 0 {
			dst = text.AppendRune(dst, meaning[1])
		} else if code < 1<<16 {
			memo.Store(uint32(meaning[0]) + 1)
		}
	}
	return dst, ok
}

// encodeKnown encodes characters for as long as their codes are remembered, and returns their size.
func (t *table) encodeKnown(dst []byte, src string) (_ []byte, i int) {
	for i < len(src) {
		r, size := text.DecodeRune(src[i:])
		code := t.encoded[uint16(r)].Load() - 1
		if r >= 1<<16 || code >= 1<<16 {
			break
		} else if code > 0xFF {
			dst = append(dst, byte(code>>8))
		}
		dst, i = append(dst, byte(code)), i+size
	}
	return dst, i
}

// decodeKnown is encodeKnown in reverse, for an encoding without states.
func (t *table) decodeKnown(dst []byte, src string) (_ []byte, i int) {
	for i < len(src) {
		code, size := uint16(src[i]), int(t.sizes[src[i]])
		if size == 2 && i+1 < len(src) {
			code = code<<8 | uint16(src[i+1])
		} else if size != 1 {
			break
		}
		known := t.decoded[code].Load()
		if known == 0 {
			break
		}
		dst, i = text.AppendRune(dst, rune(known-1)), i+size
	}
	return dst, i
}

func codeOf(sequence string) (code uint32) {
	for _, b := range []byte(sequence) {
		code = code<<8 | uint32(b)
	}
	return code
}

// appendCode is the inverse of codeOf, for a sequence that is one byte long or starts with a nonzero one.
func appendCode(dst []byte, code uint32) []byte {
	if code > 0xFF {
		dst = appendCode(dst, code>>8)
	}
	return append(dst, byte(code))
}

// Package pyc knows the envelope of a .pyc file (PEP 552) and its place in __pycache__ (PEP 3147).
//
// Krait's files have CPython 3.14's magic number, because they hold its bytecode. That
// number cannot tell one build of Krait's compiler from another, so a cache file also
// ends with a stamp of the executable that wrote it. Unmarshalling ignores the stamp.
package pyc

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/krait/krait/internal/compile/flow"

	"github.com/krait/krait/internal/config"
)

// Magic is the first four bytes of the file, read as a little-endian number.
const Magic = 3627 | '\r'<<16 | '\n'<<24

// HeaderSize is the offset of the marshalled code.
const HeaderSize = 16

const (
	flagHashBased   = 1
	flagCheckSource = 2
)

// A Header says which source a file was compiled from.
type Header struct {
	HashBased   bool
	CheckSource bool   // a hash-based file asks to be compared with its source
	Source      uint64 // the source's [SourceHash] if HashBased, and else its [Timestamp]
}

// Timestamp identifies a source file by its time of modification, in seconds, and its size.
func Timestamp(modified, size int64) uint64 {
	return uint64(uint32(modified)) | uint64(uint32(size))<<32
}

// HasMagic reports whether data starts as a file of this version does.
func HasMagic(data []byte) bool {
	return len(data) >= 4 && binary.LittleEndian.Uint32(data) == Magic
}

// ParseHeader fails on a file that is truncated or of another version.
func ParseHeader(data []byte) (h Header, ok bool) {
	if len(data) < HeaderSize || !HasMagic(data) {
		return Header{}, false
	}
	flags := binary.LittleEndian.Uint32(data[4:])
	h = Header{flags&flagHashBased != 0, flags&flagCheckSource != 0, binary.LittleEndian.Uint64(data[8:])}
	return h, flags&^(flagHashBased|flagCheckSource) == 0
}

// Encode returns the whole of a cache file.
func Encode(h Header, marshalled []byte, disabled flow.PassSet) []byte {
	var flags uint32
	if h.HashBased {
		flags = flagHashBased
		if h.CheckSource {
			flags |= flagCheckSource
		}
	}
	data := make([]byte, 0, HeaderSize+len(marshalled)+stampSize)
	data = binary.LittleEndian.AppendUint32(data, Magic)
	data = binary.LittleEndian.AppendUint32(data, flags)
	data = binary.LittleEndian.AppendUint64(data, h.Source)
	return AppendStamp(append(data, marshalled...), disabled)
}

const (
	stampMark = "\x00krait\x00\x00"
	stampSize = len(stampMark) + 8
)

// buildID hashes the executable's first page, where Go's linker records a hash of all
// that went into it. If that cannot be read, no other process will accept our files.
var buildID = sync.OnceValue(func() uint64 {
	page := make([]byte, 4096)
	if err := readExecutable(page); err != nil {
		return maphash.String(maphash.MakeSeed(), "")
	}
	return SourceHash(Magic, page)
})

func readExecutable(page []byte) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = io.ReadFull(file, page)
	return err
}

// AppendStamp marks a cache file as written by this build, with some of the optimiser's passes disabled.
func AppendStamp(data []byte, disabled flow.PassSet) []byte {
	return binary.LittleEndian.AppendUint64(append(data, stampMark...), buildID()^uint64(disabled))
}

// FromOtherBuild reports whether a cache file has the stamp of a different build, or of other passes.
// A file with no stamp was put together by a program, which answers for it, and is taken to have had them all.
func FromOtherBuild(data []byte, disabled flow.PassSet) bool {
	id, stamped := bytes.CutPrefix(data[max(0, len(data)-stampSize):], []byte(stampMark))
	if !stamped || len(id) != 8 {
		return disabled != 0
	}
	return binary.LittleEndian.Uint64(id) != buildID()^uint64(disabled)
}

// CachePath returns where the bytecode of a source file is kept. With a prefix, which
// is sys.pycache_prefix, the source's path must be absolute.
func CachePath(source, prefix string, optimize int) string {
	slash := strings.LastIndexByte(source, '/')
	folder, name := source[:slash+1], strings.TrimSuffix(source[slash+1:], ".py")+"."+config.CacheTag
	if optimize > 0 {
		name += ".opt-" + strconv.Itoa(optimize)
	}
	if prefix != "" {
		return strings.TrimRight(prefix, "/") + folder + name + ".pyc"
	}
	return folder + "__pycache__/" + name + ".pyc"
}

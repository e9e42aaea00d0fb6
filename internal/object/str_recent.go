package object

import (
	"encoding/binary"
	"unsafe"
)

// Most short parts of a text have been cut out before: words, field values, tokens. So a thread looks among
// its recent ones first. To find one costs less than to allocate and collect it, its hash is known already,
// and a list of a book's words takes a fraction of the memory.
type recentParts struct {
	table *[1 << recentBits]recentPart // nil until the thread has cut out enough to be worth it
	made  int
}

type recentPart struct {
	key    partKey
	object unsafe.Pointer // a Str or a Bytes
}

const (
	recentBits      = 10
	recentPartBytes = 1 << recentBits * int(unsafe.Sizeof(recentPart{}))
	partsUnrecorded = 256
	maxRecentPart   = 15
)

// A partKey is the sixteen bytes that end with a part. Those before it are zero, except that the first
// holds its size and whether it is bytes.
type partKey struct{ first, last uint64 }

const bytesKey = 1 << 4

var keyMasks = func() (masks [maxRecentPart + 1]partKey) {
	for size := range masks {
		masks[size] = partKey{^uint64(0) << (8 * (16 - size)), ^uint64(0) << (8 * max(8-size, 0))}
	}
	return masks
}()

// CutText is CopyText for a part of a longer text.
func (t *Thread) CutText(part string, length int) *Str {
	if len(part) < 2 || len(part) > maxRecentPart {
		return t.CopyText(part, length)
	}
	return (*Str)(t.shortPart(part, length, 0))
}

func (t *Thread) cutData(part string) *Bytes {
	if len(part) < 2 || len(part) > maxRecentPart {
		return t.CopyData(part)
	}
	return (*Bytes)(t.shortPart(part, len(part), bytesKey))
}

// shortPart returns a str, or with bytesKey a bytes object. It reads before the part as CopyBlindly does.
//
//go:norace
//go:nocheckptr
func (t *Thread) shortPart(part string, length int, kind uint64) unsafe.Pointer {
	var key partKey
	size := len(part) & maxRecentPart
	if MayCopyBlindly(part) {
		key = *(*partKey)(unsafe.Add(unsafe.Pointer(unsafe.StringData(part)), size-16))
	} else {
		key = keyByCopy(part)
	}
	key = partKey{key.first&keyMasks[size].first | uint64(size) | kind, key.last & keyMasks[size].last}
	var entry *recentPart
	if table := t.recent.table; table != nil {
		if entry = &table[(key.first*xxPrime1+key.last^key.last>>32)*golden>>(64-recentBits)]; entry.key == key {
			return entry.object
		}
	}
	p := t.strings.carve(inlineStrSize(size, length))
	*(*partKey)(unsafe.Add(p, headerSize(size, length)+size-16)) = key
	if kind == bytesKey {
		putHeader(p, &BytesType.root, strHeader, size, 0)
	} else {
		initInlineStr(p, size, length)
	}
	if entry != nil {
		entry.key, entry.object = key, p
	} else if t.recent.made++; t.recent.made == partsUnrecorded {
		t.recent.table = new([1 << recentBits]recentPart)
	}
	return p
}

func keyByCopy(part string) partKey {
	var window [16]byte
	copy(window[16-len(part):], part)
	return partKey{binary.LittleEndian.Uint64(window[:]), binary.LittleEndian.Uint64(window[8:])}
}

package object

import (
	"unsafe"

	"github.com/krait/krait/internal/heap"
	"github.com/krait/krait/internal/text"
)

// Allocation is most of the cost of a short string (text_log_parsing,
// text_scanner), so a thread carves them from small blocks. A string that
// survives keeps its block alive, which wastes at most strBlockSize bytes.
const (
	strBlockSize  = 256
	maxCarvedText = 40
)

type strBlock struct {
	memory unsafe.Pointer
	free   int // the bytes at its start that are not yet used
}

func (block *strBlock) carve(size int) unsafe.Pointer {
	if block.free -= size; block.free < 0 {
		block.renew(size)
	}
	return unsafe.Add(block.memory, block.free)
}

//go:noinline
func (block *strBlock) renew(used int) {
	block.memory, block.free = unsafe.Pointer(heap.New[[strBlockSize / WordSize]uint64]()), strBlockSize-used
}

// AllocStr is the function of that name, but faster.
func (t *Thread) AllocStr(size, length int) (*Str, []byte) {
	if uint(size-1) >= maxCarvedText {
		return AllocStr(size, length)
	}
	return initInlineStr(t.strings.carve(inlineStrSize(size, length)), size, length)
}

// AllocBytes is the function of that name, but faster.
func (t *Thread) AllocBytes(size int) (*Bytes, []byte) {
	if uint(size-1) >= maxCarvedText {
		return AllocBytes(size)
	}
	return initInlineBytes(t.strings.carve(inlineStrSize(size, size)), size)
}

// CopyStr is the function of that name, but faster.
func (t *Thread) CopyStr(scratch []byte) *Str {
	return t.CopyText(text.View(scratch), text.RuneCount(text.View(scratch)))
}

// CopyText returns a str with a copy of s, which is length characters long.
func (t *Thread) CopyText(s string, length int) *Str {
	if len(s) >= 2 && MayCopyBlindly(s) {
		p := t.strings.carve(inlineStrSize(len(s), length))
		CopyBlindly(p, headerSize(len(s), length)+len(s), s)
		result, _ := initInlineStr(p, len(s), length)
		return result
	} else if len(s) == 1 {
		return &ASCIIChars[s[0]&0x7f]
	}
	result, data := t.AllocStr(len(s), length)
	copy(data, s)
	return result
}

// CopyData returns a bytes object with a copy of s.
func (t *Thread) CopyData(s string) *Bytes {
	if len(s) >= 2 && MayCopyBlindly(s) {
		p := t.strings.carve(inlineStrSize(len(s), len(s)))
		CopyBlindly(p, strHeader+len(s), s)
		putHeader(p, &BytesType.root, strHeader, len(s), 0)
		return (*Bytes)(p)
	} else if len(s) == 1 {
		return &singleBytes[s[0]]
	}
	result, data := t.AllocBytes(len(s))
	copy(data, s)
	return result
}

// BlindCopy is the most that CopyBlindly takes, and what it moves whatever the size: the bytes that end where
// the text does. The sizes of words and fields cannot be predicted, so a branch on them costs more than that.
// The surplus lands where a header, or an earlier piece, is yet to be written.
const BlindCopy = strHeader

// MayCopyBlindly reports whether s is short, and the bytes before it are in its page of memory and so can be read.
func MayCopyBlindly(s string) bool {
	const smallestPage = 4096
	return len(s) <= BlindCopy && uintptr(unsafe.Pointer(unsafe.StringData(s)))%smallestPage >= uintptr(BlindCopy)
}

// CopyBlindly copies short text so that it ends at an offset, of at least BlindCopy, in some memory.
//
//go:norace
//go:nocheckptr
func CopyBlindly(memory unsafe.Pointer, end int, s string) {
	type half [BlindCopy / 2]byte // the most that Go copies in line
	source := unsafe.Pointer(unsafe.StringData(s))
	*(*half)(unsafe.Add(memory, end-BlindCopy)) = *(*half)(unsafe.Add(source, len(s)-BlindCopy))
	*(*half)(unsafe.Add(memory, end-BlindCopy/2)) = *(*half)(unsafe.Add(source, len(s)-BlindCopy/2))
}

package object

import (
	"math/bits"
	"unsafe"

	"github.com/krait/krait/internal/heap"
	"github.com/krait/krait/internal/text"
)

// A Str is a Go string in generalised UTF-8. It comes in three sizes: a plain
// Str is ASCII, a wideStr adds its length in characters, and a longStr adds an
// index to that.
type Str struct {
	Object
	text string
	meta int // the hash, or zero if not yet known, above the flags
}

// The flags in the low bits of a Str's last word.
const (
	StrWide     = 1 << iota // not ASCII
	strLong                 // laid out as a longStr
	strInterned             // the canonical copy of its text
	strGrowable             // its text is the start of an appendBuffer's

	strFlagBits = 4
)

type wideStr struct {
	Str
	length int
}

type longStr struct {
	wideStr
	index *charIndex
}

// A str that is made here has its text after it, in one allocation that the collector need not scan. The
// exception is a longStr. Text from Go is copied there too if it has at most maxInlineText bytes, so
// that a short str does not keep a large buffer alive.
const maxInlineText = 96

// The sizes of what comes before the text. Bytes are laid out like an ASCII str.
const (
	strHeader  = int(unsafe.Sizeof(Str{}))
	wideHeader = int(unsafe.Sizeof(wideStr{}))
)

var (
	// EmptyStr is "".
	EmptyStr = &Str{Object{&StrType.root}, "", strInterned}

	// ASCIIChars holds the strings of one ASCII character.
	ASCIIChars = func() *[128]Str {
		chars, bytes := new([128]Str), new([128]byte)
		for i := range chars {
			bytes[i] = byte(i)
			chars[i] = Str{Object{&StrType.root}, unsafe.String(&bytes[i], 1), strInterned}
		}
		return chars
	}()
)

// NewStr returns s as a Python str.
func NewStr(s string) *Str {
	if text.IsASCII(s) {
		return NewASCII(s)
	}
	return NewStrOfLength(s, text.RuneCount(s))
}

// StrValue returns s as a Python str.
func StrValue(s string) Value { return NewStr(s).Value() }

// NewASCII is NewStr for text known to be ASCII.
func NewASCII(s string) *Str { return NewStrOfLength(s, len(s)) }

// NewStrOfLength is NewStr for text whose number of characters is known.
func NewStrOfLength(s string, length int) *Str {
	switch {
	case len(s) == 0:
		return EmptyStr
	case len(s) == 1:
		return &ASCIIChars[s[0]&0x7f]
	case len(s) <= maxInlineText:
		result, data := AllocStr(len(s), length)
		copy(data, s)
		return result
	case len(s) == length:
		return heap.Copy(Str{Object{&StrType.root}, s, 0})
	}
	return newLongStr(StrType, s, length)
}

// SharedStr is NewStrOfLength for text that keeps little else alive, and so is copied only if it is very short.
func SharedStr(s string, length int) *Str {
	if len(s) == length && length > maxCarvedText {
		return heap.Copy(Str{Object{&StrType.root}, s, 0})
	}
	return NewStrOfLength(s, length)
}

// CopyStr returns a str with a copy of the text in a scratch buffer.
func CopyStr(scratch []byte) *Str {
	if len(scratch) == 1 {
		return &ASCIIChars[scratch[0]&0x7f]
	}
	result, data := AllocStr(len(scratch), text.RuneCount(text.View(scratch)))
	copy(data, scratch)
	return result
}

// AllocStr returns a str of size bytes and length characters, and its bytes,
// which the caller fills before anything else sees the str.
func AllocStr(size, length int) (*Str, []byte) {
	if size == 0 {
		return EmptyStr, nil
	} else if size != length && size > maxInlineText {
		data := MakeBytes(size)
		return newLongStr(StrType, text.Freeze(data), length), data
	}
	return initInlineStr(allocScalars(inlineStrSize(size, length)/WordSize), size, length)
}

func headerSize(size, length int) int {
	if size != length {
		return wideHeader
	}
	return strHeader
}

// inlineStrSize returns the bytes that a str and its text take together, in whole words.
func inlineStrSize(size, length int) int {
	return (headerSize(size, length) + size + WordSize - 1) &^ (WordSize - 1)
}

func initInlineStr(p unsafe.Pointer, size, length int) (*Str, []byte) {
	header, flags := strHeader, 0
	if size != length {
		header, flags, (*wideStr)(p).length = wideHeader, StrWide, length
	}
	putHeader(p, &StrType.root, header, size, flags)
	return (*Str)(p), unsafe.Slice((*byte)(unsafe.Add(p, header)), size)
}

// putHeader fills a Str or a Bytes whose text is at an offset from it. The collector does not scan
// this memory, so its pointers are stored as plain words, without write barriers.
func putHeader(p unsafe.Pointer, shape *Shape, offset, size, flags int) {
	words := (*[4]uintptr)(p)
	words[0], words[1], words[2], words[3] = uintptr(unsafe.Pointer(shape)), uintptr(p)+uintptr(offset), uintptr(size), uintptr(flags)
}

func newLongStr(cls *Type, s string, length int) *Str {
	long := New[longStr](cls)
	long.text, long.length, long.meta = s, length, strLong
	if len(s) != length {
		long.meta |= StrWide
	}
	return &long.Str
}

// NewStrOf returns an instance of cls, a subclass of str, with the text of s.
func NewStrOf(cls *Type, s *Str) *Str { return newLongStr(cls, s.text, s.Len()) }

// AsStr returns v if it is a str or an instance of a subclass.
func (v Value) AsStr() (*Str, bool) { return asKind[Str](v, KindStr) }

// Exact returns a plain str with the text of s.
func (s *Str) Exact() *Str {
	if s.shape == &StrType.root {
		return s
	}
	return NewStrOfLength(s.text, s.Len())
}

// Text returns the string's bytes.
func (s *Str) Text() string { return s.text }

// String makes a Str print as its text.
func (s *Str) String() string { return s.text }

// IsASCII reports whether every character takes one byte.
func (s *Str) IsASCII() bool { return s.meta&StrWide == 0 }

// Len returns the number of characters.
func (s *Str) Len() int {
	if s.IsASCII() {
		return len(s.text)
	}
	return (*wideStr)(unsafe.Pointer(s)).length
}

// Hash returns hash(s).
func (s *Str) Hash() int {
	if hash := s.meta >> strFlagBits; hash != 0 {
		return hash
	}
	return s.computeHash()
}

//go:noinline
func (s *Str) computeHash() int {
	hash := HashText(s.text)
	s.meta |= hash << strFlagBits
	return hash
}

// Equal reports whether the strings have the same text.
func (s *Str) Equal(other *Str) bool { return s == other || s.text == other.text }

// At returns the character at index i, which must be in range.
func (s *Str) At(i int) *Str {
	if s.IsASCII() {
		return &ASCIIChars[s.text[i]&0x7f]
	}
	return s.wideAt(i)
}

// PeekASCII returns character i of an ASCII string, or Null if the string is not one or i is out of range.
func (s *Str) PeekASCII(i int) Value {
	if uint(i) >= uint(len(s.text)) || s.meta&StrWide != 0 {
		return Value{}
	}
	return Value{unsafe.Pointer(&ASCIIChars[s.text[i]&0x7f])}
}

func (s *Str) wideAt(i int) *Str { return Char(rune(s.CodeAt(i))) }

// CodeAt returns the code of the character at index i, which must be in range.
func (s *Str) CodeAt(i int) int {
	if s.meta&(StrWide|strLong) == StrWide|strLong && (*longStr)(unsafe.Pointer(s)).index != nil {
		i = (*longStr)(unsafe.Pointer(s)).index.offset(i)
	} else {
		i = s.Offset(i)
	}
	r, _ := text.RuneAt(s.text, i)
	return int(r)
}

// Slice returns the characters from start to end, which must be in range.
func (s *Str) Slice(start, end int) *Str {
	return s.sub(s.text[s.Offset(start):s.Offset(end)], end-start)
}

// Substring returns part, which was cut from the text of s.
func (s *Str) Substring(part string) *Str {
	if s.IsASCII() {
		return s.sub(part, len(part))
	}
	return s.sub(part, text.RuneCount(part))
}

func (s *Str) sub(part string, length int) *Str {
	if len(part) == len(s.text) {
		return s.Exact()
	} else if len(part) <= 1 || sharesStorage(part, s.text) {
		return SharedStr(part, length)
	}
	result, data := AllocStr(len(part), length)
	copy(data, part)
	return result
}

// sharesStorage reports whether a part of a str or of bytes should point into the whole. No part, nor a
// part of that, keeps alive more than twice its size.
func sharesStorage(part, whole string) bool {
	return len(part) > maxCarvedText && bits.Len(uint(len(part))) == bits.Len(uint(len(whole)))
}

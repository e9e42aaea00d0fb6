package object

import (
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/krait/krait/internal/fence"
)

// Interned strings are immutable, so all interpreters share them. The first few megabytes last for ever,
// and are read with no lock. A program can make any number, so the rest last only while they are in use.
var (
	interned     = Dict{table: newDictTable(2048, evidentKeys)}
	internedLock sync.Mutex
	lastingBytes int
	passing      map[int][]weak.Pointer[Str] // by hash
	passingCount int                         // hashes that it had when it was last pruned
)

const mostLastingBytes, longestLasting, internedEntryBytes = 8 << 20, 256, 64

// Intern returns the canonical str with the given text, which it copies.
// Names of attributes and variables are interned, so most compare by address.
func Intern(s string) *Str {
	if len(s) <= 1 {
		return NewStr(s)
	}
	if found := interned.GetText(s); !found.IsNull() {
		return Cast[Str](found)
	}
	if len(s) > maxInlineText {
		s = strings.Clone(s)
	}
	return NewStr(s).Interned()
}

// Interned returns the canonical str equal to s, which may be s itself.
func (s *Str) Interned() *Str {
	switch {
	case s.IsInterned():
		return s
	case len(s.text) <= 1:
		return NewStr(s.text)
	}
	internedLock.Lock()
	defer internedLock.Unlock()
	if found := interned.GetStr(s); !found.IsNull() {
		return Cast[Str](found)
	}
	hash := s.Hash()
	for _, candidate := range passing[hash] {
		if found := candidate.Value(); found != nil && found.text == s.text {
			return found
		}
	}
	if s = s.Exact(); s.meta&strGrowable != 0 {
		s = NewStr(strings.Clone(s.text))
	}
	fence.Stores()
	if len(s.text) <= longestLasting && lastingBytes < mostLastingBytes {
		lastingBytes += internedEntryBytes + len(s.text)
		interned.putStr(s, s.Value())
	} else {
		addPassing(hash, s)
	}
	s.meta |= strInterned
	return s
}

func addPassing(hash int, s *Str) {
	if len(passing) >= 2*passingCount {
		kept := map[int][]weak.Pointer[Str]{}
		for hash, all := range passing {
			if all = slices.DeleteFunc(all, func(p weak.Pointer[Str]) bool { return p.Value() == nil }); len(all) > 0 {
				kept[hash] = all
			}
		}
		passing, passingCount = kept, max(len(kept), 1024)
	}
	passing[hash] = append(passing[hash], weak.Make(s))
}

// mayRemember reports whether a type's caches may keep an interned name. A built-in type would keep it for ever.
func (typ *Type) mayRemember(name *Str) bool {
	return typ.IsHeap() || len(name.text) <= 1 || !interned.GetStr(name).IsNull()
}

// IsInterned reports whether s is the canonical str with its text.
func (s *Str) IsInterned() bool { return s.meta&strInterned != 0 }

// Names that this package looks up.
var (
	nameBases         = Intern("__bases__")
	nameClass         = Intern("__class__")
	nameClassGetItem  = Intern("__class_getitem__")
	nameDoc           = Intern("__doc__")
	nameFormat        = Intern("__format__")
	nameHash          = Intern("__hash__")
	nameInit          = Intern("__init__")
	nameInstanceCheck = Intern("__instancecheck__")
	nameKeys          = Intern("keys")
	nameLengthHint    = Intern("__length_hint__")
	nameModule        = Intern("__module__")
	nameName          = Intern("__name__")
	namePow           = Intern("__pow__")
	nameReflectedPow  = Intern("__rpow__")
	nameReleaseBuffer = Intern("__release_buffer__")
	nameStaticAttrs   = Intern("__static_attributes__")
	nameSubclassCheck = Intern("__subclasscheck__")
)

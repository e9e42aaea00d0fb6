package object

import (
	"strings"
	"sync"

	"github.com/krait/krait/internal/fence"
)

// Interned strings are immutable, so all interpreters share them. Reads take no lock.
var (
	interned     = Dict{table: newDictTable(2048)}
	internedLock sync.Mutex
)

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
	if s = s.Exact(); s.meta&strGrowable != 0 {
		s = NewStr(strings.Clone(s.text))
	}
	fence.Stores()
	interned.putStr(s, s.Value())
	s.meta |= strInterned
	return s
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

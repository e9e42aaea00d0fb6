package abc

import (
	"maps"
	"weak"

	"github.com/krait/krait/internal/object"
)

// A classSet holds classes without keeping them alive. Its zero value is empty.
type classSet struct {
	// byAddress may have an entry for a dead class whose address has been reused.
	byAddress map[uint64]weak.Pointer[object.Type]
	// pruneAt is the size at which the dead entries are next removed.
	pruneAt int
}

func (s *classSet) has(cls *object.Type) bool { return s.byAddress[cls.Value().Bits()].Value() == cls }

func (s *classSet) add(cls *object.Type) {
	const fewest = 32
	if s.byAddress == nil {
		s.byAddress = map[uint64]weak.Pointer[object.Type]{}
	}
	if len(s.byAddress) >= max(s.pruneAt, fewest) {
		maps.DeleteFunc(s.byAddress, func(_ uint64, member weak.Pointer[object.Type]) bool { return member.Value() == nil })
		s.pruneAt = 2 * len(s.byAddress)
	}
	s.byAddress[cls.Value().Bits()] = weak.Make(cls)
}

func (s *classSet) members() (classes []object.Value) {
	for _, member := range s.byAddress {
		if cls := member.Value(); cls != nil {
			classes = append(classes, cls.Value())
		}
	}
	return classes
}

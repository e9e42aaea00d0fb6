package object

// An AddressSet is a set of objects that keeps none of them alive, and is several times as fast as a map. It
// has a bit for each word of the pages that it has met. The zero value is empty.
type AddressSet struct {
	pages  map[uintptr]*addressPage
	recent [512]*addressPage
}

const addressPageBytes = 64 << 10

type addressPage struct {
	number uintptr
	bits   [addressPageBytes / WordSize / 64]uint64
}

func (s *AddressSet) find(address uintptr) (bits *uint64, bit uint64) {
	number, word := address/addressPageBytes, address%addressPageBytes/WordSize
	page := &s.recent[number%uintptr(len(s.recent))]
	if *page == nil || (*page).number != number {
		if s.pages == nil {
			s.pages = map[uintptr]*addressPage{}
		}
		if *page = s.pages[number]; *page == nil {
			*page = &addressPage{number: number}
			s.pages[number] = *page
		}
	}
	return &(*page).bits[word/64], 1 << (word % 64)
}

// Add reports whether the object v is new.
func (s *AddressSet) Add(v Value) bool { return s.addAddress(uintptr(v.p)) }

func (s *AddressSet) addAddress(address uintptr) bool {
	bits, bit := s.find(address)
	isNew := *bits&bit == 0
	*bits |= bit
	return isNew
}

// Has reports whether the object v has been added.
func (s *AddressSet) Has(v Value) bool {
	bits, bit := s.find(uintptr(v.p))
	return *bits&bit != 0
}

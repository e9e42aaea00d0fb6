package scope

// NameSet is a set of names that remembers their order. The zero value is empty.
type NameSet struct {
	List  []string
	index map[string]int32 // made once searching List would be slow
}

const longestSearch = 16

// Index is the position of a name, or -1.
func (s *NameSet) Index(name string) int {
	if s.index != nil {
		return int(s.index[name]) - 1
	}
	for i, known := range s.List {
		if known == name {
			return i
		}
	}
	return -1
}

// Add returns the position of a name, which it appends if it is new.
func (s *NameSet) Add(name string) int {
	if i := s.Index(name); i >= 0 {
		return i
	}
	if s.List == nil {
		s.List = make([]string, 0, longestSearch/2)
	}
	s.List = append(s.List, name)
	if s.index != nil {
		s.index[name] = int32(len(s.List))
	} else if len(s.List) > longestSearch {
		s.index = make(map[string]int32, 3*longestSearch)
		for i, known := range s.List {
			s.index[known] = int32(i + 1)
		}
	}
	return len(s.List) - 1
}

package flow

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// longestGap is the most zeros that are worth writing out to join two segments.
const longestGap = 4096

type segment struct {
	address int64
	data    []byte
}

// joinSegments undoes the linker's cutting of the initial memory into up to 100,000
// pieces around its zeros, whose addresses compress worse than the zeros would.
func joinSegments(r reader) []byte {
	segments := make([]segment, r.unsigned())
	for i := range segments {
		r.take(2) // the memory, and i32.const
		segments[i].address = r.signed()
		r.take(1) // end
		segments[i].data = r.vector()
	}
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.address, b.address) })
	var joined []segment
	var end int64
	for _, s := range segments {
		if gap := s.address - end; joined == nil || gap > longestGap {
			joined = append(joined, segment{s.address, slices.Clone(s.data)})
		} else {
			last := &joined[len(joined)-1]
			last.data = append(append(last.data, make([]byte, gap)...), s.data...)
		}
		end = s.address + int64(len(s.data))
	}
	result := binary.AppendUvarint(nil, uint64(len(joined)))
	for _, s := range joined {
		result = appendVector(encode(append(result, 0), []instruction{op(opI32Const, s.address), op(opEnd, 0)}), s.data)
	}
	return result
}

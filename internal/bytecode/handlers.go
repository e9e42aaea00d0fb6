package bytecode

import "iter"

// Handler is an entry of the exception table. An exception raised in [Start, End) cuts the stack
// to Depth, pushes the offset of the raising instruction if Lasti is set, pushes the exception,
// and continues at Target.
type Handler struct {
	Start, End, Target int
	Depth              int
	Lasti              bool
}

// An entry is four numbers, each in six-bit groups with the most significant first.
const (
	moreGroups  = 0x40
	entryMarker = 0x80
)

// AppendHandler encodes an entry. Entries are in order and do not overlap.
func AppendHandler(table []byte, h Handler) []byte {
	first := len(table)
	depth := h.Depth << 1
	if h.Lasti {
		depth |= 1
	}
	for _, n := range [...]int{h.Start / 2, (h.End - h.Start) / 2, h.Target / 2, depth} {
		for shift := 24; shift > 0; shift -= 6 {
			if n>>shift != 0 {
				table = append(table, byte(n>>shift)&0x3f|moreGroups)
			}
		}
		table = append(table, byte(n)&0x3f)
	}
	table[first] |= entryMarker
	return table
}

// Handlers yields the entries of an exception table, ignoring a truncated last one.
func Handlers(table []byte) iter.Seq[Handler] {
	return func(yield func(Handler) bool) {
		var fields [4]int
		i := 0
		for _, b := range table {
			fields[i] = (fields[i]<<6 | int(b&0x3f)) & 0x3fff_ffff
			if b&moreGroups != 0 {
				continue
			}
			if i++; i < len(fields) {
				continue
			}
			start, size, target, depth := fields[0], fields[1], fields[2], fields[3]
			if !yield(Handler{2 * start, 2 * (start + size), 2 * target, depth >> 1, depth&1 != 0}) {
				return
			}
			fields, i = [4]int{}, 0
		}
	}
}

// HandlerAt finds the entry that covers an offset.
func (b *Body) HandlerAt(offset int) (Handler, bool) {
	for h := range Handlers(b.ExceptionTable) {
		if h.Start <= offset && offset < h.End {
			return h, true
		}
	}
	return Handler{}, false
}

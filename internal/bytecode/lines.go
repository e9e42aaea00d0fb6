package bytecode

import "iter"

// Location is a range of source. Columns count UTF-8 bytes from zero, and -1 means unknown.
type Location struct {
	Line, EndLine, Col, EndCol int32
}

// NoLocation marks an instruction that belongs to no line.
var NoLocation = Location{-1, -1, -1, -1}

// LineEntry gives the location of the instructions in [Start, End).
type LineEntry struct {
	Start, End int
	Location
}

// An entry's first byte is 1, a four-bit form, and the number of units less one in three bits.
// Forms below formOneLine are short: same line, with the column's high bits in the form.
const (
	formOneLine   = 10 // plus a line delta of up to two
	formNoColumns = 13
	formLong      = 14
	formNone      = 15
	maxEntryUnits = 8
)

// LineWriter builds a line table. Line starts as the code's first line.
type LineWriter struct {
	Table []byte
	Line  int32
}

// Add gives a location to the next size bytes of code.
func (w *LineWriter) Add(loc Location, size int) {
	for units := size / 2; units > 0; units -= maxEntryUnits {
		w.entry(loc, min(units, maxEntryUnits))
	}
}

func (w *LineWriter) entry(loc Location, units int) {
	header := func(form int32) byte { return 0x80 | byte(form)<<3 | byte(units-1) }
	if loc.Line < 0 {
		w.Table = append(w.Table, header(formNone))
		return
	}
	delta, width := loc.Line-w.Line, loc.EndCol-loc.Col
	w.Line = loc.Line
	hasColumns := loc.Col >= 0 && loc.EndCol >= 0
	oneLine := hasColumns && loc.EndLine == loc.Line
	switch {
	case oneLine && delta == 0 && loc.Col < 8*formOneLine && width >= 0 && width < 16:
		w.Table = append(w.Table, header(loc.Col>>3), byte(loc.Col&7<<4|width))
	case oneLine && delta >= 0 && delta < 3 && loc.Col < 128 && loc.EndCol < 128:
		w.Table = append(w.Table, header(formOneLine+delta), byte(loc.Col), byte(loc.EndCol))
	case !hasColumns && (loc.EndLine == loc.Line || loc.EndLine < 0):
		w.Table = append(w.Table, header(formNoColumns))
		w.signed(delta)
	default:
		w.Table = append(w.Table, header(formLong))
		w.signed(delta)
		w.unsigned(uint32(loc.EndLine - loc.Line))
		w.unsigned(uint32(loc.Col + 1))
		w.unsigned(uint32(loc.EndCol + 1))
	}
}

func (w *LineWriter) unsigned(n uint32) {
	for ; n >= 64; n >>= 6 {
		w.Table = append(w.Table, byte(n&0x3f|moreGroups))
	}
	w.Table = append(w.Table, byte(n))
}

func (w *LineWriter) signed(n int32) {
	if n < 0 {
		w.unsigned(uint32(-n)<<1 | 1)
	} else {
		w.unsigned(uint32(n) << 1)
	}
}

// lineReader is the unread part of a line table. It gives zeros once exhausted.
type lineReader []byte

func (r *lineReader) next() int32 {
	if len(*r) == 0 {
		return 0
	}
	b := (*r)[0]
	*r = (*r)[1:]
	return int32(b)
}

func (r *lineReader) unsigned() uint32 {
	var n uint32
	for shift := 0; ; shift += 6 {
		b := r.next()
		n |= uint32(b&0x3f) << shift
		if b&moreGroups == 0 {
			return n
		}
	}
}

func (r *lineReader) signed() int32 {
	n := r.unsigned()
	if n&1 != 0 {
		return -int32(n >> 1)
	}
	return int32(n >> 1)
}

// location decodes the rest of an entry, given the line of the entry before it.
func (r *lineReader) location(form, line int32) Location {
	switch {
	case form == formNone:
		return NoLocation
	case form == formLong:
		line += r.signed()
		return Location{line, line + int32(r.unsigned()), int32(r.unsigned()) - 1, int32(r.unsigned()) - 1}
	case form == formNoColumns:
		line += r.signed()
		return Location{line, line, -1, -1}
	case form >= formOneLine:
		line += form - formOneLine
		return Location{line, line, r.next(), r.next()}
	}
	b := r.next()
	col := form<<3 | b>>4
	return Location{line, line, col, col + b&15}
}

// LineEntries yields the entries of the line table in order.
func (b *Body) LineEntries() iter.Seq[LineEntry] {
	return func(yield func(LineEntry) bool) {
		line, offset := int32(b.FirstLine), 0
		for r := lineReader(b.LineTable); len(r) > 0; {
			header := r.next()
			form, end := header>>3&15, offset+2*int(header&7+1)
			loc := r.location(form, line)
			if form != formNone {
				line = loc.Line
			}
			if !yield(LineEntry{offset, end, loc}) {
				return
			}
			offset = end
		}
	}
}

// LocationAt is the location of the instruction at an offset.
func (b *Body) LocationAt(offset int) Location {
	for entry := range b.LineEntries() {
		if offset < entry.End {
			return entry.Location
		}
	}
	return NoLocation
}

// LineAt is the line of the instruction at an offset, or -1. A negative offset, that of a frame
// not yet started, gives the first line.
func (b *Body) LineAt(offset int) int {
	if offset < 0 {
		return b.FirstLine
	}
	return int(b.LocationAt(offset).Line)
}

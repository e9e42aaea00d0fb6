package transcode

import (
	"cmp"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text/codec"
)

// The byte orders of UTF-16 and UTF-32, as the _codecs module numbers them.
const (
	LittleEndian = -1
	UnknownOrder = 0
	BigEndian    = 1
)

func wideName(unitSize, order int) string {
	names := [...][3]string{{"utf-16-le", "utf-16", "utf-16-be"}, {"utf-32-le", "utf-32", "utf-32-be"}}
	return names[unitSize/4][1+cmp.Compare(order, UnknownOrder)]
}

// EncodeWide encodes to UTF-16 or UTF-32. UnknownOrder is little-endian after a byte order mark.
func EncodeWide(t *object.Thread, s *object.Str, errors string, unitSize, order int) (*object.Bytes, error) {
	wide := codec.Wide{UnitSize: unitSize, BigEndian: order > 0}
	mark := ""
	if order == UnknownOrder {
		mark = "\xff\xfe\x00\x00"[:unitSize]
	}
	return Coder{Name: wideName(unitSize, order), Step: wide.Encode, unitSize: unitSize}.Encode(t, mark, s, errors)
}

// DecodeWide decodes UTF-16 or UTF-32. With UnknownOrder, it reports the order that a byte order mark gives.
func DecodeWide(t *object.Thread, data, errors string, unitSize, order int, final bool) (s *object.Str, stop, found int, err error) {
	if order == UnknownOrder && len(data) >= unitSize {
		for _, candidate := range [...]int{LittleEndian, BigEndian} {
			if (codec.Wide{UnitSize: unitSize, BigEndian: candidate > 0}).Unit(data) == codec.ByteOrderMark {
				order, stop = candidate, unitSize
			}
		}
	}
	wide := codec.Wide{UnitSize: unitSize, BigEndian: order > 0}
	name := wideName(unitSize, LittleEndian)
	if wide.BigEndian {
		name = wideName(unitSize, BigEndian)
	}
	s, stop, err = Coder{Name: name, Step: wide.Decode}.Decode(t, data, stop, errors, final)
	return s, stop, order, err
}

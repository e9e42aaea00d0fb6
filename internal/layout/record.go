package layout

import (
	"errors"
	"math"
	"strings"
)

// A Field is a run of equal elements in a record. A string is one value of Count bytes.
type Field struct {
	Element
	Offset int
	Count  int
}

// A Record is a parsed format of the struct module.
type Record struct {
	Fields []Field // without the padding
	Size   int
	Values int
	Native bool
}

var errTooLong = errors.New("total struct size too long")

// ParseRecord reads a format such as "<2hq10s".
func ParseRecord(format string) (*Record, error) {
	order := byte('@')
	if format != "" && strings.IndexByte("@=<>!", format[0]) >= 0 {
		order, format = format[0], format[1:]
	}
	record := &Record{Native: order == '@'}
	for {
		if format = strings.TrimLeft(format, " \t\n\v\f\r"); format == "" {
			return record, nil
		}
		count, rest, err := cutCount(format)
		if err != nil {
			return nil, err
		}
		element, ok := Standard(rest[0], order == '>' || order == '!')
		if record.Native {
			element, ok = Native(rest[0])
		}
		if !ok {
			return nil, errors.New("bad char in struct format")
		}
		if err := record.add(element, count); err != nil {
			return nil, err
		}
		format = rest[1:]
	}
}

// cutCount reads the repeat count before a format code, which is one if absent.
func cutCount(format string) (count int, rest string, err error) {
	rest = strings.TrimLeft(format, "0123456789")
	if len(rest) == len(format) {
		return 1, rest, nil
	}
	for _, digit := range format[:len(format)-len(rest)] {
		if count > (math.MaxInt-int(digit-'0'))/10 {
			return 0, "", errTooLong
		}
		count = count*10 + int(digit-'0')
	}
	if rest == "" {
		return 0, "", errors.New("repeat count given without format specifier")
	}
	return count, rest, nil
}

func (r *Record) add(element Element, count int) error {
	if r.Native {
		r.Size += -r.Size & (element.Alignment() - 1)
	}
	if r.Size < 0 || count > (math.MaxInt-r.Size)/element.Size {
		return errTooLong
	}
	values := count
	switch element.Kind {
	case Padding:
		values = 0
	case String, PascalString:
		values = 1
	}
	if values > 0 {
		r.Fields = append(r.Fields, Field{element, r.Size, count})
	}
	r.Size += count * element.Size
	if r.Values += values; r.Values < 0 {
		return errTooLong
	}
	return nil
}

package ext

import (
	"reflect"
	"unsafe"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
)

// A Number is a type that the struct module has a format for.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// NewBuffer lends the memory of items, which owner keeps, as a writable array. It is the result for a __buffer__ slot.
func NewBuffer[T Number](owner Value, items []T) Buffer {
	const formats = "bhiq.BHIQ.fd" // in the order of reflect.Kind, from Int8
	typ := reflect.TypeFor[T]()
	size := int(typ.Size())
	return Buffer{
		Data:  unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*size),
		Owner: owner,
		Geometry: &object.Geometry{
			Format: formats[typ.Kind()-reflect.Int8:][:1],
			Grid:   layout.NewGrid(size, len(items)),
		},
	}
}

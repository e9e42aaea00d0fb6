package array

import (
	"slices"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

// machineFormats lists the standard codes of the layouts that pickles name by number.
// After the first two, each comes little-endian and then big-endian; u is UTF-16 and w is UTF-32.
const machineFormats = "BbHHhhIIiiQQqqffdduuww"

func machineElement(number int) layout.Element {
	code, bigEndian := machineFormats[number], number > 1 && number%2 == 1
	switch code {
	case 'u':
		return layout.Element{Kind: layout.CodePoint, Size: 2, BigEndian: bigEndian}
	case 'w':
		return layout.Element{Kind: layout.CodePoint, Size: 4, BigEndian: bigEndian}
	}
	e, _ := layout.Standard(code, bigEndian)
	return e
}

func sameLayout(a, b layout.Element) bool {
	a.Code = b.Code
	return a == b
}

//py:method array.__reduce_ex__(protocol, /)
func (a *array) reduce(t *object.Thread, protocol object.Value) (*object.Tuple, error) {
	if !protocol.IsInt() {
		return nil, object.TypeError.Errorf("__reduce_ex__ argument should be an integer")
	}
	state, err := t.LookupAttr(a.Value(), object.Intern("__dict__"))
	if err != nil {
		return nil, err
	}
	if number, _ := protocol.AsInt(); number < 3 {
		list, err := a.toList(t)
		if err != nil {
			return nil, err
		}
		return object.NewTuple(a.Type().Value(), object.NewPair(a.code().Value(), list.Value()).Value(), state.OrNone()), nil
	}
	reconstructor, err := t.ImportAttr("array", "_array_reconstructor")
	if err != nil {
		return nil, err
	}
	data, err := a.toBytes(t)
	if err != nil {
		return nil, err
	}
	format := 0
	for !sameLayout(machineElement(format), a.Element) {
		format++
	}
	args := object.NewTuple(a.Type().Value(), a.code().Value(), object.Int(format), data.Value())
	return object.NewTuple(reconstructor, args.Value(), state.OrNone()), nil
}

// reconstruct unpickles an array, which may come from a machine with other sizes or another byte order.
//
//py:function array._array_reconstructor(arraytype, typecode, mformat_code, items, /)
func reconstruct(t *object.Thread, class, codeValue object.Value, format int32, items object.Value) (*array, error) {
	code, err := typeCode("_array_reconstructor", 2, codeValue)
	cls, isType := class.AsType()
	e, known := elementOf(code)
	data, isBytes := items.AsBytes()
	switch {
	case err != nil:
		return nil, err
	case !isType:
		return nil, object.TypeError.Errorf("first argument must be a type object, not %s", class.TypeName())
	case !cls.IsSubtype(arrayType):
		return nil, object.TypeError.Errorf("%s is not a subtype of array.array", cls.MessageName())
	case !known:
		return nil, object.ValueError.Errorf("second argument must be a valid type code")
	case uint(format) >= uint(len(machineFormats)):
		return nil, object.ValueError.Errorf("third argument must be a valid machine format code.")
	case !isBytes:
		return nil, object.TypeError.Errorf("fourth argument should be bytes, not %s", items.TypeName())
	}
	stored := machineElement(int(format))
	if sameLayout(stored, e) {
		a := allocate(cls, e, nil)
		return a, a.appendData(t, data.Data())
	}
	if data.Len()%stored.Size != 0 {
		return nil, object.ValueError.Errorf("string length is not a multiple of itemsize")
	}
	return convertForeign(t, cls, e, stored, data.Data())
}

func convertForeign(t *object.Thread, cls *object.Type, e, stored layout.Element, data []byte) (*array, error) {
	if stored.Kind == layout.CodePoint {
		encoding := map[int]string{2: "utf-16", 4: "utf-32"}[stored.Size] + map[bool]string{false: "-le", true: "-be"}[stored.BigEndian]
		characters, err := transcode.Decode(t, data, encoding, "surrogatepass")
		if err != nil {
			return nil, err
		}
		a := allocate(cls, e, nil)
		return a, a.fill(t, characters.Value())
	}
	if stored.Kind != layout.Float {
		// An integer keeps its stored size, which the type code may not have here.
		e, _ = layout.Native(stored.Code)
	}
	a := allocate(cls, e, nil)
	return a, a.appendEach(t, allocate(arrayType, stored, slices.Clip(data)).Value())
}

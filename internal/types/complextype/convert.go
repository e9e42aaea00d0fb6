package complextype

import (
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/numeral"
)

var nameComplex = object.Intern("__complex__")

// callComplex returns the result of v.__complex__(), or nil if v has no such method.
func callComplex(t *object.Thread, v object.Value) (*object.Complex, error) {
	if v.Is(object.ComplexType) {
		return object.Cast[object.Complex](v), nil
	}
	if !v.IsPointer() {
		return nil, nil
	}
	converted, err := t.CallSpecial(v, nameComplex)
	if err != nil || converted.IsNull() {
		return nil, err
	}
	c, ok := converted.AsComplex()
	if !ok {
		return nil, object.TypeError.Errorf("__complex__ returned non-complex (type %s)", converted.TypeName())
	}
	if !converted.Is(object.ComplexType) {
		err = t.Warnf(object.DeprecationWarning, "__complex__ returned non-complex (type %s).  The ability to return an instance "+
			"of a strict subclass of complex is deprecated, and may be removed in a future version of Python.", converted.TypeName())
	}
	return c, err
}

// FromNumber converts a complex, or an object with __complex__, __float__ or __index__.
func FromNumber(t *object.Thread, v object.Value) (complex128, error) {
	if c, ok := v.AsComplex(); ok {
		return c.Complex, nil
	}
	c, err := callComplex(t, v)
	if err != nil {
		return 0, err
	}
	if c != nil {
		return c.Complex, nil
	}
	x, err := t.ToFloat(v)
	return complex(x, 0), err
}

func isRealNumber(v object.Value) bool { return v.Type().Slots.Float != nil || v.HasIndex() }

//py:slot complex.__new__(*args, **kwargs)
func newComplex(t *object.Thread, cls *object.Type, args []object.Value, kw *object.Tuple) (*object.Complex, error) {
	var z complex128
	var err error
	switch {
	case len(args) != 1 || kw != nil:
		z, err = fromParts(t, args, kw)
	case cls == object.ComplexType && args[0].Is(cls):
		return object.Cast[object.Complex](args[0]), nil
	default:
		z, err = fromObject(t, args[0])
	}
	instance := object.New[object.Complex](cls)
	instance.Complex = z
	return instance, err
}

func init() { object.ComplexType.Signature = "(real=0, imag=0)" }

func fromObject(t *object.Thread, v object.Value) (complex128, error) {
	if s, ok := v.AsStr(); ok {
		text, ok := floatfmt.RemoveUnderscores(numeral.ASCII(s))
		if !ok {
			return 0, t.Errorf(object.ValueError, "could not convert string to complex: %s", v)
		}
		z, ok := floatfmt.ParseComplex(text)
		if !ok {
			return 0, object.ValueError.Errorf("complex() arg is a malformed string")
		}
		return z, nil
	}
	switch c, err := callComplex(t, v); {
	case err != nil:
		return 0, err
	case c != nil:
		return c.Complex, nil
	case !isRealNumber(v):
		return 0, object.TypeError.Errorf("complex() argument must be a string or a number, not %s", v.Type().FullName())
	}
	x, err := t.ToFloat(v)
	return complex(x, 0), err
}

var partParameters = object.Parameters{Function: "complex", Qualified: "complex", Names: []string{"real", "imag"}, Positional: 2}

// fromParts returns real + imag*1j. It is deprecated for either to be complex.
func fromParts(t *object.Thread, args []object.Value, kw *object.Tuple) (complex128, error) {
	var given [2]object.Value
	if _, _, err := partParameters.Bind(args, kw, given[:]); err != nil {
		return 0, err
	}
	re := operand{isReal: true}
	var err error
	if !given[0].IsNull() {
		if re, err = partOf(t, given[0], "real"); err != nil {
			return 0, err
		}
	}
	if given[1].IsNull() {
		return re.z, nil
	}
	im, err := partOf(t, given[1], "imag")
	x, y := real(re.z), real(im.z)
	if !im.isReal {
		x -= imag(im.z)
	}
	if !re.isReal {
		y += imag(re.z)
	}
	return complex(x, y), err
}

func partOf(t *object.Thread, v object.Value, name string) (part operand, err error) {
	const complaint = "complex() argument '%s' must be a real number, not %s"
	c, _ := v.AsComplex()
	if name == "real" {
		if c, err = callComplex(t, v); err != nil {
			return part, err
		}
	}
	switch {
	case c != nil && (name == "imag" || !isRealNumber(v)):
		return operand{z: c.Complex}, t.Warnf(object.DeprecationWarning, complaint, name, v.Type().FullName())
	case c != nil:
		return operand{z: c.Complex}, nil
	case !isRealNumber(v):
		return part, object.TypeError.Errorf(complaint, name, v.Type().FullName())
	}
	x, err := t.CallFloat(v)
	return operand{complex(x, 0), true}, err
}

// fromNumber converts a number, and unlike complex() never a string.
//
//py:classmethod complex.from_number(number, /)
func fromNumber(t *object.Thread, cls *object.Type, number object.Value) (object.Value, error) {
	if !number.Is(object.ComplexType) {
		z, err := FromNumber(t, number)
		if err != nil {
			return object.Null, err
		}
		number = object.NewComplex(z).Value()
	}
	if cls == object.ComplexType {
		return number, nil
	}
	return t.Call(cls.Value(), number)
}

//py:slot complex.__repr__
func repr(c *object.Complex) *object.Str {
	var buffer [64]byte
	return object.CopyStr(floatfmt.AppendComplexRepr(buffer[:0], c.Complex))
}

// plain returns the number itself, as a plain complex.
//
//py:slot complex.__pos__
//py:method complex.__complex__()
func plain(c *object.Complex) *object.Complex {
	if c.Type() == object.ComplexType {
		return c
	}
	return object.NewComplex(c.Complex)
}

// realPart is the real part.
//
//py:getter complex.real member
func realPart(c *object.Complex) float64 { return real(c.Complex) }

// imaginaryPart is the imaginary part.
//
//py:getter complex.imag member
func imaginaryPart(c *object.Complex) float64 { return imag(c.Complex) }

// conjugate returns the number with the sign of its imaginary part changed.
//
//py:method complex.conjugate()
func conjugate(c *object.Complex) complex128 { return complex(real(c.Complex), -imag(c.Complex)) }

//py:method complex.__getnewargs__()
func newArguments(c *object.Complex) *object.Tuple {
	return object.NewPair(object.Float(real(c.Complex)), object.Float(imag(c.Complex)))
}

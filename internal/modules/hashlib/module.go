package hashlib

import (
	"crypto/subtle"

	"github.com/krait/krait/internal/object"
)

// The hash function is unknown, or cannot be used in this way.
var unsupportedType = object.DefineException("_hashlib.UnsupportedDigestmodError", object.ValueError)

// Hash functions, keyed hashes and key derivation.
//
//py:module _hashlib
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, hashType, extendableType, hmacType, unsupportedType)
	m.SetInt(t, pollBytesName, pollBytes)
	var names []object.Value
	constructors := object.NewDict()
	for i, a := range algorithms {
		names = append(names, object.StrValue(a.name))
		if a.module == "" {
			continue
		}
		if err := constructors.Set(t, algorithms[i].addConstructor(t, m, "_hashlib", "openssl_"+a.name), names[i]); err != nil {
			return err
		}
	}
	m.Set(t, "_constructors", constructors.Value())
	available, err := object.NewSetOf(t, object.FrozenSetType, names...)
	m.Set(t, "openssl_md_meth_names", object.ValueOrNone(available))
	return err
}

func init() {
	for _, module := range [...]string{"_md5", "_sha1", "_sha2", "_sha3"} {
		object.DefineModule(module).Setup = func(t *object.Thread, m *object.Module) error {
			m.SetInt(t, pollBytesName, pollBytes)
			for i, a := range algorithms {
				if a.module == module {
					algorithms[i].addConstructor(t, m, module, a.name)
				}
			}
			return nil
		}
	}
}

func (a *algorithm) addConstructor(t *object.Thread, m *object.Module, module, name string) object.Value {
	parameters := object.Parameters{Function: name, Qualified: name, Names: []string{"data", "usedforsecurity", "string"}, Positional: 1}
	construct := func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		var given [3]object.Value
		if _, _, err := parameters.Bind(args, kw, given[:]); err != nil {
			return object.Null, err
		}
		d, err := a.start(t, given[0], given[2])
		return object.ValueOrNone(d), err
	}
	constructor := object.NewBuiltin(&object.Method{
		Name: name, Func: construct, Doc: "Returns the " + a.name + " hash of a message that starts with data.",
		Signature: "($module, /, data=b'', *, usedforsecurity=True, string=<unrepresentable>)",
	}, m.Value(), object.StrValue(module)).Value()
	m.Set(t, name, constructor)
	return constructor
}

// firstMessage picks between a constructor's argument data and its older name.
func firstMessage(data, older object.Value) (object.Value, error) {
	switch {
	case older.IsNull():
		return data, nil
	case data.IsNull():
		return older, nil
	}
	return object.Null, object.TypeError.Errorf("'data' and 'string' are mutually exclusive " +
		"and support for 'string' keyword parameter is slated for removal in a future version.")
}

func (a *algorithm) start(t *object.Thread, data, older object.Value) (*digest, error) {
	message, err := firstMessage(data, older)
	if err != nil {
		return nil, err
	}
	if a.isExtendable() {
		return newDigest(t, extendableType, a.name, a.new(), message)
	}
	return newDigest(t, hashType, a.name, a.new(), message)
}

// newNamed returns the hash of a message that starts with data, by the named function.
//
//py:function _hashlib.new(name, data=?, *, usedforsecurity=True, string=?)
func newNamed(t *object.Thread, name string, data object.Value, _ bool, older object.Value) (*digest, error) {
	a, err := algorithmNamed(name)
	if err != nil {
		return nil, err
	}
	return a.start(t, data, older)
}

// fipsMode returns 0: no algorithm is withheld.
//
//py:function _hashlib.get_fips_mode()
func fipsMode() int { return 0 }

// compareDigest reports whether two ASCII strs or bytes-like objects are equal, in a time that does not depend on where they differ.
//
//py:function _hashlib.compare_digest(a, b, /)
func compareDigest(t *object.Thread, a, b object.Value) (bool, error) {
	left, isStr := a.AsStr()
	if right, ok := b.AsStr(); ok && isStr {
		if !left.IsASCII() || !right.IsASCII() {
			return false, object.TypeError.Errorf("comparing strings with non-ASCII characters is not supported")
		}
		return subtle.ConstantTimeCompare([]byte(left.Text()), []byte(right.Text())) == 1, nil
	}
	if !a.HasBuffer() && !b.HasBuffer() {
		return false, object.TypeError.Errorf("unsupported operand types(s) or combination of types: '%s' and '%s'", a.TypeName(), b.TypeName())
	}
	first, err := t.GetBuffer(a, object.BufferSimple)
	if err != nil {
		return false, err
	}
	defer first.Release(t)
	second, err := t.GetBuffer(b, object.BufferSimple)
	defer second.Release(t)
	return subtle.ConstantTimeCompare(first.Data, second.Data) == 1, err
}

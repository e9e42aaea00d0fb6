package oscall

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/transcode"
)

var nameFSPath = object.Intern("__fspath__")

// FSPath returns os.fspath(v).
func FSPath(t *object.Thread, v object.Value) (object.Value, error) {
	path, err := lookUpPath(t, v)
	if err == nil && path.IsNull() {
		err = object.TypeError.Errorf("expected str, bytes or os.PathLike object, not %s", v.Type().ShortName())
	}
	return path, err
}

// lookUpPath is FSPath with Null for an object that is not a path.
func lookUpPath(t *object.Thread, v object.Value) (object.Value, error) {
	if isStrOrBytes(v) {
		return v, nil
	}
	method, err := t.LookupSpecial(v, nameFSPath)
	if err != nil || method.IsAbsent() {
		return object.Null, err
	}
	path, err := t.Call(method)
	if err == nil && !isStrOrBytes(path) {
		err = object.TypeError.Errorf("expected %s.__fspath__() to return str or bytes, not %s",
			v.Type().ShortName(), path.Type().ShortName())
	}
	return path, err
}

func isStrOrBytes(v object.Value) bool {
	return v.Kind() == object.KindStr || v.Kind() == object.KindBytes
}

func encode(t *object.Thread, path object.Value) (string, error) {
	if s, ok := path.AsStr(); ok {
		return transcode.EncodeFS(t, s)
	}
	return object.Cast[object.Bytes](path).Text(), nil
}

// Encode returns os.fsencode(v), which may not hold a zero byte.
func Encode(t *object.Thread, v object.Value) (string, error) {
	path, err := FSPath(t, v)
	if err != nil {
		return "", err
	}
	name, err := encode(t, path)
	if strings.IndexByte(name, 0) >= 0 {
		return "", object.ValueError.Errorf("embedded null byte")
	}
	return name, err
}

// EncodeAll is Encode for each item of an iterable.
func EncodeAll(t *object.Thread, iterable object.Value) ([]string, error) {
	names := []string{}
	err := t.ForEach(iterable, func(item object.Value) error {
		name, err := Encode(t, item)
		names = append(names, name)
		return err
	})
	return names, err
}

// Decode returns os.fsdecode of what the system returned.
func Decode(name string) object.Value { return transcode.DecodeFS(name).Value() }

// Encoded is a parameter that Encode converts.
type Encoded string

// FromPython converts an argument.
func (e *Encoded) FromPython(t *object.Thread, v object.Value) error {
	name, err := Encode(t, v)
	*e = Encoded(name)
	return err
}

// A Path is a parameter that names a file.
type Path struct {
	Name   string       // as the system sees it
	Object object.Value // the str, bytes or int that errors show
	FD     int          // if IsFD
	IsFD   bool
}

// A Target is a Path that may also be a descriptor.
type Target struct{ Path }

// An OptionalTarget is a Target for which None means the working directory.
type OptionalTarget struct{ Path }

// FromArgument converts an argument.
func (p *Path) FromArgument(t *object.Thread, v object.Value, function, parameter string) error {
	return p.convert(t, v, function, parameter, "string, bytes or os.PathLike")
}

// FromArgument converts an argument.
func (p *Target) FromArgument(t *object.Thread, v object.Value, function, parameter string) error {
	return p.convertOrFD(t, v, function, parameter, "string, bytes, os.PathLike or integer")
}

// FromArgument converts an argument.
func (p *OptionalTarget) FromArgument(t *object.Thread, v object.Value, function, parameter string) error {
	if v.IsNone() {
		p.Name, p.Object = ".", v
		return nil
	}
	return p.convertOrFD(t, v, function, parameter, "string, bytes, os.PathLike, integer or None")
}

func (p *Path) convertOrFD(t *object.Thread, v object.Value, function, parameter, expected string) (err error) {
	if !v.HasIndex() {
		return p.convert(t, v, function, parameter, expected)
	}
	p.Object, p.IsFD = v, true
	p.FD, err = descriptorNumber(t, v)
	return err
}

func (p *Path) convert(t *object.Thread, v object.Value, function, parameter, expected string) (err error) {
	if p.Object, err = lookUpPath(t, v); err != nil {
		return err
	} else if p.Object.IsNull() {
		return object.TypeError.Errorf("%s: %s should be %s, not %s", function, parameter, expected, v.Type().ShortName())
	}
	if p.Name, err = encode(t, p.Object); strings.IndexByte(p.Name, 0) >= 0 {
		return object.ValueError.Errorf("%s: embedded null character in %s", function, parameter)
	}
	return err
}

// Like returns a name from the system as bytes if the path was given as bytes, and otherwise as a str.
func (p *Path) Like(name string) object.Value {
	if p.Object.Kind() == object.KindBytes {
		return object.CopyBytes(text.BytesOf(name)).Value()
	}
	return Decode(name)
}

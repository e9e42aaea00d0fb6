package posix

import (
	"path"
	"strings"

	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// fspath returns the str or bytes that a path-like object stands for.
//
//py:function posix.fspath(path)
func fspath(t *object.Thread, v object.Value) (object.Value, error) { return oscall.FSPath(t, v) }

// A lexicalPath is a path that is only taken apart, so it may hold any character.
type lexicalPath struct {
	text    string
	isBytes bool
}

// FromPython converts an argument.
func (p *lexicalPath) FromPython(t *object.Thread, v object.Value) error {
	v, err := oscall.FSPath(t, v)
	if err != nil {
		return err
	}
	if s, ok := v.AsStr(); ok {
		p.text = s.Text()
	} else {
		p.text, p.isBytes = object.Cast[object.Bytes](v).Text(), true
	}
	return nil
}

func (p lexicalPath) like(text string) object.Value {
	if p.isBytes {
		return object.BytesFromString(text).Value()
	}
	return object.StrValue(text)
}

// root returns the leading slashes that count. POSIX lets exactly two mean something other than one.
func (p lexicalPath) root() string {
	switch len(p.text) - len(strings.TrimLeft(p.text, "/")) {
	case 0:
		return ""
	case 2:
		return "//"
	}
	return "/"
}

// splitRoot splits a path into its drive, its root and the rest.
//
//py:function posix._path_splitroot_ex(p)
func splitRoot(p lexicalPath) *object.Tuple {
	return object.NewTuple(p.like(""), p.like(p.root()), p.like(p.text[len(p.root()):]))
}

// normalize removes doubled slashes, "." and ".." from a path, without looking at any file.
//
//py:function posix._path_normpath(path)
func normalize(p lexicalPath) object.Value {
	if p.root() == "//" {
		return p.like("/" + path.Clean(p.text))
	}
	return p.like(path.Clean(p.text))
}

package json

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text/jsontext"
)

// A memory is what a thread keeps of the keys that documents repeat, so that they are neither allocated nor stored again.
type memory struct {
	names   [256][2]name // the last two with each hash
	records object.Records
}

// A name is a key without escapes, and a guess that spares most keys from being scanned and hashed.
type name struct {
	key  *object.Str
	next *name // what came after it in an object, last time
}

var memories = object.NewState[memory]()

const maxRememberedKey = 64

func (m *memory) name(key string) *name {
	pair := &m.names[uint8(object.HashText(key))]
	for i := range pair {
		if known := pair[i].key; known != nil && known.Text() == key {
			return &pair[i]
		}
	}
	pair[0], pair[1] = name{key: object.NewStr(key)}, pair[0]
	return &pair[0]
}

// key adds a key to those pending, and reads on up to its value. The previous name of the object may be nil.
func (r *reader) key(i int, previous *name) (this *name, end int, err error) {
	if r.at(i) != '"' {
		return nil, 0, r.syntaxError("Expecting property name enclosed in double quotes", i)
	}
	var key *object.Str
	if this = r.name(i+1, previous); this != nil {
		key, end = this.key, i+len(this.key.Text())+2
	} else if key, end, err = r.str(i + 1); err != nil {
		return nil, 0, err
	}
	r.keys = append(r.keys, key.Value())
	if end = jsontext.SkipSpace(r.doc, end); r.at(end) != ':' {
		return nil, 0, r.syntaxError("Expecting ':' delimiter", end)
	}
	return this, jsontext.SkipSpace(r.doc, end+1), nil
}

// name returns the key after an opening quote, or nil if it is long or has escapes.
func (r *reader) name(i int, previous *name) *name {
	if previous != nil && previous.next != nil {
		if guess := previous.next.key.Text(); r.at(i+len(guess)) == '"' && r.doc[i:i+len(guess)] == guess {
			return previous.next
		}
	}
	end, _ := jsontext.ScanPlain(r.doc, i)
	if r.at(end) != '"' || end-i > maxRememberedKey {
		return nil
	}
	found := r.memory.name(r.doc[i:end])
	if previous != nil {
		previous.next = found
	}
	return found
}

package expat

import (
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
	"github.com/krait/krait/internal/xmlparse"
)

// These connect an xmlparse.Parser to an interpreter, here and for _elementtree.

// Input returns the bytes of a piece of a document. A str makes the parser ignore the declared encoding.
func Input(t *object.Thread, xml *xmlparse.Parser, data object.Value) (object.Buffer, error) {
	if s, ok := data.AsStr(); ok {
		encoded, err := transcode.Encode(t, s, "", "")
		if err != nil {
			return object.Buffer{}, err
		}
		xml.ForceUTF8()
		data = encoded.Value()
	}
	return t.GetBuffer(data, object.BufferSimple)
}

// Parse is xml.Parse within the interpreter's memory limit.
func Parse(t *object.Thread, xml *xmlparse.Parser, data []byte, final bool) error {
	// The input is held before and after decoding, and as the text being scanned.
	if err := t.ReserveEach(len(data), 3); err != nil {
		return err
	}
	return xml.Parse(data, final)
}

// Locate adds a position to an error's message.
func Locate(message string, line, column int) string {
	return fmt.Sprintf("%s: line %d, column %d", message, line, column)
}

// Charset is the method of xmlparse.Handler.
func Charset(t *object.Thread, encoding string) (*[256]rune, error) {
	var allBytes [256]byte
	for b := range allBytes {
		allBytes[b] = byte(b)
	}
	decoded, err := transcode.Decode(t, allBytes[:], encoding, "replace")
	if err != nil {
		return nil, err
	}
	if runes := []rune(decoded.Text()); len(runes) == len(allBytes) {
		return (*[256]rune)(runes), nil
	}
	return nil, object.ValueError.Errorf("multi-byte encodings are not supported")
}

// Reserve is the method of xmlparse.Handler.
func Reserve(t *object.Thread, bytes int) error {
	if err := t.Reserve(bytes); err != nil {
		return err
	}
	return t.Poll()
}

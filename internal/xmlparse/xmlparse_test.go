package xmlparse

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// A transcript wants only the source text, so it gets all of it.
type transcript struct {
	Handler
	source strings.Builder
}

func (*transcript) Wants(event Event) bool { return event == Default }
func (*transcript) Reserve(int) error      { return nil }

func (*transcript) Charset(string) (*[256]rune, error) { return nil, UnknownEncoding }

func (t *transcript) Handle(_ Event, args ...any) (int, error) {
	t.source.WriteString(args[0].(string))
	return 0, nil
}

func parseInPieces(document string, size int) (string, error) {
	var handler transcript
	p := NewParser(&handler, "")
	p.Namespaces, p.KeepReferences, p.Deferral = true, true, false
	for ; len(document) > size; document = document[size:] {
		if err := p.Parse([]byte(document[:size]), false); err != nil {
			return "", err
		}
	}
	err := p.Parse([]byte(document), true)
	return handler.source.String(), err
}

func TestDamagedDocumentsParseAlikeInPieces(t *testing.T) {
	const sound = `<?xml version="1.0" standalone='no'?><!DOCTYPE r PUBLIC "p" "s" [<!ELEMENT r (a|(b,c?))*>` +
		`<!ELEMENT a (#PCDATA|b)*><!ATTLIST r x (u|v) "u" y CDATA #FIXED '&#65;'><!NOTATION n PUBLIC "n">` +
		"<!ENTITY e 'é&lt;'><!ENTITY % p 'x'>%p;]>\r\n<r xmlns:p='u' p:a='&e;'>é]&e;<![CDATA[]]]><!--c--><?t d?><a/></r> "
	random := rand.New(rand.NewPCG(9, 10))
	for i := range 3000 {
		document := sound
		for range i % 3 {
			at, from := random.IntN(len(document)), random.IntN(len(sound)-2)
			document = document[:at] + sound[from:from+random.IntN(3)] + document[min(at+random.IntN(4), len(document)):]
		}
		whole, wholeErr := parseInPieces(document, len(document))
		pieces, piecesErr := parseInPieces(document, 1+random.IntN(40))
		if (wholeErr == nil) != (piecesErr == nil) || wholeErr == nil && (whole != document || pieces != document) || i%3 == 0 && wholeErr != nil {
			t.Fatalf("%q\ngave %q, %v\nand in pieces %q, %v", document, whole, wholeErr, pieces, piecesErr)
		}
	}
}

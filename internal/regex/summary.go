package regex

import (
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
)

// A summary says what must come next in the subject for part of a pattern to match there. Its sets may be too large.
type summary struct {
	consuming byteSet // when the match takes at least one character
	passing   byteSet // when the match is empty
	inner     byteSet // every byte that the match can take, at any place
}

// before returns what must come next for the summarised part, and then something that needs follow, to match.
func (s summary) before(follow byteSet) byteSet {
	return s.consuming.union(s.passing.intersection(follow))
}

func (s summary) then(next summary) summary {
	return summary{s.before(next.consuming), s.passing.intersection(next.passing), s.inner.union(next.inner)}
}

func (s summary) or(other summary) summary {
	return summary{s.consuming.union(other.consuming), s.passing.union(other.passing), s.inner.union(other.inner)}
}

// A charTest is a class prepared for one encoding.
type charTest struct {
	table   byteTable // the members that are one byte long
	wide    *class    // decides about longer characters; nil if none is a member
	wideAll bool      // every longer character is a member
	exact   byteSet   // the same as table
	first   byteSet   // the first bytes of all members
}

// An analyser summarises the parts of one pattern for one encoding.
type analyser struct {
	encoding Encoding
	anything byteSet // all that can come at a character boundary
	allBytes byteSet
	tests    map[*class]*charTest
	simple   map[byteSet]*charTest // equal classes share a table
	// Each level of nesting asks about all those inside it, so answers are kept, by the address of a sequence's first node.
	summaries map[*node]summary
}

func newAnalyser(encoding Encoding) analyser {
	a := analyser{
		encoding:  encoding,
		anything:  byteRange(0, endOfText),
		allBytes:  byteRange(0, 0xFF),
		tests:     map[*class]*charTest{},
		simple:    map[byteSet]*charTest{},
		summaries: map[*node]summary{},
	}
	if encoding == UTF8 {
		a.anything = a.anything.without(byteRange(0x80, 0xBF))
	}
	return a
}

func (a *analyser) test(c *class) *charTest {
	if test := a.tests[c]; test != nil {
		return test
	}
	oneByteLimit := 256
	if a.encoding == UTF8 {
		oneByteLimit = utf8.RuneSelf
	}
	var exact byteSet
	for b := range oneByteLimit {
		if c.contains(rune(b)) {
			exact.add(b)
		}
	}
	if a.encoding == UTF8 && c.mayExceedASCII() {
		a.tests[c] = &charTest{*exact.table(), c, c.holdsAllBeyondASCII(), exact, exact.union(byteRange(0xC0, 0xFF))}
	} else {
		a.tests[c] = a.byteTest(exact)
	}
	return a.tests[c]
}

func (a *analyser) byteTest(members byteSet) *charTest {
	if a.simple[members] == nil {
		a.simple[members] = &charTest{*members.table(), nil, false, members, members}
	}
	return a.simple[members]
}

// encode returns the bytes of r, or none if no subject can hold it.
func (a *analyser) encode(r literal) string {
	switch {
	case a.encoding == UTF8:
		return text.FromRune(rune(r))
	case r < 256:
		return string([]byte{byte(r)})
	}
	return ""
}

// leadingText returns the bytes of the literals that begin nodes, and how many nodes those are.
func (a *analyser) leadingText(nodes sequence) (encoded string, count int) {
	var bytes []byte
	for _, n := range nodes {
		r, ok := n.(literal)
		if !ok || a.encode(r) == "" {
			break
		}
		bytes, count = append(bytes, a.encode(r)...), count+1
	}
	return string(bytes), count
}

func (a *analyser) summarise(nodes sequence) summary {
	s := summary{passing: a.anything}
	if len(nodes) == 0 {
		return s
	}
	if known, ok := a.summaries[&nodes[0]]; ok {
		return known
	}
	for _, n := range nodes {
		s = s.then(a.summariseNode(n))
	}
	a.summaries[&nodes[0]] = s
	return s
}

func (a *analyser) summariseNode(n node) (s summary) {
	switch n := n.(type) {
	case literal:
		for i, b := range []byte(a.encode(n)) {
			if s.inner.add(int(b)); i == 0 {
				s.consuming.add(int(b))
			}
		}
	case *class:
		test := a.test(n)
		s.consuming, s.inner = test.first, test.first
		if test.wide != nil {
			s.inner = s.inner.union(a.allBytes.without(a.anything))
		}
	case anchor:
		s.passing = a.anchorPassing(n)
	case alternatives:
		for _, arm := range n {
			s = s.or(a.summarise(arm))
		}
	case *conditional:
		s = a.summarise(n.yes).or(a.summarise(n.no))
	case *atomicGroup:
		s = a.summarise(n.body)
	case *repeat:
		if s = a.summarise(n.body); n.min == 0 {
			s.passing = a.anything
		}
	case *lookaround:
		s.passing = a.lookaroundPassing(n)
	case backreference:
		s = summary{a.anything.intersection(a.allBytes), a.anything, a.allBytes}
		if n.fold == foldNone && n.body != nil {
			group := a.summarise(n.body)
			if s.consuming, s.inner = group.consuming, group.inner; group.passing.empty() {
				s.passing = byteSet{}
			}
		}
	case mark, boundary:
		s.passing = a.anything
	}
	return s
}

func (a *analyser) anchorPassing(at anchor) (passing byteSet) {
	if at == atBeginning || at == atBeginningOfLine {
		return a.anything
	}
	if passing.add(endOfText); at != atEndOfString {
		passing.add('\n')
	}
	return passing
}

func (a *analyser) lookaroundPassing(n *lookaround) byteSet {
	if n.behind > 0 {
		return a.anything
	}
	if !n.negated {
		return a.summarise(n.body).before(a.anything)
	}
	if c := n.body.character(); c != nil {
		return a.anything.without(a.test(c).exact)
	}
	return a.anything
}

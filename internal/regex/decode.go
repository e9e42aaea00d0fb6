package regex

import "math"

// The operations in a list of codes, numbered as re._constants numbers them.
const (
	codeFailure = iota
	codeSuccess
	codeAny
	codeAnyAll
	codeAssert
	codeAssertNot
	codeAt
	codeBranch
	codeCategory
	codeCharset
	codeBigCharset
	codeGroupRef
	codeGroupRefExists
	codeIn
	codeInfo
	codeJump
	codeLiteral
	codeMark
	codeMaxUntil
	codeMinUntil
	codeNotLiteral
	codeNegate
	codeRange
	codeRepeat
	codeRepeatOne
	_ // SUBPATTERN is never emitted
	codeMinRepeatOne
	codeAtomicGroup
	codePossessiveRepeat
	codePossessiveRepeatOne
	// Four operations follow for each of foldASCII, foldLocale and foldUnicode.
	codeFirstFolded
	codeRangeFolded = codeFirstFolded + 12
)

// An anchor is the argument of codeAt.
type anchor uint32

const (
	atBeginning anchor = iota
	atBeginningOfLine
	atBeginningOfString
	atBoundary
	atNonBoundary
	atEnd
	atEndOfLine
	atEndOfString
	atLocaleBoundary
	atLocaleNonBoundary
	atUnicodeBoundary
	atUnicodeNonBoundary
)

// A node is one of the types below, an anchor, or a *class, which matches one character.
type (
	node     any
	sequence []node

	literal      rune
	mark         int // 2n opens the nth group, counting from 0, and 2n+1 closes it
	alternatives []sequence
	atomicGroup  struct{ body sequence }
	boundary     struct {
		word    *class
		negated bool
	}
	repeat struct {
		body     sequence
		min, max int
		greed    greed
	}
	lookaround struct {
		body    sequence
		behind  int // characters to step back first
		negated bool
	}
	backreference struct {
		group int
		fold  foldKind
		body  sequence // of the group, if it has been closed
	}
	conditional struct {
		group   int
		yes, no sequence
	}
)

type greed uint8

const (
	greedy greed = iota
	lazy
	possessive
)

const (
	unbounded  = math.MaxInt
	maxNesting = 10000
)

// A decoder turns codes into a tree. After an error it carries on with zeros, and its result is discarded.
type decoder struct {
	groups         int
	depth          int
	backreferences bool
	bodies         map[int]sequence // of the groups closed so far
	invalid        bool
}

func (d *decoder) require(condition bool) {
	d.invalid = d.invalid || !condition
}

// take removes n codes from the front of *code.
func (d *decoder) take(code *[]uint32, n int) []uint32 {
	if n < 0 || n > len(*code) {
		d.invalid, *code = true, nil
		return nil
	}
	taken := (*code)[:n]
	*code = (*code)[n:]
	return taken
}

func (d *decoder) word(code *[]uint32) uint32 {
	if taken := d.take(code, 1); taken != nil {
		return taken[0]
	}
	return 0
}

// block removes a length, which counts itself, and the codes that it covers.
func (d *decoder) block(code *[]uint32) []uint32 {
	return d.take(code, int(d.word(code))-1)
}

// endedBy returns code without its last word, which must be the given one.
func (d *decoder) endedBy(code []uint32, last uint32) []uint32 {
	body := d.take(&code, len(code)-1)
	d.require(d.word(&code) == last)
	return body
}

func (d *decoder) below(code *[]uint32, limit int) int {
	n := int(d.word(code))
	d.require(n < limit)
	return n
}

// skipInfo drops the compiler's hints for searching, since the tree gives better ones.
func (d *decoder) skipInfo(code []uint32) []uint32 {
	if len(code) > 0 && code[0] == codeInfo {
		code = code[1:]
		d.block(&code)
	}
	return code
}

func (d *decoder) sequence(code []uint32) sequence {
	nodes, jump := d.sequenceUntilJump(code)
	d.require(len(jump) == 0)
	return nodes
}

// sequenceUntilJump stops at a jump, which can only end one arm of a choice, and returns the codes from there on.
func (d *decoder) sequenceUntilJump(code []uint32) (nodes sequence, jump []uint32) {
	d.depth++
	d.require(d.depth < maxNesting)
	var starts []int // of the bodies of the open groups
	for len(code) > 0 && code[0] != codeJump && !d.invalid {
		nodes = append(nodes, d.node(&code))
		if m, ok := nodes[len(nodes)-1].(mark); ok && m%2 == 0 {
			starts = append(starts, len(nodes))
		} else if last := len(starts) - 1; ok && last >= 0 {
			d.bodies[int(m/2)], starts = nodes[starts[last]:len(nodes)-1], starts[:last]
		}
	}
	d.depth--
	return nodes, code
}

func (d *decoder) node(code *[]uint32) node {
	op, fold := d.word(code), foldNone
	if op >= codeFirstFolded && op < codeRangeFolded {
		n := op - codeFirstFolded
		op = [...]uint32{codeGroupRef, codeIn, codeLiteral, codeNotLiteral}[n%4]
		fold = [...]foldKind{foldASCII, foldLocale, foldUnicode}[n/4]
	}
	switch op {
	case codeFailure:
		return &class{}
	case codeAny:
		return singleton('\n', true, foldNone)
	case codeAnyAll:
		return &class{negated: true}
	case codeLiteral:
		r := d.character(code)
		if fold == foldNone {
			return literal(r)
		}
		return singleton(r, false, fold)
	case codeNotLiteral:
		return singleton(d.character(code), true, fold)
	case codeIn:
		return d.class(d.endedBy(d.block(code), codeFailure), fold)
	case codeAt:
		return anchorNode(anchor(d.below(code, int(atUnicodeNonBoundary)+1)))
	case codeMark:
		return mark(d.below(code, 2*d.groups))
	case codeBranch:
		return d.alternatives(code)
	case codeRepeat, codePossessiveRepeat, codeRepeatOne, codeMinRepeatOne, codePossessiveRepeatOne:
		return d.repeat(op, code)
	case codeAtomicGroup:
		return &atomicGroup{d.sequence(d.endedBy(d.block(code), codeSuccess))}
	case codeAssert, codeAssertNot:
		body := d.endedBy(d.block(code), codeSuccess)
		behind := int(d.word(&body))
		return &lookaround{d.sequence(body), behind, op == codeAssertNot}
	case codeGroupRef:
		d.backreferences = true
		group := d.below(code, d.groups)
		return backreference{group, fold, d.bodies[group]}
	case codeGroupRefExists:
		return d.conditional(code)
	}
	d.invalid = true
	return nil
}

func (d *decoder) character(code *[]uint32) rune {
	return rune(d.below(code, maxRune+1))
}

func anchorNode(a anchor) node {
	switch a {
	case atBeginningOfString:
		return atBeginning
	case atBoundary, atNonBoundary, atLocaleBoundary, atLocaleNonBoundary:
		return boundary{&class{categories: []category{categoryWord}}, a == atNonBoundary || a == atLocaleNonBoundary}
	case atUnicodeBoundary, atUnicodeNonBoundary:
		return boundary{&class{categories: []category{categoryUnicodeWord}}, a == atUnicodeNonBoundary}
	}
	return a
}

func (d *decoder) alternatives(code *[]uint32) alternatives {
	var arms alternatives
	after := -1 // how many codes follow the place that every arm jumps to
	for len(*code) > 0 && (*code)[0] != 0 && !d.invalid {
		arm, jump := d.sequenceUntilJump(d.block(code))
		if d.require(len(jump) == 2); d.invalid {
			break
		}
		target := len(*code) + 1 - int(jump[1])
		d.require(len(arms) == 0 || target == after)
		arms, after = append(arms, arm), target
	}
	d.require(d.word(code) == 0 && len(arms) > 0 && after == len(*code))
	return arms
}

func (d *decoder) repeat(op uint32, code *[]uint32) *repeat {
	body := d.block(code)
	r := &repeat{min: int(d.word(&body)), max: int(d.word(&body))}
	d.require(r.min <= r.max)
	if r.max == MaxRepeat {
		r.max = unbounded
	}
	switch op {
	case codeRepeat:
		until := d.word(code)
		d.require(until == codeMaxUntil || until == codeMinUntil)
		if until == codeMinUntil {
			r.greed = lazy
		}
	case codePossessiveRepeat:
		d.require(d.word(code) == codeSuccess)
		r.greed = possessive
	case codeMinRepeatOne:
		body, r.greed = d.endedBy(body, codeSuccess), lazy
	case codePossessiveRepeatOne:
		body, r.greed = d.endedBy(body, codeSuccess), possessive
	case codeRepeatOne:
		body = d.endedBy(body, codeSuccess)
	}
	r.body = d.sequence(body)
	return r
}

func (d *decoder) conditional(code *[]uint32) *conditional {
	c := &conditional{group: d.below(code, d.groups)}
	var jump []uint32
	// This length counts the group's number as well as itself.
	c.yes, jump = d.sequenceUntilJump(d.take(code, int(d.word(code))-2))
	if len(jump) == 2 {
		c.no = d.sequence(d.take(code, int(jump[1])-1))
	} else {
		d.require(len(jump) == 0)
	}
	return c
}

func (d *decoder) class(code []uint32, fold foldKind) *class {
	c := &class{fold: fold}
	for len(code) > 0 && !d.invalid {
		switch d.word(&code) {
		case codeNegate:
			c.negated = !c.negated
		case codeLiteral:
			r := d.character(&code)
			c.spans = append(c.spans, span{low: r, high: r})
		case codeRange:
			c.spans = append(c.spans, span{low: d.character(&code), high: d.character(&code)})
		case codeRangeFolded:
			c.spans = append(c.spans, span{low: d.character(&code), high: d.character(&code), orUpper: true})
		case codeCategory:
			c.categories = append(c.categories, category(d.below(&code, int(categoryCount))))
		case codeCharset:
			c.bitmaps = append(c.bitmaps, bitmap{pages: d.take(&code, wordsPerPage)})
		case codeBigCharset:
			pages := d.below(&code, 257)
			b := bitmap{directory: d.take(&code, 256/CodeSize), pages: d.take(&code, pages*wordsPerPage)}
			for i := 0; i < 256 && !d.invalid; i++ {
				d.require(b.page(i) < pages)
			}
			c.bitmaps = append(c.bitmaps, b)
		default:
			d.invalid = true
		}
	}
	return c
}

// character returns the class that matches what s does, or nil unless that is always one character.
func (s sequence) character() *class {
	if len(s) != 1 {
		return nil
	}
	if r, ok := s[0].(literal); ok {
		return singleton(rune(r), false, foldNone)
	}
	c, _ := s[0].(*class)
	return c
}

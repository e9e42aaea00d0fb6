// Package regex is the backtracking engine behind the re module.
//
// The library's re._compiler parses a pattern and hands over a list of codes. [Compile] checks that list and
// turns it into a tree. At its first use the tree becomes a graph of instructions, once for subjects with one
// byte per character and once for generalised UTF-8. Positions are byte offsets in both.
//
// The engine is fast because it knows, at every point of a pattern, which bytes can come next. A choice with
// one viable side pushes nothing, a repeat that could never give a character back keeps no state, and a search
// skips to the bytes that can start a match. The benchmarks are stdlib_re and app_pygments.
//
// Matching does not recurse. Choices to come back to, and the old values of whatever has changed since, share one
// stack on the heap, so a failed attempt leaves nothing behind in a [Matcher].
package regex

import (
	"errors"
	"math"
	"sync/atomic"
)

// Facts about the list of codes, which re._compiler reads from the _sre module.
const (
	Magic     = 20230612
	CodeSize  = 4
	MaxRepeat = math.MaxUint32
	MaxGroups = math.MaxInt32 / 2
)

// ErrInvalid reports a list of codes that re._compiler could not have made.
var ErrInvalid = errors.New("invalid SRE code")

// An Encoding says how a subject's bytes make characters.
type Encoding uint8

const (
	// Bytes has one character per byte. It also serves for ASCII text, and is the faster.
	Bytes Encoding = iota
	// UTF8 is well-formed generalised UTF-8.
	UTF8
)

// A Regexp is a checked pattern. It is safe for concurrent use.
type Regexp struct {
	root           sequence
	groups         int
	backreferences bool
	programs       [2]atomic.Pointer[Program]
}

// Compile checks code, which may use the given number of capturing groups. The result keeps code.
func Compile(code []uint32, groups int) (*Regexp, error) {
	if groups < 0 || groups > MaxGroups || len(code) == 0 || code[len(code)-1] != codeSuccess {
		return nil, ErrInvalid
	}
	d := decoder{groups: groups, bodies: map[int]sequence{}}
	root := d.sequence(d.skipInfo(code[:len(code)-1]))
	if d.invalid {
		return nil, ErrInvalid
	}
	return &Regexp{root: root, groups: groups, backreferences: d.backreferences}, nil
}

// Program returns the pattern translated for subjects in the given encoding.
func (r *Regexp) Program(encoding Encoding) *Program {
	if p := r.programs[encoding].Load(); p != nil {
		return p
	}
	return r.translate(encoding)
}

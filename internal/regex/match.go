package regex

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
)

// A Host lets the caller interrupt a long match and limit its memory.
type Host interface {
	// Poll is called now and then. Its error ends the match.
	Poll() error
	// Reserve is called before the stack grows to the given size.
	Reserve(bytes int) error
}

// Options change what counts as a match.
type Options uint8

const (
	// ToEnd accepts only a match that reaches the end of the subject.
	ToEnd Options = 1 << iota
	// MustAdvance refuses an empty match at the starting position.
	MustAdvance
)

// A Matcher holds the state of one match at a time, and then its result. Reusing it avoids all allocation.
type Matcher struct {
	Host Host

	// Start and End are the bounds of the latest match.
	Start, End int
	// LastGroup is the number, from 1, of the group that the latest match closed last, or 0.
	LastGroup int

	program *Program
	subject string
	// Each group has two marks. All are unset but those from firstMark to before endMark, which keeps
	// a lexer's pattern from paying for the many groups that take no part in a match.
	marks              []int
	firstMark, endMark int
	registers          []int   // of loops and atomic groups
	stack              []frame // only a prefix is in use; the height is a local of attempt
	// earliestEnd carries out the Options.
	earliestEnd int
	// resume is where a search can go on after a failed attempt.
	resume int
	work   int // done since the last poll
}

// A frame is a choice to come back to or a change to undo, according to the instruction that pushed it.
type frame struct {
	owner *instruction
	a, b  int
}

const (
	frameSize    = 24
	workPerPoll  = 1 << 18
	workPerRetry = 16 // relative to scanning a byte
	unset        = -1
)

// Group returns the bounds of a group of the latest match, or -1 twice. Group 0 is the whole match.
func (m *Matcher) Group(n int) (start, end int) {
	if n == 0 {
		return m.Start, m.End
	}
	return m.span(2*n - 2)
}

// GroupRange returns the first group that may have taken part in the latest match, and how many from that one on.
func (m *Matcher) GroupRange() (first, count int) {
	first = min(m.firstMark, m.endMark) / 2
	return first + 1, m.endMark/2 - first
}

func (m *Matcher) span(slot int) (start, end int) {
	start, end = m.marks[slot], m.marks[slot+1]
	if start == unset || end < start {
		return unset, unset
	}
	return start, end
}

// Release lets go of the subject and of a large stack, so that the matcher can be kept for later.
func (m *Matcher) Release() {
	m.subject = ""
	if len(m.stack) > 1<<12 {
		m.stack = nil
	}
}

// Match reports whether p matches subject at pos. Anchors and lookbehinds see what comes before pos.
func (m *Matcher) Match(p *Program, subject string, pos int, options Options) (bool, error) {
	m.prepare(p, subject, pos, options)
	return m.attempt(pos)
}

func (m *Matcher) prepare(p *Program, subject string, pos int, options Options) {
	m.program, m.subject, m.earliestEnd = p, subject, 0
	if options&ToEnd != 0 {
		m.earliestEnd = len(subject)
	}
	if options&MustAdvance != 0 {
		m.earliestEnd = max(m.earliestEnd, pos+1)
	}
	if m.unsetMarks(); len(m.marks) < p.marks {
		m.marks = slices.Repeat([]int{unset}, p.marks)
	}
	if len(m.registers) < p.registers {
		m.registers = make([]int, p.registers)
	}
}

func (m *Matcher) unsetMarks() {
	for i := m.firstMark; i < m.endMark; i++ {
		m.marks[i] = unset
	}
	m.firstMark, m.endMark, m.LastGroup = math.MaxInt, 0, 0
}

// maintain polls and makes room for the frame that the next instruction may push.
func (m *Matcher) maintain(height int) error {
	if height == len(m.stack) {
		size := max(64, 2*height)
		if err := m.Host.Reserve(size * frameSize); err != nil {
			return err
		}
		m.stack = append(make([]frame, 0, size), m.stack...)[:size]
	}
	m.work = 0
	return m.Host.Poll()
}

// attempt runs the program from one position.
func (m *Matcher) attempt(start int) (bool, error) {
	in, subject, pos, height := m.program.entry, m.subject, start, 0
	var pushed frame
	for {
		switch in.op {
		case opAccept:
			if pos < m.earliestEnd {
				goto fail
			}
			m.Start, m.End = start, pos
			return true, nil

		case opByte:
			if uint(pos) >= uint(len(subject)) || subject[pos] != in.char {
				goto fail
			}
			pos++

		case opText:
			if len(subject)-pos < len(in.text) {
				goto fail
			}
			for i := range len(in.text) {
				if subject[pos+i] != in.text[i] {
					goto fail
				}
			}
			pos += len(in.text)

		case opChar:
			if uint(pos) >= uint(len(subject)) {
				goto fail
			}
			if in.test.table[subject[pos]] {
				pos++
			} else if in.test.wide == nil {
				goto fail
			} else if pos = in.test.step(subject, pos); pos < 0 {
				goto fail
			}

		case opRun, opPossessiveRun:
			shortest, end := pos+in.min, pos
			switch window := subject[:pos+min(in.max, len(subject)-pos)]; {
			case in.test.wide != nil:
				shortest, end = in.test.scan(subject, pos, in.min, in.max)
			case in.negated:
				if end += strings.IndexByte(window[pos:], in.char); end < pos {
					end = len(window)
				}
			default:
				for table := &in.test.table; uint(end) < uint(len(window)) && table[window[end]]; {
					end++
				}
			}
			if m.work += end - pos; in.leading {
				m.resume = end
			}
			if end < shortest {
				goto fail
			}
			if pos = end; in.op == opRun {
				if pos = in.lastViable(subject, shortest, end); pos < shortest {
					goto fail
				} else if pos > shortest {
					pushed = frame{in, pos, shortest}
					goto push
				}
			}

		case opLazyRun:
			var spare int
			if pos, spare = m.extend(in, pos, in.min, in.max); pos < 0 {
				goto fail
			}
			pushed = frame{in, pos, spare}
			goto push

		case opSplit:
			if !in.nextNeeds.admits(subject, pos) {
				in = in.alternative
				continue
			}
			if in.alternativeNeeds.admits(subject, pos) {
				pushed = frame{in, pos, 0}
				goto push
			}

		case opDispatch:
			next := endOfText
			if uint(pos) < uint(len(subject)) {
				next = int(subject[pos])
			}
			in = in.targets[in.selector[next]]
			continue

		case opOpen, opClose:
			pushed = frame{in, m.marks[in.slot], m.LastGroup}
			m.marks[in.slot], m.firstMark, m.endMark = pos, min(m.firstMark, in.slot&^1), max(m.endMark, in.slot|1+1)
			if in.op == opClose {
				m.LastGroup = in.slot>>1 + 1
			}
			if height > 0 { // with no choice to come back to, a failure unsets all the marks
				goto push
			}

		case opLoopEnter:
			pushed = frame{in, m.registers[in.slot], m.registers[in.slot+1]}
			m.registers[in.slot], m.registers[in.slot+1] = 0, unset
			goto push

		case opLoop:
			switch count := m.registers[in.slot]; {
			case count < in.min:
				in = in.targets[loopRequired]
			case count < in.max && pos != m.registers[in.slot+1]: // an empty iteration is the last
				in = in.targets[loopOptional]
			default:
				in = in.targets[loopDone]
			}
			continue

		case opLoopIterate:
			pushed = frame{in, m.registers[in.slot], m.registers[in.slot+1]}
			if m.registers[in.slot]++; pushed.a >= in.min {
				m.registers[in.slot+1] = pos
			}
			goto push

		case opAnchor:
			if !in.anchor.holds(subject, pos) {
				goto fail
			}

		case opBoundary:
			if (in.test.precedes(subject, pos) != in.test.follows(subject, pos)) == in.negated {
				goto fail
			}

		case opPeek:
			if in.test.follows(subject, pos) == in.negated {
				goto fail
			}

		case opPeekBack:
			if in.test.precedes(subject, pos) == in.negated {
				goto fail
			}

		case opStepBack:
			if pos = m.stepBack(pos, in.min); pos < 0 {
				goto fail
			}

		case opRemember:
			m.registers[in.slot], m.registers[in.slot+1] = height, pos

		case opCommit:
			height = m.dropChoices(m.registers[in.slot], height)

		case opRewind:
			height, pos = m.dropChoices(m.registers[in.slot], height), m.registers[in.slot+1]

		case opForbid:
			m.registers[in.slot] = height
			pushed = frame{in, pos, 0}
			goto push

		case opReject:
			height = m.dropChoices(m.registers[in.slot], height)
			goto fail

		case opBackreference:
			if pos = m.repeatGroup(in, pos); pos < 0 {
				goto fail
			}

		case opIfGroup:
			if start, _ := m.span(in.slot); start == unset {
				in = in.alternative
				continue
			}
		}
		in = in.next
		continue

	push:
		if height == len(m.stack) {
			if err := m.maintain(height); err != nil {
				return false, err
			}
		}
		m.stack[height] = pushed
		height++
		in = in.next
		continue

	fail:
		if m.work += workPerRetry; m.work > workPerPoll {
			if err := m.maintain(height); err != nil {
				return false, err
			}
		}
	unwind:
		for {
			if height == 0 {
				m.unsetMarks()
				return false, nil
			}
			height--
			top := &m.stack[height]
			switch in = top.owner; in.op {
			case opOpen, opClose:
				m.marks[in.slot], m.LastGroup = top.a, top.b
			case opLoopEnter, opLoopIterate:
				m.registers[in.slot], m.registers[in.slot+1] = top.a, top.b
			case opRun:
				if pos = in.lastViable(subject, top.b, top.a-1); pos >= top.b {
					top.a, height, in = pos, height+1, in.next
					break unwind
				}
			case opLazyRun:
				if pos, top.b = m.extend(in, top.a, 1, top.b); pos >= 0 {
					top.a, height, in = pos, height+1, in.next
					break unwind
				}
			default:
				pos, in = top.a, in.alternative
				break unwind
			}
		}
	}
}

// dropChoices removes the choices above base, keeps the changes to undo, and returns the new height.
func (m *Matcher) dropChoices(base, height int) int {
	for _, f := range m.stack[base:height] {
		switch f.owner.op {
		case opOpen, opClose, opLoopEnter, opLoopIterate:
			m.stack[base] = f
			base++
		}
	}
	return base
}

// lastViable returns the greatest position in [low, pos] where what follows a run can start, or less than low.
// No set of needs holds a UTF-8 continuation byte, so stepping by bytes finds only whole characters.
func (in *instruction) lastViable(subject string, low, pos int) int {
	for pos >= low && !in.nextNeeds.admits(subject, pos) {
		pos--
	}
	return pos
}

// extend takes from required to spare characters for a lazy run, stopping at the first place where what follows
// can start. It returns that place, or -1, and how many more characters the run may take.
func (m *Matcher) extend(in *instruction, pos, required, spare int) (int, int) {
	subject, taken := m.subject, 0
	for ; taken < required || !in.nextNeeds.admits(subject, pos); taken++ {
		if taken == spare || pos >= len(subject) {
			pos = -1
			break
		}
		if in.test.table[subject[pos]] {
			pos++
		} else if pos = in.test.step(subject, pos); pos < 0 {
			break
		}
	}
	m.work += taken
	return pos, spare - taken
}

func (m *Matcher) stepBack(pos, characters int) int {
	if m.program.encoding == Bytes || characters > pos {
		return pos - characters
	}
	for ; characters > 0 && pos >= 0; characters-- {
		for pos--; pos > 0 && !utf8.RuneStart(m.subject[pos]); {
			pos--
		}
	}
	return pos
}

// repeatGroup returns the position after a second copy of a group's text, or -1.
func (m *Matcher) repeatGroup(in *instruction, pos int) int {
	start, end := m.span(in.slot)
	if start == unset {
		return -1
	}
	for start < end {
		if pos >= len(m.subject) {
			return -1
		}
		want, wantSize := m.characterAt(start)
		got, gotSize := m.characterAt(pos)
		if want != got && in.fold.lower(want) != in.fold.lower(got) {
			return -1
		}
		start, pos = start+wantSize, pos+gotSize
		m.work++
	}
	return pos
}

func (m *Matcher) characterAt(pos int) (rune, int) {
	if b := m.subject[pos]; b < utf8.RuneSelf || m.program.encoding == Bytes {
		return rune(b), 1
	}
	return text.DecodeRune(m.subject[pos:])
}

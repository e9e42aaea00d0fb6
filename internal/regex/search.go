package regex

import (
	"slices"
	"strings"
)

// A searchPlan rules out starting positions faster than attempts would.
type searchPlan struct {
	anchored bool // only position 0 can match

	// Every match holds required, and only bytes of leadUp come before it.
	required string
	leadUp   *byteTable

	// A match can start between two bytes only where starts[second] has a bit that blocks[first] lacks.
	// That expresses a leading ^, \b or lookbehind without a branch.
	starts, blocks [256]uint8

	// Failing that, bit i of places[b] says that b can be byte i of a match, for the first depth bytes.
	places *[256]uint8
	depth  int
}

const (
	startsUnlessBlocked = 1 << iota
	startsAlways
)

func (a *analyser) planSearch(root sequence, first byteSet) searchPlan {
	var plan searchPlan
	blocking, blockable := byteSet{}, a.allBytes
	for _, n := range root[:zeroWidthPrefix(root)] {
		switch n := n.(type) {
		case anchor:
			plan.anchored = plan.anchored || n == atBeginning
			if n == atBeginningOfLine {
				blocking, blockable = a.allBytes.without(byteRange('\n', '\n')), a.allBytes
			}
		case boundary:
			if !n.negated && blocking.empty() {
				blocking, blockable = a.test(n.word).exact, a.test(n.word).exact
			}
		case *lookaround:
			if c := n.body.character(); c != nil && n.behind == 1 && blocking.empty() {
				if blocking = a.test(c).exact; !n.negated {
					blocking = byteRange(0, 0x7F).without(blocking)
				}
			}
		}
	}
	for b := range plan.starts {
		if first.has(b) && blockable.has(b) {
			plan.starts[b] = startsUnlessBlocked
		} else if first.has(b) {
			plan.starts[b] = startsAlways
		}
		if blocking.has(b) {
			plan.blocks[b] = startsUnlessBlocked
		}
	}
	plan.required, plan.leadUp = a.requiredText(root)
	if sets, _ := a.opening(root); len(sets) >= 3 && blocking.empty() && plan.required == "" {
		plan.places, plan.depth = new([256]uint8), len(sets)
		for b := range plan.places {
			for i := range sets {
				if sets[i].has(b) {
					plan.places[b] |= 1 << i
				}
			}
		}
	}
	return plan
}

const maxOpening = 8

// opening returns what each of the first bytes of a match can be. It is whole if a match has no more bytes than those.
func (a *analyser) opening(nodes sequence) (sets []byteSet, whole bool) {
	for _, n := range nodes {
		more, whole := a.nodeOpening(n)
		if sets = append(sets, more...); !whole || len(sets) >= maxOpening {
			return sets[:min(len(sets), maxOpening)], false
		}
	}
	return sets, true
}

func (a *analyser) nodeOpening(n node) (sets []byteSet, whole bool) {
	switch n := n.(type) {
	case mark, anchor, boundary, *lookaround:
		return nil, true
	case literal:
		for _, b := range []byte(a.encode(n)) {
			sets = append(sets, byteRange(int(b), int(b)))
		}
		return sets, true
	case *class:
		return []byteSet{a.test(n).first}, a.test(n).wide == nil
	case *repeat:
		if sets, whole = a.opening(n.body); whole {
			return slices.Repeat(sets, min(n.min, maxOpening)), n.min == n.max
		}
		return sets[:len(sets)*min(n.min, 1)], false
	case alternatives:
		sets, whole = a.opening(n[0])
		for _, arm := range n[1:] {
			other, otherWhole := a.opening(arm)
			sets, whole = sets[:min(len(sets), len(other))], whole && otherWhole && len(other) == len(sets)
			for i := range sets {
				sets[i] = sets[i].union(other[i])
			}
		}
	}
	return sets, whole
}

// requiredText picks the literal that is most worth looking for: a prefix, or else the longest.
func (a *analyser) requiredText(root sequence) (required string, leadUp *byteTable) {
	var seen, best byteSet
	for i := 0; i < len(root); {
		text, count := a.leadingText(root[i:])
		if count > 0 && seen.empty() {
			return text, new(byteTable)
		}
		// Spaces are too common to narrow anything down.
		if len(text) > len(required) && text != " " {
			required, best = text, seen
		}
		for end := i + max(count, 1); i < end; i++ {
			seen = seen.union(a.summariseNode(root[i]).inner)
		}
	}
	if required == "" {
		return "", nil
	}
	return required, best.table()
}

// zeroWidthPrefix counts the nodes that come before the first to take characters.
func zeroWidthPrefix(nodes sequence) int {
	for i, n := range nodes {
		switch n.(type) {
		case mark, anchor, boundary, *lookaround:
		default:
			return i
		}
	}
	return len(nodes)
}

// leadingRun returns the unbounded repeat that begins a pattern, if any. When an attempt fails after such a run,
// starting later inside it could reach only positions that have been tried.
func leadingRun(root sequence) *repeat {
	i := zeroWidthPrefix(root)
	if i == len(root) {
		return nil
	}
	for _, n := range root[:i] {
		// A group set by a lookaround could steer a conditional differently at another start.
		if look, ok := n.(*lookaround); ok && look.body.character() == nil {
			return nil
		}
	}
	if run, ok := root[i].(*repeat); ok && run.max == unbounded {
		return run
	}
	return nil
}

// Search reports whether p matches subject at or after pos.
func (m *Matcher) Search(p *Program, subject string, pos int, options Options) (bool, error) {
	m.prepare(p, subject, pos, options)
	plan := &p.plan
	if plan.anchored {
		if pos > 0 {
			return false, nil
		}
		return m.attempt(0)
	}
	for pos <= len(subject) {
		last := len(subject) // the greatest start to try in this round
		if plan.required != "" {
			if pos, last = plan.window(subject, pos); pos < 0 {
				break
			}
		}
		for pos <= last {
			if pos = plan.candidate(subject, pos, min(last+1, len(subject))); pos > last {
				break
			}
			if pos == len(subject) && !p.first.has(endOfText) {
				return false, nil
			}
			m.resume = pos
			if found, err := m.attempt(pos); found || err != nil {
				return found, err
			}
			pos = max(pos+1, m.resume)
		}
	}
	return false, nil
}

// window finds the next copy of the required text, and returns the starts that can lead to it, or -1 twice.
func (plan *searchPlan) window(subject string, pos int) (first, last int) {
	offset := strings.Index(subject[pos:], plan.required)
	if offset < 0 {
		return -1, -1
	}
	last = pos + offset
	for first = last; first > pos && plan.leadUp[subject[first-1]]; {
		first--
	}
	return first, last
}

// candidate returns the first position in [pos, end) where a match may start, or end.
func (plan *searchPlan) candidate(subject string, pos, end int) int {
	if plan.places != nil {
		return plan.candidateByOpening(subject[:end], pos)
	}
	var blocked uint8
	if pos > 0 {
		blocked = plan.blocks[subject[pos-1]]
	}
	for subject = subject[:end]; uint(pos) < uint(len(subject)); pos++ {
		b := subject[pos]
		if plan.starts[b]&^blocked != 0 {
			break
		}
		blocked = plan.blocks[b]
	}
	return pos
}

// candidateByOpening follows every start at once: bit i of alive is set if the last i+1 bytes can open a match.
func (plan *searchPlan) candidateByOpening(subject string, pos int) int {
	places, complete := plan.places, uint8(1)<<(plan.depth-1)
	for alive := uint8(0); uint(pos) < uint(len(subject)); pos++ {
		if alive = (alive<<1 | 1) & places[subject[pos]]; alive&complete != 0 {
			return pos + 1 - plan.depth
		}
	}
	return pos
}

package regex

// A Program is a pattern translated for one encoding. It is safe for concurrent use.
type Program struct {
	entry     *instruction
	first     byteSet
	encoding  Encoding
	marks     int // two for each group
	registers int // for loops and atomic groups
	plan      searchPlan
}

// MayMatchAt is a quick test that fails for most of the places where a lexer tries a pattern in vain.
func (p *Program) MayMatchAt(subject string, pos int) bool { return p.first.admits(subject, pos) }

type opcode uint8

// Unless said otherwise, an instruction fails or goes on to next.
const (
	opAccept        opcode = iota
	opByte                 // take char
	opText                 // take text
	opChar                 // take one character that passes test
	opRun                  // take min to max characters that pass test, and give them back one by one; if negated, only char fails test
	opPossessiveRun        // the same, giving none back
	opLazyRun              // the same, starting with the fewest
	opSplit                // try next, then alternative
	opDispatch             // go to the target that the next byte selects
	opOpen                 // record the position in slot
	opClose                // the same, and make this the last group closed
	opLoopEnter            // start the count in slot; slot+1 is where the latest optional iteration began
	opLoop                 // go to the target that the count selects
	opLoopIterate          // count an iteration
	opAnchor               // require the position to be at anchor
	opBoundary             // require test to differ on the two sides, unless negated
	opPeek                 // require the next character to pass test, unless negated
	opPeekBack             // the same for the previous character
	opStepBack             // go back min characters
	opRemember             // record the height of the stack in slot, and the position in slot+1
	opCommit               // drop the choices made since opRemember
	opRewind               // the same, and return to its position
	opForbid               // try next, which ends in opReject; if that is not reached, go to alternative
	opReject               // undo everything since opForbid, and fail
	opBackreference        // take what the group at slot took
	opIfGroup              // go to next if the group at slot has matched, otherwise to alternative
)

// The targets of opLoop.
const (
	loopRequired = iota
	loopOptional
	loopDone
)

type instruction struct {
	op      opcode
	char    byte
	negated bool
	leading bool // a run that begins the pattern, so that a failed search resumes where it ended
	fold    foldKind
	anchor  anchor
	slot    int

	next, alternative *instruction
	test              *charTest
	min, max          int
	text              string
	targets           []*instruction
	selector          *[endOfText + 1]uint16 // indexes targets

	nextNeeds, alternativeNeeds byteSet
}

// A continuation is the rest of a program, with what must come next in the subject for it to succeed.
type continuation struct {
	entry *instruction
	needs byteSet
}

// A translator builds a program from its end backwards, so each instruction knows what follows it.
type translator struct {
	analyser
	registers  int
	leadingRun *repeat
	failure    *instruction
}

func (r *Regexp) translate(encoding Encoding) *Program {
	t := translator{analyser: newAnalyser(encoding)}
	t.failure = &instruction{op: opChar, test: new(charTest)}
	if !r.backreferences {
		t.leadingRun = leadingRun(r.root)
	}
	whole := t.sequence(r.root, continuation{&instruction{op: opAccept}, t.anything})
	p := &Program{whole.entry, whole.needs, encoding, 2 * r.groups, t.registers, t.planSearch(r.root, whole.needs)}
	r.programs[encoding].Store(p)
	return p
}

func (t *translator) registerPair() int {
	t.registers += 2
	return t.registers - 2
}

func (t *translator) sequence(nodes sequence, rest continuation) continuation {
	for len(nodes) > 0 {
		last := len(nodes) - 1
		start := len(nodes)
		for start > 0 && t.isText(nodes[start-1]) {
			start--
		}
		var entry *instruction
		if start > last {
			start, entry = last, t.node(nodes[last], rest)
		} else if text, _ := t.leadingText(nodes[start:]); len(text) == 1 {
			entry = &instruction{op: opByte, char: text[0], next: rest.entry}
		} else {
			entry = &instruction{op: opText, text: text, next: rest.entry}
		}
		rest = continuation{entry, t.summariseNode(nodes[start]).before(rest.needs)}
		nodes = nodes[:start]
	}
	return rest
}

func (t *translator) isText(n node) bool {
	r, ok := n.(literal)
	return ok && t.encode(r) != ""
}

func (t *translator) node(n node, rest continuation) *instruction {
	switch n := n.(type) {
	case *class:
		return &instruction{op: opChar, test: t.test(n), next: rest.entry}
	case anchor:
		return &instruction{op: opAnchor, anchor: n, next: rest.entry}
	case boundary:
		return &instruction{op: opBoundary, test: t.test(n.word), negated: n.negated, next: rest.entry}
	case mark:
		return &instruction{op: opOpen + opcode(n%2), slot: int(n), next: rest.entry}
	case alternatives:
		return t.alternatives(n, rest)
	case *repeat:
		return t.repeat(n, rest)
	case *atomicGroup:
		slot := t.registerPair()
		return &instruction{op: opRemember, slot: slot, next: t.sealed(n.body, opCommit, slot, rest.entry)}
	case *lookaround:
		return t.lookaround(n, rest)
	case backreference:
		return &instruction{op: opBackreference, slot: 2 * n.group, fold: n.fold, next: rest.entry}
	case *conditional:
		yes, no := t.sequence(n.yes, rest), t.sequence(n.no, rest)
		return &instruction{op: opIfGroup, slot: 2 * n.group, next: yes.entry, alternative: no.entry}
	}
	return t.failure // a literal that this encoding cannot hold
}

// sealed translates a body whose first match is final. What follows it must not steer its choices.
func (t *translator) sealed(body sequence, end opcode, slot int, next *instruction) *instruction {
	return t.sequence(body, continuation{&instruction{op: end, slot: slot, next: next}, t.anything}).entry
}

func (t *translator) lookaround(n *lookaround, rest continuation) *instruction {
	if c := n.body.character(); c != nil && n.behind <= 1 {
		return &instruction{op: opPeek + opcode(n.behind), test: t.test(c), negated: n.negated, next: rest.entry}
	}
	enter, end := &instruction{op: opRemember, slot: t.registerPair()}, opRewind
	if n.negated {
		enter.op, enter.alternative, end = opForbid, rest.entry, opReject
	}
	enter.next = t.sealed(n.body, end, enter.slot, rest.entry)
	if n.behind > 0 {
		enter.next = &instruction{op: opStepBack, min: n.behind, next: enter.next}
	}
	return enter
}

func split(first, second continuation) instruction {
	return instruction{
		op: opSplit, next: first.entry, nextNeeds: first.needs, alternative: second.entry, alternativeNeeds: second.needs,
	}
}

// alternatives makes a chain of splits, and before a long one a table that jumps to the first viable arm.
func (t *translator) alternatives(arms alternatives, rest continuation) *instruction {
	last := len(arms) - 1
	alone, onwards := make([]continuation, len(arms)), make([]continuation, len(arms))
	for i := last; i >= 0; i-- {
		alone[i] = t.sequence(arms[i], rest)
		if onwards[i] = alone[i]; i < last {
			onwards[i] = continuation{new(split(alone[i], onwards[i+1])), alone[i].needs.union(onwards[i+1].needs)}
		}
	}
	if len(arms) < 3 {
		return onwards[0].entry
	}
	dispatch := &instruction{op: opDispatch, selector: new([endOfText + 1]uint16), targets: []*instruction{t.failure}}
	selectors := map[*instruction]uint16{}
	for b := range dispatch.selector {
		if !onwards[0].needs.has(b) {
			continue
		}
		i := 0
		for !alone[i].needs.has(b) {
			i++
		}
		target := alone[i].entry
		if i < last && onwards[i+1].needs.has(b) {
			target = onwards[i].entry
		}
		if selectors[target] == 0 {
			selectors[target] = uint16(len(dispatch.targets))
			dispatch.targets = append(dispatch.targets, target)
		}
		dispatch.selector[b] = selectors[target]
	}
	return dispatch
}

func (t *translator) repeat(n *repeat, rest continuation) *instruction {
	if n.max == 0 {
		return rest.entry
	}
	if c := n.body.character(); c != nil {
		return t.run(n, t.test(c), rest)
	}
	if n.greed == possessive {
		iterations := &repeat{sequence{&atomicGroup{n.body}}, n.min, n.max, greedy}
		return t.node(&atomicGroup{sequence{iterations}}, rest)
	}
	choose := func(again continuation) instruction {
		if n.greed == lazy {
			return split(rest, again)
		}
		return split(again, rest)
	}
	if n.min == 0 && n.max == 1 {
		return new(choose(t.sequence(n.body, rest)))
	}
	summary := t.summarise(n.body)
	loop := &instruction{op: opLoop} // filled in once the body exists
	body := t.sequence(n.body, continuation{loop, summary.consuming.union(rest.needs)})
	if n.min <= 1 && n.max == unbounded && summary.passing.empty() {
		// Every iteration makes progress and there is nothing to count.
		if *loop = choose(body); n.min == 1 {
			return body.entry
		}
		return loop
	}
	slot := t.registerPair()
	iterate := &instruction{op: opLoopIterate, slot: slot, min: n.min, next: body.entry}
	*loop = instruction{op: opLoop, slot: slot, min: n.min, max: n.max, targets: []*instruction{
		loopRequired: iterate,
		loopOptional: new(choose(continuation{iterate, body.needs})),
		loopDone:     rest.entry,
	}}
	return &instruction{op: opLoopEnter, slot: slot, next: loop}
}

// run translates a repeat of one character, as a possessive one wherever only the longest run can succeed.
func (t *translator) run(n *repeat, test *charTest, rest continuation) *instruction {
	in := &instruction{
		op: opRun, test: test, min: n.min, max: n.max, next: rest.entry, nextNeeds: rest.needs, leading: n == t.leadingRun,
	}
	switch {
	case n.greed == possessive, n.min == n.max, test.first.intersection(rest.needs).empty():
		in.op = opPossessiveRun
	case n.greed == lazy:
		in.op = opLazyRun
	case wantsLongest(in):
		in.op = opPossessiveRun
	}
	if test.wideAll && n.min <= 1 && n.max == unbounded {
		// With nothing to count, such a run can go by bytes: it can only stop at a whole character.
		in.test = t.byteTest(test.exact.union(byteRange(0x80, 0xFF)))
	}
	if stop, ok := t.allBytes.without(in.test.exact).only(); ok {
		in.char, in.negated = byte(stop), true
	}
	return in
}

// wantsLongest reports whether a greedy run is followed by the end of the pattern, or by a \b that cannot hold inside it.
func wantsLongest(run *instruction) bool {
	next := run.next
	for next.op == opOpen || next.op == opClose {
		next = next.next
	}
	if next.op == opBoundary {
		return !next.negated && run.min > 0 && run.test.first.without(next.test.exact).empty()
	}
	return next.op == opAccept || next.op == opCommit || next.op == opRewind
}

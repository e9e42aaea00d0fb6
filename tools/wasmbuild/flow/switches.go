package flow

import "slices"

// Go has no jump tables for WebAssembly, so a switch is a tree of comparisons. For the
// interpreter's dispatch that is six or seven branches, each of them hard to predict.

// fewestTests is the size of the smallest tree that is worth a table.
const fewestTests = 8

// A test is the end of a block that compares a local with a constant and goes one of two ways.
type test struct {
	start    int // the local.get or local.tee
	local    int64
	compare  int
	constant uint64
	yes, no  int
}

func (t test) outcome(value uint64) int {
	var holds bool
	switch t.compare {
	case opI64Eq:
		holds = value == t.constant
	case opI64Ne:
		holds = value != t.constant
	case opI64LtU:
		holds = value < t.constant
	case opI64GtU:
		holds = value > t.constant
	case opI64LeU:
		holds = value <= t.constant
	case opI64GeU:
		holds = value >= t.constant
	}
	if holds {
		return t.yes
	}
	return t.no
}

// finalTest matches: local.get or local.tee; i64.const; a comparison; perhaps i32.eqz; if goto end; goto.
func (b *block) finalTest() (t test, ok bool) {
	n := len(b.code)
	if n < 6 || b.code[n-4].op != opIf || b.code[n-3].op != opGoto || b.code[n-2].op != opEnd || b.code[n-1].op != opGoto {
		return t, false
	}
	t.yes, t.no = int(b.code[n-3].n), int(b.code[n-1].n)
	at := n - 5
	if b.code[at].op == opI32Eqz {
		t.yes, t.no, at = t.no, t.yes, at-1
	}
	switch t.compare = b.code[at].op; {
	case t.compare == opI64Eqz:
		t.compare, t.start = opI64Eq, at-1
	case at > 0 && b.code[at-1].op == opI64Const && slices.Contains([]int{opI64Eq, opI64Ne, opI64LtU, opI64GtU, opI64LeU, opI64GeU}, t.compare):
		t.constant, t.start = uint64(b.code[at-1].n), at-2
	default:
		return t, false
	}
	if t.start < 0 {
		return t, false
	}
	t.local = b.code[t.start].n
	return t, b.code[t.start].op == opLocalGet || b.code[t.start].op == opLocalTee
}

// makeTables replaces each large tree of tests of one byte with a table.
func (f *function) makeTables() {
	for _, b := range f.blocks {
		root, ok := b.finalTest()
		if !ok || b.code[root.start].op != opLocalTee || !leavesByte(b.code[:root.start]) {
			continue
		}
		var targets []int
		passed := map[int]bool{}
		for value := range uint64(256) {
			targets = append(targets, f.follow(root, value, passed))
		}
		if len(passed) < fewestTests {
			continue
		}
		for len(targets) > 1 && targets[len(targets)-1] == targets[len(targets)-2] {
			targets = targets[:len(targets)-1]
		}
		b.code = append(b.code[:root.start+1], op(opI32WrapI64, 0), instruction{op: opGotoTable, table: f.addJumps(targets)})
	}
}

func leavesByte(code []instruction) bool {
	n := len(code)
	return n >= 2 && (code[n-1].op == opI64Load8U || code[n-1].op == opI64And && code[n-2].is(opI64Const, 255))
}

// follow returns the first block that does anything but test the value, and notes those that it passed.
func (f *function) follow(root test, value uint64, passed map[int]bool) int {
	next := root.outcome(value)
	for range f.blocks { // tests alone may form an endless loop
		t, ok := f.blocks[next].finalTest()
		if !ok || t.start != 0 || t.local != root.local {
			break
		}
		passed[next], next = true, t.outcome(value)
	}
	return next
}

// addJumps gives each target a block that only jumps there, since a jump may have to set blockNumber and a table cannot.
func (f *function) addJumps(targets []int) (table []int64) {
	jumps := map[int]int64{}
	for _, target := range targets {
		if _, exists := jumps[target]; !exists {
			jumps[target] = f.add([]instruction{op(opGoto, int64(target))})
		}
		table = append(table, jumps[target])
	}
	return table
}

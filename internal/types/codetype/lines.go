package codetype

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// A tableIterator yields the rows of a table as tuples, with None for each negative number.
type tableIterator struct {
	object.Object
	object.Lock
	width int
	cells []int32
}

var (
	lineIteratorType      = object.Define[tableIterator]("line_iterator", nil, 0)
	positionsIteratorType = object.Define[tableIterator]("positions_iterator", nil, 0)
)

//py:iterator line_iterator
//py:iterator positions_iterator

func newTableIterator(cls *object.Type, width int, cells []int32) *tableIterator {
	it := object.New[tableIterator](cls)
	it.width, it.cells = width, cells
	return it
}

//py:slot line_iterator.__next__
//py:slot positions_iterator.__next__
func (it *tableIterator) next() object.Value {
	if len(it.cells) == 0 {
		return object.Null
	}
	row := object.AllocTuple(it.width)
	for i, n := range it.cells[:it.width] {
		if row.Items()[i] = object.None; n >= 0 {
			row.Items()[i] = object.Int(int(n))
		}
	}
	it.cells = it.cells[it.width:]
	return row.Value()
}

// lines yields (start, end, line) for each run of instructions on one line.
//
//py:method code.co_lines()
func lines(code *object.Code) *tableIterator {
	var cells []int32
	for entry := range code.LineEntries() {
		if n := len(cells); n > 0 && cells[n-1] == entry.Line {
			cells[n-2] = int32(entry.End)
		} else {
			cells = append(cells, int32(entry.Start), int32(entry.End), entry.Line)
		}
	}
	return newTableIterator(lineIteratorType, 3, cells)
}

// positions yields (line, end line, column, end column) for each two bytes of code.
//
//py:method code.co_positions()
func positions(t *object.Thread, code *object.Code) *tableIterator {
	cells := make([]int32, 0, 2*len(code.Instructions))
	for entry := range code.LineEntries() {
		if t.Interp.Config.NoDebugRanges {
			entry.EndLine, entry.Col, entry.EndCol = entry.Line, -1, -1
		}
		for offset := entry.Start; offset < entry.End; offset += 2 {
			cells = append(cells, entry.Line, entry.EndLine, entry.Col, entry.EndCol)
		}
	}
	return newTableIterator(positionsIteratorType, 4, cells)
}

// branches yields the offset of each conditional jump, and the two places where it can lead.
//
//py:method code.co_branches()
func branches(code *object.Code) *tableIterator {
	var cells []int32
	for in := range bytecode.Instructions(code.Instructions) {
		switch in.Op {
		case bytecode.ForIter: // an exhausted loop skips EndFor and PopIter
			cells = append(cells, int32(in.Offset), int32(in.Next()), int32(in.Target()+4))
		case bytecode.PopJumpIfFalse, bytecode.PopJumpIfTrue, bytecode.PopJumpIfNone, bytecode.PopJumpIfNotNone:
			cells = append(cells, int32(in.Offset), int32(in.Next()+2), int32(in.Target())) // after NotTaken
		case bytecode.EndAsyncFor:
			cells = append(cells, int32(in.Target()), int32(in.Target()+4), int32(in.Next()))
		}
	}
	return newTableIterator(lineIteratorType, 3, cells)
}

// oldLineTable is the format before Python 3.10: pairs of steps in offset and line, a byte each.
//
//py:getter code.co_lnotab
func oldLineTable(t *object.Thread, code *object.Code) ([]byte, error) {
	table := []byte{}
	offset, line := 0, code.FirstLine
	for entry := range code.LineEntries() {
		if entry.Line < 0 || int(entry.Line) == line {
			continue
		}
		forward, down := entry.Start-offset, int(entry.Line)-line
		offset, line = entry.Start, int(entry.Line)
		if err := t.Reserve(len(table) + max(down, -down)/64); err != nil {
			return nil, err
		}
		for ; forward > 255; forward -= 255 {
			table = append(table, 255, 0)
		}
		for done := false; !done; forward = 0 {
			step := min(max(down, -128), 127)
			table, down, done = append(table, byte(forward), byte(step)), down-step, down == step
		}
	}
	return table, t.Warnf(object.DeprecationWarning, "co_lnotab is deprecated, use co_lines instead.")
}

package stages

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/object"
)

func (p *Program) bytecode() ([]Section, error) {
	return p.eachCode(func(code *object.Code) (rows []Row, _ error) {
		for in := range bytecode.Instructions(code.Instructions) {
			row := Row{Label: strconv.Itoa(in.Start), Op: in.Op.String(), Text: p.argument(code, in)}
			if in.Op.HasJump() {
				row.Text = fmt.Sprint("to ", in.Target())
			}
			rows = append(rows, row)
		}
		for i, place := range locations(code) {
			rows[i].Line = max(0, int(place.Line))
		}
		for h := range bytecode.Handlers(code.ExceptionTable) {
			rows = append(rows, Row{Op: "handler", Text: fmt.Sprintf("from %d up to %d: to %d", h.Start, h.End, h.Target)})
		}
		return rows, nil
	})
}

// locations has the place in the source of each instruction.
func locations(code *object.Code) (places []bytecode.Location) {
	entries := slices.Collect(code.LineEntries())
	for in := range bytecode.Instructions(code.Instructions) {
		for entries[0].End <= in.Offset {
			entries = entries[1:]
		}
		places = append(places, entries[0].Location)
	}
	return places
}

// argument spells what an instruction's argument stands for.
func (p *Program) argument(code *object.Code, in bytecode.Instruction) string {
	switch op := in.Op; {
	case op.HasConst():
		return p.literal(code.Consts.At(in.Arg))
	case op.HasName():
		return object.Cast[object.Str](code.Names.At(op.NameIndex(in.Arg))).Text()
	case op.HasLocal(), op.HasFree():
		return object.Cast[object.Str](code.LocalNames.At(in.Arg)).Text()
	case op == bytecode.BinaryOp && in.Arg == bytecode.BinarySubscript:
		return "[]"
	case op == bytecode.BinaryOp:
		return strings.Fields("+ & // << @ * % | ** >> - / ^")[in.Arg%bytecode.BinaryInPlace] + strings.Repeat("=", in.Arg/bytecode.BinaryInPlace)
	case op == bytecode.CompareOp:
		return strings.Fields("< <= == != > >=")[in.Arg>>bytecode.CompareShift]
	case op == bytecode.IsOp:
		return [...]string{"is", "is not"}[in.Arg]
	case op == bytecode.ContainsOp:
		return [...]string{"in", "not in"}[in.Arg]
	case op.HasArg():
		return strconv.Itoa(in.Arg)
	}
	return ""
}

// passes compiles the program again with one more pass each time, so both sides of each diff are real bytecode.
func (p *Program) passes() (sections []Section, err error) {
	disabled := flow.AllPasses
	before, err := p.steps(disabled)
	if err != nil {
		return nil, err
	}
	for _, pass := range flow.Passes() {
		section := Section{Title: pass.Name + ": " + pass.Summary, Rows: []Row{{Note: "switched off"}}}
		if this := flow.PassNamed(pass.Name); p.disabled&this == 0 {
			disabled &^= this
			after, err := p.steps(disabled)
			if err != nil {
				return nil, err
			}
			section.Rows, before = diff(before, after), after
		}
		sections = append(sections, section)
	}
	return sections, nil
}

// A step is a row that no pass changes by merely moving it: it has no offset, and a jump names a place in the source.
type step struct {
	Row
	place bytecode.Location
}

func (p *Program) steps(disabled flow.PassSet) (steps []step, err error) {
	top, err := p.compile(disabled, true)
	if err != nil {
		return nil, err
	}
	for _, code := range withNested(top, nil) {
		instructions, places := slices.Collect(bytecode.Instructions(code.Instructions)), locations(code)
		for i, in := range instructions {
			row := Row{Line: max(0, int(places[i].Line)), Op: in.Op.String(), Text: p.argument(code, in)}
			if in.Op.HasJump() {
				target, _ := slices.BinarySearchFunc(instructions, in.Target(), func(in bytecode.Instruction, offset int) int { return in.Start - offset })
				if row.Text = ""; places[target].Line > 0 {
					row.Text = fmt.Sprintf("to %d:%d", places[target].Line, places[target].Col)
				}
			}
			steps = append(steps, step{row, places[i]})
		}
		for _, constant := range code.Consts.Items() {
			steps = append(steps, step{Row: Row{Op: "constant", Text: p.literal(constant), Note: "of " + code.QualName.Text()}})
		}
	}
	return steps, nil
}

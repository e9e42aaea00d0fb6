package stages

import (
	"fmt"

	"github.com/krait/krait/internal/object"
)

// Report is the name of the listing of what the JIT did. It is not a stage, since it needs machine code to run.
const Report = "jit"

func (p *Program) report() ([]Section, error) {
	if p.journal == nil {
		return nil, object.RuntimeError.Errorf("there is nothing to report while the JIT is off")
	}
	var sections []Section
	index := map[string]int{}
	for _, entry := range p.journal.Entries() {
		title, line := entry.Way, entry.Code.FirstLine
		if entry.Code.Filename != p.filename {
			title, line = fmt.Sprint(title, " in ", entry.Code.Filename), 0
		}
		if _, ok := index[title]; !ok {
			index[title], sections = len(sections), append(sections, Section{Title: title, Line: line})
		}
		row := Row{Line: entry.Line, Op: entry.Action, Text: entry.Detail}
		if entry.File != p.filename.Text() {
			row.Line, row.Note = 0, fmt.Sprint(entry.File, ":", entry.Line)
		}
		section := &sections[index[title]]
		section.Rows = append(section.Rows, row)
	}
	return sections, nil
}

package lineedit

import (
	"fmt"
	"strings"

	"github.com/krait/krait/internal/text/ucd"
)

const (
	clearScreen = "\x1b[H\x1b[2J"
	clearBelow  = "\x1b[J"
	tabStop     = 8
)

func width(r rune) int {
	switch entry := ucd.Current.Entry(r); {
	case entry.Category == "Mn" || entry.Category == "Me" || entry.Category == "Cf" || entry.Category == "Cc":
		return 0
	case entry.EastAsianWidth == "W" || entry.EastAsianWidth == "F":
		return 2
	}
	return 1
}

// A pen collects output and knows where on the screen it ends.
type pen struct {
	strings.Builder
	columns, row, column int
}

// put wraps explicitly, because terminals differ on where the cursor is after the last column.
func (p *pen) put(r rune) {
	if r == '\t' {
		for p.put(' '); p.column%tabStop != 0; {
			p.put(' ')
		}
		return
	}
	if r == '\n' || p.column+width(r) > p.columns {
		p.newRow()
	}
	if r != '\n' {
		p.WriteRune(r)
	}
	if p.column += width(r); p.column >= p.columns {
		p.newRow()
	}
}

func (p *pen) newRow() {
	p.WriteString("\r\n")
	p.row, p.column = p.row+1, 0
}

// putPrompt gives no room to colour sequences, or to anything between the bytes 1 and 2.
func (p *pen) putPrompt(prompt string) {
	marked, inSequence := false, false
	for _, r := range prompt {
		switch {
		case r == 1 || r == 2:
			marked = r == 1
		case marked || inSequence || key(r) == escape:
			p.WriteRune(r)
			inSequence = !marked && (r < '@' || r == '[')
		default:
			p.put(r)
		}
	}
}

func (p *pen) move(count int, direction rune) {
	if count > 0 {
		fmt.Fprintf(&p.Builder, "\x1b[%d%c", count, direction)
	}
}

// Redraw shows the prompt and the line, if one is being edited.
func (e *Editor) Redraw() error {
	if e.terminal == nil {
		return nil
	}
	p := pen{columns: max(e.terminal.Columns(), 2)}
	p.move(e.cursorRow, 'A')
	p.WriteString("\r" + clearBelow)
	p.putPrompt(e.prompt)
	for _, r := range e.Line[:e.Cursor] {
		p.put(r)
	}
	row, column := p.row, p.column
	for _, r := range e.Line[e.Cursor:] {
		p.put(r)
	}
	if e.cursorRow = row; e.Cursor < len(e.Line) {
		p.move(p.row-row, 'A')
		p.WriteString("\r")
		p.move(column, 'C')
	}
	_, err := e.terminal.WriteString(p.String())
	return err
}

// leaveLine moves to the row below the line.
func (e *Editor) leaveLine() error {
	cursor := e.Cursor
	e.Cursor = len(e.Line)
	err := e.Redraw()
	if e.Cursor, e.cursorRow = cursor, 0; err == nil {
		_, err = e.terminal.WriteString("\r\n")
	}
	return err
}

// list shows words in columns below the line.
func (e *Editor) list(words []string) error {
	const gap = 2
	widths, widest := make([]int, len(words)), 0
	for i, word := range words {
		for _, r := range word {
			widths[i] += width(r)
		}
		widest = max(widest, widths[i]+gap)
	}
	perRow := max(e.terminal.Columns()/widest, 1)
	var table strings.Builder
	for i, word := range words {
		if table.WriteString(word); (i+1)%perRow == 0 || i == len(words)-1 {
			table.WriteString("\r\n")
		} else {
			table.WriteString(strings.Repeat(" ", widest-widths[i]))
		}
	}
	if err := e.leaveLine(); err != nil {
		return err
	}
	_, err := e.terminal.WriteString(table.String())
	return err
}

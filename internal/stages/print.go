package stages

import (
	"fmt"
	"strings"
)

// The terminal's codes for the parts of a listing.
const (
	bold  = "1"
	faint = "2"
	red   = "31"
	green = "32"
	amber = "33"
	cyan  = "36"
)

// Format lays sections out as text. Each line of the source stands above the first of a run of rows that belong to it.
func Format(sections []Section, source string, colour bool) string {
	var out strings.Builder
	paint := func(code, text string) string {
		if !colour || strings.TrimSpace(text) == "" {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	lines := strings.Split(source, "\n")
	for i, section := range sections {
		if i > 0 {
			out.WriteString("\n")
		}
		out.WriteString(paint(bold, "== "+section.Title) + "\n")
		labelWidth, opWidth, line := 0, 0, 0
		for _, row := range section.Rows {
			if labelWidth = max(labelWidth, len(row.Label)); row.Text != "" && row.Depth == 0 {
				opWidth = max(opWidth, len(row.Op))
			}
		}
		for _, row := range section.Rows {
			if row.Line != line && 0 < row.Line && row.Line <= len(lines) && strings.TrimSpace(lines[row.Line-1]) != "" {
				line = row.Line
				out.WriteString(paint(amber, fmt.Sprintf("%4d | %s", line, shorten(strings.TrimSpace(lines[line-1])))) + "\n")
			}
			label := fmt.Sprintf("%8s %*s %s", row.Change, labelWidth, row.Label, strings.Repeat("  ", min(row.Depth, deepestIndent)))
			op, text := row.Op, ""
			if row.Text != "" {
				text = strings.Repeat(" ", 1+max(0, opWidth-len(op))) + row.Text
			}
			switch row.Change {
			case "+":
				text = paint(green, label+op+text)
			case "-":
				text = paint(red, label+op+text)
			default:
				text = paint(faint, label) + paint(cyan, op) + text
			}
			if row.Note != "" {
				text += "  " + paint(faint, "# "+row.Note)
			}
			out.WriteString(strings.TrimRight(text, " ") + "\n")
		}
	}
	return out.String()
}

// deepestIndent keeps the listing of a long chain such as a + b + c from growing with the square of its length.
const deepestIndent = 40

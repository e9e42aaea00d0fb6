package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

const (
	defaultTracebackLimit = 1000
	repeatsShown          = 3
)

// Plain formats an exception after those that led to it, without importing anything.
func Plain(t *object.Thread, value object.Value) string {
	exc, ok := value.AsException()
	if !ok {
		return fmt.Sprintf("TypeError: print_exception(): Exception expected for value, %s found\n", value.TypeName())
	}
	var parts []string
	for seen := map[*object.Exception]bool{}; ; {
		seen[exc] = true
		parts = append(parts, PlainTraceback(t, exc.Traceback)+plainSyntaxError(t, exc)+plainMessage(t, exc.Type(), exc.Value())+plainNotes(exc))
		switch {
		case t.IsStopped():
			return parts[0]
		case exc.Cause != nil && !seen[exc.Cause]:
			parts, exc = append(parts, "\nThe above exception was the direct cause of the following exception:\n\n"), exc.Cause
		case exc.Context != nil && !exc.SuppressContext && !seen[exc.Context]:
			parts, exc = append(parts, "\nDuring handling of the above exception, another exception occurred:\n\n"), exc.Context
		default:
			slices.Reverse(parts)
			return strings.Join(parts, "")
		}
	}
}

// PlainTraceback formats the calls that an exception has left.
func PlainTraceback(t *object.Thread, traceback *object.Traceback) string {
	limit := defaultTracebackLimit
	if setting := t.Interp.Sys.GetText("tracebacklimit").OrNone(); setting.IsInt() {
		limit, _ = t.ClampedInt(setting)
	}
	var entries []string
	for traceback = lastEntries(traceback, limit); traceback != nil; traceback = traceback.Next {
		if len(entries) >= defaultTracebackLimit && t.IsStopped() {
			break
		}
		code, line := traceback.Frame.Frame.Code(), traceback.Line()
		entries = append(entries, fmt.Sprintf("  File \"%s\", line %d, in %s\n", code.Filename, line, code.Name)+
			indented("    ", SourceLine(t, code.Filename, line)))
	}
	if entries == nil {
		return ""
	}
	var text strings.Builder
	text.WriteString("Traceback (most recent call last):\n")
	for len(entries) > 0 {
		run := 1
		for run < len(entries) && entries[run] == entries[0] {
			run++
		}
		text.WriteString(strings.Repeat(entries[0], min(run, repeatsShown)))
		if hidden := run - repeatsShown; hidden > 0 {
			fmt.Fprintf(&text, "  [Previous line repeated %d more time%s]\n", hidden, strings.Repeat("s", min(hidden-1, 1)))
		}
		entries = entries[run:]
	}
	return text.String()
}

// lastEntries returns the end of a traceback. One that is raised again and again may have millions.
func lastEntries(traceback *object.Traceback, count int) *object.Traceback {
	for ahead := traceback; ahead != nil; ahead = ahead.Next {
		if count > 0 {
			count--
		} else {
			traceback = traceback.Next
		}
	}
	return traceback
}

func indented(indent, line string) string {
	if line == "" {
		return ""
	}
	return indent + line + "\n"
}

// SourceLine returns a line of a file without its indentation, or "" if there is none.
func SourceLine(t *object.Thread, filename *object.Str, number int) string {
	path, err := transcode.EncodeFS(t, filename)
	if err != nil || strings.HasPrefix(path, "<") {
		return ""
	}
	source, _ := t.Interp.Host.ReadFile(path)
	for line := range strings.Lines(strings.TrimPrefix(string(source), "\uFEFF")) {
		if number--; number == 0 {
			return strings.ToValidUTF8(strings.TrimSpace(line), "\uFFFD")
		}
	}
	return ""
}

// plainSyntaxError shows where a SyntaxError is.
func plainSyntaxError(t *object.Thread, exc *object.Exception) string {
	if !exc.Type().IsSubtype(object.SyntaxError) {
		return ""
	}
	details := object.Cast[object.SyntaxException](exc.Value())
	if !details.Line.OrNone().IsSmallInt() {
		return ""
	}
	where := fmt.Sprintf("  File \"%s\", line %d\n", textOf(t, details.Filename.OrNone()), details.Line.SmallInt())
	if source, ok := details.Text.OrNone().AsStr(); ok {
		where += indented("    ", strings.TrimSpace(source.Text()))
	}
	return where
}

// Message returns what follows the name of an exception's class in a traceback.
func Message(t *object.Thread, value object.Value) string {
	if value.IsInstance(object.SyntaxError) {
		value = object.Cast[object.SyntaxException](value).Message.OrNone()
	}
	if value.IsNone() {
		return ""
	}
	return textOf(t, value)
}

func plainMessage(t *object.Thread, class *object.Type, value object.Value) string {
	if message := Message(t, value); message != "" {
		return class.FullName() + ": " + message + "\n"
	}
	return class.FullName() + "\n"
}

func textOf(t *object.Thread, value object.Value) string {
	text, err := t.Str(value)
	if err != nil {
		return "<exception str() failed>"
	}
	return text.Text()
}

func plainNotes(exc *object.Exception) (text string) {
	if notes, ok := exc.Value().OwnAttr(object.Intern("__notes__")).OrNone().AsList(); ok {
		for _, note := range notes.ToTuple().Items() {
			if note, ok := note.AsStr(); ok {
				text += note.Text() + "\n"
			}
		}
	}
	return text
}

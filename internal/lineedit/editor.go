// Package lineedit edits one line of input on a terminal, with Emacs keys, history and completion.
//
// It only reads keys and writes ANSI sequences; its caller puts the terminal in raw mode. After
// each change the whole line is drawn again, from the start of the prompt's last line.
package lineedit

import (
	"io"
	"slices"
	"strings"
	"unicode"
)

// Terminal is where a line is edited.
type Terminal interface {
	io.RuneReader
	io.StringWriter
	Columns() int
}

// Editor holds the line being edited. Its callbacks may change Line and Cursor.
type Editor struct {
	Line    []rune
	Cursor  int
	History []string

	// Complete, if not nil, lists what could replace the word in Line[start:end].
	Complete func(start, end int) ([]string, error)
	// Delimiters separate the words that are completed.
	Delimiters string

	terminal  Terminal
	prompt    string // its last line
	cursorRow int    // counted from the prompt's
	killed    []rune
	recalled  int    // the place in History, which is its length for a new line
	draft     string // the new line, while an older one is shown
	lastKey   key
}

// Edit lets the user change Line until Enter. At the end of the input it gives io.EOF.
func (e *Editor) Edit(terminal Terminal, prompt string) (string, error) {
	last := strings.LastIndexByte(prompt, '\n') + 1
	e.terminal, e.prompt, e.cursorRow, e.recalled, e.lastKey = terminal, prompt[last:], 0, len(e.History), 0
	defer func() { e.terminal, e.Line, e.Cursor = nil, nil, 0 }()
	_, err := terminal.WriteString(prompt[:last])
	for err == nil {
		if err = e.Redraw(); err != nil {
			break
		}
		var k key
		if k, err = readKey(terminal); k == control('R') {
			k, err = e.search()
		}
		switch {
		case err != nil:
		case k == '\r' || k == '\n':
			return string(e.Line), e.leaveLine()
		case k == control('D') && len(e.Line) == 0:
			err = io.EOF
		case k == '\t' && e.Complete != nil:
			err = e.complete()
		case k == control('L'):
			e.cursorRow = 0
			_, err = terminal.WriteString(clearScreen)
		default:
			e.apply(k)
		}
		e.lastKey = k
	}
	return "", err
}

// Insert adds text at the cursor.
func (e *Editor) Insert(text string) {
	e.Line = slices.Insert(e.Line, e.Cursor, []rune(text)...)
	e.Cursor += len([]rune(text))
}

func (e *Editor) apply(k key) {
	before, after := max(e.Cursor-1, 0), min(e.Cursor+1, len(e.Line))
	switch k {
	case control('A'):
		e.Cursor = 0
	case control('E'):
		e.Cursor = len(e.Line)
	case control('B'):
		e.Cursor = before
	case control('F'):
		e.Cursor = after
	case meta | 'b':
		e.Cursor = e.wordStart(isWordRune)
	case meta | 'f':
		e.Cursor = e.wordEnd()
	case backspace, control('H'):
		e.remove(before, e.Cursor)
	case deleteKey, control('D'):
		e.remove(e.Cursor, after)
	case control('K'):
		e.killed = e.remove(e.Cursor, len(e.Line))
	case control('U'):
		e.killed = e.remove(0, e.Cursor)
	case control('W'):
		e.killed = e.remove(e.wordStart(func(r rune) bool { return !unicode.IsSpace(r) }), e.Cursor)
	case meta | backspace:
		e.killed = e.remove(e.wordStart(isWordRune), e.Cursor)
	case meta | 'd':
		e.killed = e.remove(e.Cursor, e.wordEnd())
	case control('Y'):
		e.Insert(string(e.killed))
	case control('P'):
		e.recall(e.recalled - 1)
	case control('N'):
		e.recall(e.recalled + 1)
	default:
		if k == '\t' || k >= ' ' && k <= unicode.MaxRune {
			e.Insert(string(rune(k)))
		}
	}
}

func (e *Editor) remove(start, end int) (removed []rune) {
	removed = slices.Clone(e.Line[start:end])
	e.Line, e.Cursor = slices.Delete(e.Line, start, end), start
	return removed
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (e *Editor) wordStart(inWord func(rune) bool) int {
	i := e.Cursor
	for i > 0 && !inWord(e.Line[i-1]) {
		i--
	}
	for i > 0 && inWord(e.Line[i-1]) {
		i--
	}
	return i
}

func (e *Editor) wordEnd() int {
	i := e.Cursor
	for i < len(e.Line) && !isWordRune(e.Line[i]) {
		i++
	}
	for i < len(e.Line) && isWordRune(e.Line[i]) {
		i++
	}
	return i
}

func (e *Editor) recall(place int) {
	if place < 0 || place > len(e.History) {
		return
	}
	if e.recalled >= len(e.History) {
		e.draft = string(e.Line)
	}
	line := e.draft
	if place < len(e.History) {
		line = e.History[place]
	}
	e.Line, e.recalled = []rune(line), place
	e.Cursor = len(e.Line)
}

// search recalls the latest line that holds what is typed, and returns the key that ends it.
func (e *Editor) search() (key, error) {
	prompt, wanted := e.prompt, []rune{}
	defer func() { e.prompt = prompt }()
	for {
		e.prompt = "(search '" + string(wanted) + "') "
		if err := e.Redraw(); err != nil {
			return 0, err
		}
		k, err := readKey(e.terminal)
		from := min(e.recalled, len(e.History)-1)
		switch {
		case k == control('R'):
			from = min(e.recalled, len(e.History)) - 1
		case k == backspace:
			wanted, from = wanted[:max(len(wanted)-1, 0)], len(e.History)-1
		case k >= ' ' && k <= unicode.MaxRune:
			wanted = append(wanted, rune(k))
		default:
			return k, err
		}
		for from >= 0 && !strings.Contains(e.History[from], string(wanted)) {
			from--
		}
		e.recall(from)
	}
}

// complete extends the word before the cursor as far as all candidates agree. If that adds
// nothing, a second Tab lists them.
func (e *Editor) complete() error {
	start, end := e.Cursor, e.Cursor
	for start > 0 && !strings.ContainsRune(e.Delimiters, e.Line[start-1]) {
		start--
	}
	candidates, err := e.Complete(start, end)
	if edited := e.Cursor != end; edited || err != nil || len(candidates) == 0 {
		return err
	}
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	common, last := []rune(candidates[0]), candidates[len(candidates)-1]
	for !strings.HasPrefix(last, string(common)) {
		common = common[:len(common)-1]
	}
	if len(candidates) == 1 || len(common) > end-start {
		e.remove(start, end)
		e.Insert(string(common))
	} else if e.lastKey == '\t' {
		return e.list(candidates)
	}
	return nil
}

// Package readline is the module readline, on package lineedit. Once it has been imported, input
// and the interactive prompt edit their lines.
package readline

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/krait/krait/internal/lineedit"
	"github.com/krait/krait/internal/object"
)

// editing is an interpreter's line editor and its settings.
type editing struct {
	object.Lock
	lineedit.Editor
	reader *object.Thread // the one that is reading a line

	imported, tabCompletes, manualHistory bool
	historyLimit                          int
	wordStart, wordEnd                    int
	completer, startupHook, preInputHook  object.Value
}

var state = object.NewState[editing]()

// lock returns the editor, locked until t.Unlock.
func lock(t *object.Thread) *editing {
	e := state.Of(t)
	t.Lock(&e.Lock)
	return e
}

// Line editing, history and completion for input() and the interactive prompt.
//
//py:module readline
func setup(t *object.Thread, m *object.Module) error {
	// Programs choose the syntax for parse_and_bind by this name.
	m.Set(t, "backend", object.StrValue("readline"))
	if e := state.Of(t); !e.imported {
		e.imported, e.historyLimit, e.Delimiters = true, -1, " \t\n`~!@#$%^&*()-=+[{]}\\|;:'\",<>/?"
	}
	return nil
}

// Edits reports whether ReadLine should be used for these streams.
func Edits(t *object.Thread, stdin, stdout object.Value) bool {
	if !canEdit || !state.Of(t).imported || t.Interp.Host.Getenv("TERM") == "dumb" {
		return false
	}
	for fd, stream := range [...]object.Value{stdin, stdout} {
		number, err := t.CallMethod(stream, object.Intern("fileno"))
		if err != nil || number != object.Int(fd) || !t.Interp.Host.IsTerminal(fd) {
			return false
		}
	}
	return true
}

// ReadLine reads a line from the terminal. Like a file's readline, it keeps the newline and gives
// "" at the end of the input.
func ReadLine(t *object.Thread, prompt string) (line string, err error) {
	e := lock(t)
	defer t.Unlock()
	if e.reader != nil {
		return "", object.RuntimeError.Errorf("can't re-enter readline")
	}
	e.reader = t
	defer func() { e.reader = nil }()
	for _, hook := range [...]object.Value{e.startupHook, e.preInputHook} {
		if !hook.IsAbsent() {
			_, _ = t.Call(hook) // an error in a hook must not stop the reading
		}
	}
	if e.Complete = nil; e.tabCompletes {
		e.Complete = func(start, end int) ([]string, error) { return e.candidates(t, start, end) }
	}
	err = inRawMode(t, func(terminal lineedit.Terminal) (err error) {
		line, err = e.Edit(terminal, prompt)
		return err
	})
	if errors.Is(err, io.EOF) {
		return "", nil
	}
	if n := len(e.History); line != "" && !e.manualHistory && (n == 0 || e.History[n-1] != line) {
		e.History = append(e.History, line)
	}
	return line + "\n", err
}

// candidates asks the completer for one match after another.
func (e *editing) candidates(t *object.Thread, start, end int) (matches []string, err error) {
	e.wordStart, e.wordEnd = start, end
	for word := object.StrValue(string(e.Line[start:end])); !e.completer.IsAbsent(); {
		result, err := t.Call(e.completer, word, object.Int(len(matches)))
		match, ok := result.OrNone().AsStr()
		if !ok {
			return matches, object.Suppress(err, object.ExceptionType)
		}
		if err := t.ReserveEach(len(matches), match.Len()); err != nil {
			return nil, err
		}
		matches = append(matches, match.Text())
	}
	return matches, nil
}

// parseAndBind reads a line in the syntax of an inputrc file. Only the binding of Tab has an effect:
// it completes if bound to "complete", and is otherwise inserted.
//
//py:function readline.parse_and_bind(string, /)
func parseAndBind(t *object.Thread, binding string) {
	key, action, _ := strings.Cut(strings.ToLower(binding), ":")
	if slices.Contains([]string{"tab", `\t`, `\c-i`, "control-i"}, strings.Trim(key, ` "`)) {
		state.Of(t).tabCompletes = strings.HasSuffix(strings.TrimSpace(action), "complete")
	}
}

// readInitFile passes each line of a file, by default ~/.inputrc, to parse_and_bind.
//
//py:function readline.read_init_file(filename=None, /)
func readInitFile(t *object.Thread, filename object.Value) error {
	lines, err := readLines(t, filename, ".inputrc")
	for _, line := range lines {
		parseAndBind(t, line)
	}
	return err
}

func setHook(hook *object.Value, function object.Value, name string) error {
	if !function.IsAbsent() && !function.IsCallable() {
		return object.TypeError.Errorf("set_%s(func): argument not callable", name)
	}
	*hook = function
	return nil
}

// setCompleter names a function(text, state), which returns the match numbered state, or None.
//
//py:function readline.set_completer(function=None, /)
func setCompleter(t *object.Thread, function object.Value) error {
	return setHook(&state.Of(t).completer, function, "completer")
}

// getCompleter returns the function that set_completer named, or None.
//
//py:function readline.get_completer()
func getCompleter(t *object.Thread) object.Value { return state.Of(t).completer.OrNone() }

// setStartupHook names a function to call before each line is read.
//
//py:function readline.set_startup_hook(function=None, /)
func setStartupHook(t *object.Thread, function object.Value) error {
	return setHook(&state.Of(t).startupHook, function, "startup_hook")
}

// setPreInputHook names a function to call after the start-up hook.
//
//py:function readline.set_pre_input_hook(function=None, /)
func setPreInputHook(t *object.Thread, function object.Value) error {
	return setHook(&state.Of(t).preInputHook, function, "pre_input_hook")
}

// setDelimiters chooses the characters that separate the words to complete.
//
//py:function readline.set_completer_delims(string, /)
func setDelimiters(t *object.Thread, delimiters string) {
	defer t.Unlock()
	lock(t).Delimiters = delimiters
}

// getDelimiters returns the characters that separate the words to complete.
//
//py:function readline.get_completer_delims()
func getDelimiters(t *object.Thread) string {
	defer t.Unlock()
	return lock(t).Delimiters
}

// wordStart returns where the word being completed starts.
//
//py:function readline.get_begidx()
func wordStart(t *object.Thread) int { return state.Of(t).wordStart }

// wordEnd returns where the word being completed ends.
//
//py:function readline.get_endidx()
func wordEnd(t *object.Thread) int { return state.Of(t).wordEnd }

// lineBuffer returns the line being edited.
//
//py:function readline.get_line_buffer()
func lineBuffer(t *object.Thread) string {
	defer t.Unlock()
	return string(lock(t).Line)
}

// insertText adds text at the cursor.
//
//py:function readline.insert_text(string, /)
func insertText(t *object.Thread, inserted string) {
	defer t.Unlock()
	lock(t).Insert(inserted)
}

// redisplay draws the line being edited again.
//
//py:function readline.redisplay()
func redisplay(t *object.Thread) error {
	e := lock(t)
	defer t.Unlock()
	if e.reader != t { // the terminal blocks and polls as the thread that reads
		return nil
	}
	return e.Redraw()
}

package readline

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// addHistory appends a line to the history.
//
//py:function readline.add_history(string, /)
func addHistory(t *object.Thread, line string) {
	e := lock(t)
	defer t.Unlock()
	e.History = append(e.History, line)
}

// clearHistory forgets every line.
//
//py:function readline.clear_history()
func clearHistory(t *object.Thread) {
	defer t.Unlock()
	lock(t).History = nil
}

// setAutoHistory chooses whether each line that is read joins the history.
//
//py:function readline.set_auto_history(enabled, /)
func setAutoHistory(t *object.Thread, enabled bool) { state.Of(t).manualHistory = !enabled }

// historyLength returns the number of lines in the history.
//
//py:function readline.get_current_history_length()
func historyLength(t *object.Thread) int { return len(state.Of(t).History) }

// setHistoryLimit bounds the number of lines in a history file. A negative length means no bound.
//
//py:function readline.set_history_length(length, /)
func setHistoryLimit(t *object.Thread, length int32) { state.Of(t).historyLimit = int(length) }

// historyLimit returns the bound on the number of lines in a history file.
//
//py:function readline.get_history_length()
func historyLimit(t *object.Thread) int { return state.Of(t).historyLimit }

// historyItem returns a line of the history, counting from one, or None.
//
//py:function readline.get_history_item(index, /)
func historyItem(t *object.Thread, index int) object.Value {
	defer t.Unlock()
	if history := lock(t).History; index >= 1 && index <= len(history) {
		return object.StrValue(history[index-1])
	}
	return object.None
}

func replaceHistory(t *object.Thread, position int, lines ...string) error {
	e := lock(t)
	defer t.Unlock()
	if position < 0 {
		return object.ValueError.Errorf("History index cannot be negative")
	}
	if position >= len(e.History) {
		return object.ValueError.Errorf("No history item at position %d", position)
	}
	e.History = slices.Replace(e.History, position, position+1, lines...)
	return nil
}

// removeItem removes a line of the history, counting from zero.
//
//py:function readline.remove_history_item(pos, /)
func removeItem(t *object.Thread, position int) error { return replaceHistory(t, position) }

// replaceItem changes a line of the history, counting from zero.
//
//py:function readline.replace_history_item(pos, line, /)
func replaceItem(t *object.Thread, position int, line string) error {
	return replaceHistory(t, position, line)
}

// locate gives the path that an argument names, or by default a file in the home folder.
func locate(t *object.Thread, filename object.Value, usual string) (string, error) {
	if filename.IsAbsent() {
		return path.Join(t.Interp.Host.Getenv("HOME"), usual), nil
	}
	return oscall.Encode(t, filename)
}

func readLines(t *object.Thread, filename object.Value, usual string) (lines []string, err error) {
	name, err := locate(t, filename, usual)
	if err != nil {
		return nil, err
	}
	data, err := t.Interp.Host.ReadFile(name)
	for line := range strings.Lines(strings.ToValidUTF8(string(data), "\uFFFD")) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	return lines, oscall.Error(t, err)
}

func writeLines(t *object.Thread, filename object.Value, lines []string) error {
	const private = 0o600
	name, err := locate(t, filename, ".history")
	if err != nil {
		return err
	}
	if limit := historyLimit(t); limit >= 0 {
		lines = lines[max(len(lines)-limit, 0):]
	}
	var data []byte
	for _, line := range lines {
		data = append(append(data, line...), '\n')
	}
	// Writing in place keeps a link, or a device such as /dev/null, what it is.
	return oscall.Do(t, host.Files, func() error { return errors.Unwrap(os.WriteFile(name, data, private)) })
}

// readHistory appends the lines of a file, by default ~/.history, to the history.
//
//py:function readline.read_history_file(filename=None, /)
func readHistory(t *object.Thread, filename object.Value) error {
	lines, err := readLines(t, filename, ".history")
	for _, line := range lines {
		addHistory(t, line)
	}
	return err
}

func lastLines(t *object.Thread, count int) []string {
	defer t.Unlock()
	history := lock(t).History
	return slices.Clone(history[max(len(history)-count, 0):])
}

// writeHistory replaces the content of a file, by default ~/.history, with the history.
//
//py:function readline.write_history_file(filename=None, /)
func writeHistory(t *object.Thread, filename object.Value) error {
	return writeLines(t, filename, lastLines(t, historyLength(t)))
}

// appendHistory adds the last lines of the history to a file that exists.
//
//py:function readline.append_history_file(nelements, filename=None, /)
func appendHistory(t *object.Thread, count int32, filename object.Value) error {
	if count < 0 {
		return object.ValueError.Errorf("nelements must be positive")
	}
	lines, err := readLines(t, filename, ".history")
	if err != nil {
		return err
	}
	return writeLines(t, filename, append(lines, lastLines(t, int(count))...))
}

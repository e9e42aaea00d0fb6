package lineedit

import (
	"io"
	"strings"
	"testing"
)

type script struct {
	*strings.Reader
	strings.Builder
}

func (*script) Columns() int { return 10 }

func edit(keys string) (line, screen string, err error) {
	e := Editor{History: []string{"first one", "second"}, Delimiters: " "}
	e.Complete = func(start, end int) (found []string, err error) {
		if start == end { // as rlcompleter indents
			e.Insert("\t")
			return []string{""}, nil
		}
		for _, word := range []string{"print", "prime", "한글"} {
			if strings.HasPrefix(word, string(e.Line[start:end])) {
				found = append(found, word)
			}
		}
		return found, nil
	}
	terminal := &script{Reader: strings.NewReader(keys)}
	line, err = e.Edit(terminal, "\x1b[1m>\x1b[m ")
	return line, terminal.String(), err
}

func TestKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"ac\x1b[Db":               "abc",
		"\tx":                     "\tx",
		"b\x01a\x05c":             "abc",
		"한x\x7f글":                 "한글",
		"abc\x1b[H\x1b[3~\x04":    "c",
		"one two\x17\x01\x19":     "twoone ",
		"a.b c\x1bb\x1bb\x1bd":    "a. c",
		"ab\x02\x0bc\x15d":        "d",
		"\x10\x10\x10":            "first one",
		"new\x1b[A\x1b[B":         "new",
		"\x12st\x05!":             "first one!",
		"\x12s\x12":               "first one",
		"x p\tn\t 한\t":            "x print 한글",
		"\x1b[200~pasted\x1b[99z": "pasted",
	} {
		if got, _, err := edit(keys + "\r"); got != want || err != nil {
			t.Errorf("%q gave %q, %v; want %q", keys, got, err, want)
		}
	}
	if _, _, err := edit("\x04"); err != io.EOF {
		t.Errorf("Ctrl-D gave %v", err)
	}
}

func TestScreen(t *testing.T) {
	for keys, want := range map[string]string{
		"a한글한글\x01": "\x1b[1A\r\x1b[J\x1b[1m>\x1b[m a한글한\r\n글\x1b[1A\r\x1b[2C",
		"pri\t\t":   "pri\r\nprime\r\nprint\r\n\r\x1b[J\x1b[1m>\x1b[m pri",
	} {
		if _, screen, _ := edit(keys); !strings.HasSuffix(screen, want) {
			t.Errorf("%q drew %q, which should end with %q", keys, screen, want)
		}
	}
}

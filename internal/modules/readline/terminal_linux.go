package readline

import (
	"bufio"
	"cmp"
	"io"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/lineedit"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// canEdit says whether this system's terminals can be put in raw mode.
const canEdit = true

const standardInput, standardOutput = 0, 1

type terminal struct {
	t *object.Thread
	io.RuneReader
}

// inRawMode runs edit while keys arrive one by one and are not echoed. Ctrl-C still sends its signal.
func inRawMode(t *object.Thread, edit func(lineedit.Terminal) error) error {
	usual, err := unix.IoctlGetTermios(standardInput, unix.TCGETS)
	if err != nil {
		return oscall.Error(t, err)
	}
	raw := *usual
	raw.Lflag &^= unix.ICANON | unix.ECHO | unix.IEXTEN
	raw.Cc[unix.VMIN], raw.Cc[unix.VTIME] = 1, 0
	if err := oscall.Do(t, host.Files, func() error { return unix.IoctlSetTermios(standardInput, unix.TCSETS, &raw) }); err != nil {
		return err
	}
	term := &terminal{t: t}
	term.RuneReader = bufio.NewReader(term)
	return cmp.Or(edit(term), oscall.Error(t, unix.IoctlSetTermios(standardInput, unix.TCSETS, usual)))
}

// Read takes one byte at a time, so that what is typed after Enter stays for the next reader.
func (term *terminal) Read(p []byte) (int, error) {
	t := term.t
	n, err := oscall.Get(t, host.Files, func() (int, error) { return t.Interp.Host.Read(&t.Waker, standardInput, p[:1]) })
	if n <= 0 {
		return 0, cmp.Or(err, io.EOF)
	}
	return n, err
}

func (term *terminal) WriteString(s string) (written int, err error) {
	for t := term.t; written < len(s) && err == nil; {
		var n int
		n, err = oscall.Write(t, &t.Waker, standardOutput, []byte(s[written:]))
		written += n
	}
	return written, oscall.Error(term.t, err)
}

func (*terminal) Columns() int {
	const usual = 80
	if size, err := unix.IoctlGetWinsize(standardOutput, unix.TIOCGWINSZ); err == nil && size.Col > 0 {
		return int(size.Col)
	}
	return usual
}

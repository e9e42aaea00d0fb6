package termios

import (
	"math"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// A terminal could not be controlled.
var termiosError = object.DefineException("termios.error", object.ExceptionType)

// controlCharacters is how many the C library lists; the kernel has fewer.
const controlCharacters = 32

// The settings of terminals.
//
//py:module termios
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	m.AddTypes(t, termiosError)
	return nil
}

func control(t *object.Thread, call func() error) error {
	if err := oscall.Require(t, host.Files); err != nil {
		return err
	}
	err := oscall.Try(t, call)
	if errno, ok := err.(syscall.Errno); ok {
		return oscall.ErrorOfClass(t, termiosError, errno)
	}
	return err
}

func read(t *object.Thread, fd oscall.File) (mode *unix.Termios, err error) {
	err = control(t, func() (err error) {
		mode, err = unix.IoctlGetTermios(int(fd), unix.TCGETS)
		return err
	})
	return mode, err
}

// getAttributes returns a terminal's settings: [iflag, oflag, cflag, lflag, ispeed, ospeed, cc].
//
//py:function termios.tcgetattr(fd, /)
func getAttributes(t *object.Thread, fd oscall.File) (*object.List, error) {
	mode, err := read(t, fd)
	if err != nil {
		return nil, err
	}
	var codes [controlCharacters]byte
	copy(codes[:], mode.Cc[:])
	characters := make([]object.Value, len(codes))
	for i, code := range codes {
		characters[i] = object.NewBytes([]byte{code}).Value()
		if mode.Lflag&unix.ICANON == 0 && (i == unix.VMIN || i == unix.VTIME) {
			characters[i] = object.Int(int(code))
		}
	}
	speed := mode.Cflag & unix.CBAUD
	settings := object.NewList(oscall.Ints(mode.Iflag, mode.Oflag, mode.Cflag, mode.Lflag, speed, speed).Items()...)
	return settings, settings.Append(t, object.NewList(characters...).Value())
}

func listOf(v object.Value, length int) ([]object.Value, bool) {
	list, ok := v.AsList()
	if !ok {
		return nil, false
	}
	items := list.ToTuple().Items()
	return items, len(items) == length
}

// setAttributes changes a terminal's settings: at once, after its output is sent, or also dropping its input.
//
//py:function termios.tcsetattr(fd, when, attributes, /)
func setAttributes(t *object.Thread, fd oscall.File, when int32, attributes object.Value) error {
	settings, ok := listOf(attributes, 7)
	if !ok {
		return object.TypeError.Errorf("tcsetattr, arg 3: must be 7 element list")
	}
	characters, ok := listOf(settings[6], controlCharacters)
	if !ok {
		return object.TypeError.Errorf("tcsetattr: attributes[6] must be %d element list", controlCharacters)
	}
	mode, err := read(t, fd)
	if err != nil {
		return err
	}
	var inputSpeed, outputSpeed uint32
	for i, field := range [...]*uint32{&mode.Iflag, &mode.Oflag, &mode.Cflag, &mode.Lflag, &inputSpeed, &outputSpeed} {
		n, err := t.ToInt(settings[i])
		if *field = uint32(n); err != nil {
			return err
		}
	}
	var codes [controlCharacters]byte
	for i, character := range characters {
		if data, ok := character.AsBytes(); ok && data.Len() == 1 {
			codes[i] = data.Text()[0]
		} else if !character.IsInt() {
			return object.TypeError.Errorf("tcsetattr: elements of attributes must be characters or integers")
		} else if n, err := t.ToInt(character); err != nil {
			return err
		} else {
			codes[i] = byte(n)
		}
	}
	copy(mode.Cc[:], codes[:])
	mode.Cflag = mode.Cflag&^unix.CBAUD | outputSpeed
	return control(t, func() error {
		requests := [...]uint{unix.TCSETS, unix.TCSETSW, unix.TCSETSF}
		if when < 0 || int(when) >= len(requests) || (inputSpeed|outputSpeed)&^unix.CBAUD != 0 {
			return unix.EINVAL
		}
		return unix.IoctlSetTermios(int(fd), requests[when], mode)
	})
}

func request(t *object.Thread, fd oscall.File, code uint, argument int32) error {
	return control(t, func() error { return unix.IoctlSetInt(int(fd), code, int(argument)) })
}

// drain waits until a terminal's output has been sent.
//
//py:function termios.tcdrain(fd, /)
func drain(t *object.Thread, fd oscall.File) error { return request(t, fd, unix.TCSBRK, 1) }

// flush drops a terminal's queued input, output or both.
//
//py:function termios.tcflush(fd, queue, /)
func flush(t *object.Thread, fd oscall.File, queue int32) error {
	return request(t, fd, unix.TCFLSH, queue)
}

// flow suspends or resumes a terminal's input or output.
//
//py:function termios.tcflow(fd, action, /)
func flow(t *object.Thread, fd oscall.File, action int32) error {
	return request(t, fd, unix.TCXONC, action)
}

// sendBreak sends a break, of the usual length if duration is zero and otherwise of that many milliseconds.
//
//py:function termios.tcsendbreak(fd, duration, /)
func sendBreak(t *object.Thread, fd oscall.File, milliseconds int32) error {
	return request(t, fd, unix.TCSBRKP, int32((max(int(milliseconds), 0)+99)/100))
}

func readSize(t *object.Thread, fd oscall.File) (size *unix.Winsize, err error) {
	err = control(t, func() (err error) {
		size, err = unix.IoctlGetWinsize(int(fd), unix.TIOCGWINSZ)
		return err
	})
	return size, err
}

// getSize returns a terminal's rows and columns.
//
//py:function termios.tcgetwinsize(fd, /)
func getSize(t *object.Thread, fd oscall.File) (*object.Tuple, error) {
	size, err := readSize(t, fd)
	if err != nil {
		return nil, err
	}
	return oscall.Ints(size.Row, size.Col), nil
}

// setSize sets a terminal's rows and columns.
//
//py:function termios.tcsetwinsize(fd, winsize, /)
func setSize(t *object.Thread, fd oscall.File, given object.Value) error {
	pair, err := t.ToTuple(given)
	if err != nil || pair.Len() != 2 {
		return object.TypeError.Errorf("tcsetwinsize, arg 2: must be a two-item sequence")
	}
	size, err := readSize(t, fd)
	if err != nil {
		return err
	}
	for i, field := range [...]*uint16{&size.Row, &size.Col} {
		n, err := t.ToInt(pair.At(i))
		if *field = uint16(n); err != nil {
			return err
		} else if n < 0 || n > math.MaxUint16 {
			return object.OverflowError.Errorf("winsize value(s) out of range.")
		}
	}
	return control(t, func() error { return unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, size) })
}

package io

import (
	"strings"

	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// Open opens a file, given as a path or a descriptor, and returns a stream for it.
//
// The mode has one of 'r' (read), 'w' (empty it and write), 'x' (create it and write)
// and 'a' (append); '+' for both reading and writing; and 'b' for bytes or 't' for text.
// Buffering is 0 for none, 1 for lines, or the size of the buffer. The encoding, errors
// and newline are as for TextIOWrapper. An opener is called in place of os.open.
//
//py:function _io.open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, closefd=True, opener=None)
func Open(t *object.Thread, file object.Value, mode string, buffering int32, encoding, errors, newline *object.Str,
	closeFD bool, opener object.Value,
) (stream object.Value, err error) {
	if !file.HasIndex() && !file.IsFloat() {
		if file, err = oscall.FSPath(t, file); err != nil {
			return object.Null, err
		}
	}
	binary := strings.Contains(mode, "b")
	if err := checkMode(mode, encoding, errors, newline); err != nil {
		return object.Null, err
	}
	if binary && buffering == 1 {
		err := t.Warnf(object.RuntimeWarning,
			"line buffering (buffering=1) isn't supported in binary mode, the default buffer size will be used")
		if err != nil {
			return object.Null, err
		}
	}
	raw := newFileIO(FileIOType, nil, nil)
	rawMode := strings.Map(func(c rune) rune {
		if c == 'b' || c == 't' {
			return -1
		}
		return c
	}, mode)
	if err := raw.init(t, file, rawMode, closeFD, opener); err != nil {
		return object.Null, err
	}
	if stream, err = addBuffer(t, raw, int(buffering), binary); err == nil && !binary {
		wrapper := object.New[TextIOWrapper](TextIOWrapperType)
		lineBuffering := buffering == 1 || buffering < 0 && raw.openedTerminal(t)
		if err = wrapper.init(t, stream, encoding, errors, newline, lineBuffering, false); err == nil {
			stream = wrapper.Value()
			err = t.SetOwnAttr(stream, nameMode, object.StrValue(mode))
		}
	}
	if err != nil {
		return object.Null, both(t, err, raw.closeFile(t))
	}
	t.Watch(stream) // it closes the layers below, and has them watched if it is detached
	return stream, nil
}

func checkMode(mode string, encoding, errors, newline *object.Str) error {
	kinds := 0
	for _, c := range mode {
		if c == 0 {
			return object.ValueError.Errorf("embedded null character")
		} else if !strings.ContainsRune("rwxa+bt", c) || strings.Count(mode, string(c)) > 1 {
			return object.ValueError.Errorf("invalid mode: '%s'", mode)
		} else if strings.ContainsRune("rwxa", c) {
			kinds++
		}
	}
	binary := strings.Contains(mode, "b")
	switch {
	case binary && strings.Contains(mode, "t"):
		return object.ValueError.Errorf("can't have text and binary mode at once")
	case kinds > 1:
		return object.ValueError.Errorf("must have exactly one of create/read/write/append mode")
	case binary && encoding != nil:
		return object.ValueError.Errorf("binary mode doesn't take an encoding argument")
	case binary && errors != nil:
		return object.ValueError.Errorf("binary mode doesn't take an errors argument")
	case binary && newline != nil:
		return object.ValueError.Errorf("binary mode doesn't take a newline argument")
	}
	return nil
}

func addBuffer(t *object.Thread, raw *FileIO, size int, binary bool) (object.Value, error) {
	const largestDefault = 8 << 20
	switch {
	case size == 0 && binary:
		return raw.Value(), nil
	case size == 0:
		return object.Null, object.ValueError.Errorf("can't have unbuffered text I/O")
	case size <= 1:
		size = max(min(raw.blockSize(), largestDefault), defaultBufferSize)
	}
	if raw.access.reads && raw.access.writes {
		if _, err := checkSeekable(t, raw.Value()); err != nil {
			return object.Null, err
		}
	}
	return newBuffered(raw, size).Value(), nil
}

func newBuffered(raw *FileIO, size int) *Buffered {
	cls, a := BufferedRandomType, raw.access
	if !a.writes {
		cls = BufferedReaderType
	} else if !a.reads {
		cls = BufferedWriterType
	}
	b := blankBuffered(cls, nil, nil)
	b.attach(raw.Value(), size, a.reads, a.writes)
	return b
}

// openCode opens a file for reading bytes that are going to be run.
//
//py:function _io.open_code(path)
func openCode(t *object.Thread, path *object.Str) (object.Value, error) {
	return Open(t, path.Value(), "rb", -1, nil, nil, nil, true, object.None)
}

// textEncoding returns the encoding, or if that is None, the name of the default one.
//
//py:function _io.text_encoding(encoding, stacklevel=2, /)
func textEncoding(t *object.Thread, encoding object.Value, stackLevel int32) (object.Value, error) {
	if !encoding.IsNone() {
		return encoding, nil
	}
	name, err := defaultEncoding(t, int(stackLevel))
	return name.Value(), err
}

func defaultEncoding(t *object.Thread, stackLevel int) (name *object.Str, err error) {
	if t.Interp.Config.WarnDefaultEncoding {
		err = t.Interp.Services.Warn(t, object.EncodingWarning, "'encoding' argument not specified", stackLevel, object.Null)
	}
	if t.Interp.Config.UTF8Mode {
		return object.Intern("utf-8"), err
	}
	return object.Intern("locale"), err
}

// StandardStream returns sys.stdin, sys.stdout or sys.stderr for descriptor 0, 1 or 2.
// It is None if the descriptor is not open or not granted.
func StandardStream(t *object.Thread, fd int) (object.Value, error) {
	const stdin, stderr = 0, 2
	config := t.Interp.Config
	info, err := t.Interp.Host.DescribeFile(fd)
	if err != nil {
		return object.None, nil
	}
	raw := newFileIO(FileIOType, nil, nil)
	raw.fd, raw.closeFD, raw.info, raw.access = fd, false, info, access{reads: fd == stdin, writes: fd != stdin}
	raw.name = object.StrValue([...]string{"<stdin>", "<stdout>", "<stderr>"}[fd])
	buffer := raw.Value()
	if !config.Unbuffered || fd == stdin {
		b := newBuffered(raw, defaultBufferSize)
		b.watched = false // sys keeps it alive and flushes it
		buffer = b.Value()
	}
	errors := config.StdioErrors
	if fd == stderr {
		errors = "backslashreplace"
	}
	wrapper := object.New[TextIOWrapper](TextIOWrapperType)
	lineBuffering := !config.Unbuffered && (fd == stderr || raw.openedTerminal(t))
	err = wrapper.init(t, buffer, object.NewStr(config.StdioEncoding), object.NewStr(errors), object.NewStr("\n"),
		lineBuffering, config.Unbuffered)
	if err != nil {
		return object.Null, err
	}
	return wrapper.Value(), t.SetOwnAttr(wrapper.Value(), nameMode, object.StrValue(raw.mode()[:1]))
}

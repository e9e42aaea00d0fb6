package builtins

import (
	"bytes"
	"strings"

	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/modules/io"
	"github.com/krait/krait/internal/modules/readline"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

var (
	nameStdin    = object.Intern("stdin")
	nameStdout   = object.Intern("stdout")
	nameStderr   = object.Intern("stderr")
	nameWrite    = object.Intern("write")
	nameFlush    = object.Intern("flush")
	nameReadline = object.Intern("readline")
)

func sysAttr(t *object.Thread, name *object.Str) (object.Value, error) {
	if v := t.Interp.Sys.GetStr(name); !v.IsNull() {
		return v, nil
	}
	return object.Null, object.RuntimeError.Errorf("lost sys.%s", name)
}

// write writes str(v) to a file.
func write(t *object.Thread, file, v object.Value) error {
	s, err := t.Str(v)
	if err != nil {
		return err
	}
	if writer := io.FastWriter(file); writer != nil {
		return writer.WriteString(t, s.Text())
	}
	_, err = t.CallMethod(file, nameWrite, s.Value())
	return err
}

// punctuation returns print's argument, or its default in place of None.
func punctuation(name string, v object.Value, fallback rune) (object.Value, error) {
	switch {
	case v.IsNone():
		return object.Char(fallback).Value(), nil
	case v.Kind() != object.KindStr:
		return object.Null, object.TypeError.Errorf("%s must be None or a string, not %s", name, v.TypeName())
	}
	return v, nil
}

// printValues writes str() of each argument to file, or to sys.stdout, with sep between them and end after them.
//
//py:function builtins.print(*args, sep=' ', end='\n', file=None, flush=False)
func printValues(t *object.Thread, values []object.Value, sep, end, file object.Value, flush bool) (err error) {
	if file.IsNone() {
		if file, err = sysAttr(t, nameStdout); err != nil || file.IsNone() {
			return err
		}
	}
	if sep, err = punctuation("sep", sep, ' '); err != nil {
		return err
	}
	if end, err = punctuation("end", end, '\n'); err != nil {
		return err
	}
	if err = writeValues(t, file, values, sep, end); err == nil && flush {
		_, err = t.CallMethod(file, nameFlush)
	}
	return err
}

func writeValues(t *object.Thread, file object.Value, values []object.Value, sep, end object.Value) (err error) {
	if writer := io.FastWriter(file); writer != nil {
		line, isPlain := appendPlainLine(object.ScratchBytes.Take(t), values, sep, end)
		if isPlain {
			err = writer.WriteString(t, text.View(line))
		}
		if object.ScratchBytes.PutBack(t, line[:0]); isPlain {
			return err
		}
	}
	for i, v := range values {
		if i > 0 {
			if err := write(t, file, sep); err != nil {
				return err
			}
		}
		if err := write(t, file, v); err != nil {
			return err
		}
	}
	return write(t, file, end)
}

// appendPlainLine builds a short line of numbers and ASCII strings, which can neither run code nor fail to encode.
// One write of it is then the same as several, but faster, and whole among threads. It has no '\r', since
// a stream would take that and a '\n' from the next piece for one line ending.
func appendPlainLine(line []byte, values []object.Value, sep, end object.Value) (_ []byte, ok bool) {
	const longestLine = 4 << 10
	add := func(v object.Value) bool {
		switch s := object.Cast[object.Str](v); {
		case v.Is(object.StrType) && s.IsASCII() && len(line)+s.Len() < longestLine:
			line = append(line, s.Text()...)
		case v.IsSmallInt():
			line = text.AppendDecimal(line, v.SmallInt())
		case v.IsExactFloat():
			line = floatfmt.AppendRepr(line, v.Float())
		default:
			return false
		}
		return true
	}
	for i, v := range values {
		if i > 0 && !add(sep) || !add(v) {
			return line, false
		}
	}
	ok = add(end) && bytes.IndexByte(line, '\r') < 0
	return line, ok
}

// input writes the prompt to sys.stdout, and returns a line of sys.stdin without its newline.
// It raises EOFError if there is none.
//
//py:function builtins.input(prompt=?, /) as (prompt='', /)
func input(t *object.Thread, prompt object.Value) (object.Value, error) {
	var streams [3]object.Value
	for i, name := range [...]*object.Str{nameStdin, nameStdout, nameStderr} {
		var err error
		if streams[i], err = sysAttr(t, name); err != nil {
			return object.Null, err
		} else if streams[i].IsNone() {
			return object.Null, object.RuntimeError.Errorf("lost sys.%s", name)
		}
	}
	stdin, stdout, stderr := streams[0], streams[1], streams[2]
	if err := t.Audit("builtins.input", prompt.OrNone()); err != nil {
		return object.Null, err
	}
	_, _ = t.CallMethod(stderr, nameFlush) // a stream that cannot flush must not stop the reading
	if readline.Edits(t, stdin, stdout) {
		return editedInput(t, stdout, prompt)
	}
	if !prompt.IsNull() {
		if err := write(t, stdout, prompt); err != nil {
			return object.Null, err
		}
	}
	_, _ = t.CallMethod(stdout, nameFlush)
	line, err := t.CallMethod(stdin, nameReadline)
	if err != nil {
		return object.Null, err
	}
	return withoutNewline(line)
}

func editedInput(t *object.Thread, stdout, prompt object.Value) (_ object.Value, err error) {
	shown := object.EmptyStr
	if !prompt.IsNull() {
		if shown, err = t.Str(prompt); err != nil {
			return object.Null, err
		}
	}
	_, _ = t.CallMethod(stdout, nameFlush)
	line, err := readline.ReadLine(t, shown.Text())
	if err != nil {
		return object.Null, err
	}
	return withoutNewline(object.StrValue(line))
}

func withoutNewline(line object.Value) (object.Value, error) {
	if s, ok := line.AsStr(); ok && s.Len() > 0 {
		return object.StrValue(strings.TrimSuffix(s.Text(), "\n")), nil
	}
	if b, ok := line.AsBytes(); ok && b.Len() > 0 {
		return object.BytesFromString(strings.TrimSuffix(b.Text(), "\n")).Value(), nil
	}
	if kind := line.Kind(); kind != object.KindStr && kind != object.KindBytes {
		return object.Null, object.TypeError.Errorf("object.readline() returned non-string")
	}
	return object.Null, object.EOFError.Errorf("EOF when reading a line")
}

// breakpoint passes its arguments to sys.breakpointhook, which by default starts the debugger.
//
//py:function builtins.breakpoint(*args, **kws)
func breakpoint(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	hook, err := sysAttr(t, object.Intern("breakpointhook"))
	if err == nil {
		err = t.Audit("builtins.breakpoint", hook)
	}
	if err != nil {
		return object.Null, err
	}
	return t.CallKw(hook, args, kw)
}

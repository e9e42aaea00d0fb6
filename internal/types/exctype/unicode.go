package exctype

import (
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

//py:field UnicodeEncodeError.encoding Encoding writable
//py:field UnicodeEncodeError.object Subject writable
//py:field UnicodeEncodeError.reason Reason writable
//py:field UnicodeDecodeError.encoding Encoding writable
//py:field UnicodeDecodeError.object Subject writable
//py:field UnicodeDecodeError.reason Reason writable
//py:field UnicodeTranslateError.encoding Encoding writable
//py:field UnicodeTranslateError.object Subject writable
//py:field UnicodeTranslateError.reason Reason writable

//py:getter UnicodeEncodeError.start member
//py:getter UnicodeDecodeError.start member
//py:getter UnicodeTranslateError.start member
func startOf(e *object.UnicodeException) int { return e.Start }

//py:getter UnicodeEncodeError.end member
//py:getter UnicodeDecodeError.end member
//py:getter UnicodeTranslateError.end member
func endOf(e *object.UnicodeException) int { return e.End }

//py:setter UnicodeEncodeError.start deletable
//py:setter UnicodeDecodeError.start deletable
//py:setter UnicodeTranslateError.start deletable
func setStart(t *object.Thread, e *object.UnicodeException, value object.Value) error {
	return setPosition(t, &e.Start, value)
}

//py:setter UnicodeEncodeError.end deletable
//py:setter UnicodeDecodeError.end deletable
//py:setter UnicodeTranslateError.end deletable
func setEnd(t *object.Thread, e *object.UnicodeException, value object.Value) error {
	return setPosition(t, &e.End, value)
}

func setPosition(t *object.Thread, field *int, value object.Value) error {
	if value.IsNull() {
		return errUndeletableNumber()
	}
	position, err := t.ToInt(value)
	if err == nil {
		*field = position
	}
	return err
}

// The arguments are ([encoding,] object, start, end, reason); only a translation has no encoding.
//
//py:slot UnicodeEncodeError.__init__(*args, **kwargs)
//py:slot UnicodeDecodeError.__init__(*args, **kwargs)
//py:slot UnicodeTranslateError.__init__(*args, **kwargs)
func initUnicodeError(t *object.Thread, e *object.UnicodeException, args []object.Value, kw *object.Tuple) error {
	if err := initException(&e.Exception, args, kw); err != nil {
		return err
	}
	layout, subject := e.Type().Layout, 1
	if layout == object.UnicodeTranslateError {
		subject = 0
	}
	if want := subject + 4; len(args) != want {
		return object.TypeError.Errorf("function takes exactly %d arguments (%d given)", want, len(args))
	}
	for _, i := range [...]int{0, subject, subject + 3} {
		if args[i].Kind() != object.KindStr && (i != subject || layout != object.UnicodeDecodeError) {
			return object.TypeError.Errorf("argument %d must be str, not %s", i+1, args[i].TypeName())
		}
	}
	for i, field := range [...]*int{&e.Start, &e.End} {
		if err := setPosition(t, field, args[subject+1+i]); err != nil {
			return err
		}
	}
	data := args[subject]
	if layout == object.UnicodeDecodeError && data.Kind() != object.KindBytes {
		buffer, err := t.GetBuffer(data, object.BufferSimple)
		if err != nil {
			return err
		}
		data = object.CopyBytes(buffer.Data).Value()
		buffer.Release(t)
	}
	if e.Subject, e.Reason = data, args[subject+3]; subject > 0 {
		e.Encoding = args[0]
	}
	return nil
}

//py:slot UnicodeEncodeError.__str__
//py:slot UnicodeDecodeError.__str__
//py:slot UnicodeTranslateError.__str__
func unicodeErrorStr(t *object.Thread, e *object.UnicodeException) (string, error) {
	if e.Subject.IsNull() {
		return "", nil
	}
	reason, err := compose(t, e.Reason)
	if err != nil {
		return "", err
	}
	failure := "can't translate"
	switch e.Type().Layout {
	case object.UnicodeEncodeError:
		failure, err = compose(t, "'", e.Encoding, "' codec can't encode")
	case object.UnicodeDecodeError:
		failure, err = compose(t, "'", e.Encoding, "' codec can't decode")
	}
	if err != nil {
		return "", err
	}
	// Converting those may have run code that changed the rest.
	culprit, err := describeCulprit(e)
	return failure + " " + culprit + ": " + reason, err
}

func describeCulprit(e *object.UnicodeException) (string, error) {
	subject, start, end := e.Subject, e.Start, e.End
	if subject.IsNull() {
		return "", object.TypeError.Errorf("UnicodeError 'object' attribute is not set")
	}
	isSingle := func(length int) bool { return start >= 0 && start < length && end == start+1 }
	if e.Type().Layout == object.UnicodeDecodeError {
		switch data, ok := subject.AsBytes(); {
		case !ok:
			return "", object.TypeError.Errorf("UnicodeError 'object' attribute must be a bytes")
		case isSingle(data.Len()):
			return fmt.Sprintf("byte 0x%02x in position %d", data.Text()[start], start), nil
		}
		return fmt.Sprintf("bytes in position %d-%d", start, end-1), nil
	}
	switch s, ok := subject.AsStr(); {
	case !ok:
		return "", object.TypeError.Errorf("UnicodeError 'object' attribute must be a string")
	case isSingle(s.Len()):
		r, _ := text.DecodeRune(s.At(start).Text())
		return fmt.Sprintf("character '%s' in position %d", escape(r), start), nil
	}
	return fmt.Sprintf("characters in position %d-%d", start, end-1), nil
}

func escape(r rune) string {
	switch {
	case r <= 0xff:
		return fmt.Sprintf(`\x%02x`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}

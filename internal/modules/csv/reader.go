package csv

import (
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// A place is where in a record the reader stands.
type place uint8

const (
	beforeRecord place = iota
	beforeField
	inField
	afterEscape
	afterEscapedNewline // in a field that goes on in the next line
	inQuotes
	afterEscapeInQuotes
	afterQuoteInQuotes
	afterRecord
)

// endOfLine is fed to the reader after the characters of each line.
const endOfLine = -2

type reader struct {
	object.Object
	object.Lock
	dialect *dialect
	lines   object.Value
	lineNum int

	place       place
	fields      []object.Value
	field       []byte
	fieldLength int // in characters
	fieldLimit  int
	quoted      bool
}

// An iterator over the records of a delimited file, as lists of fields.
var readerType = object.Define[reader]("_csv.reader", nil, object.Subclassable)

//py:iterator reader
//py:field reader.dialect dialect
//py:field reader.line_num lineNum

// newReader returns an iterator over the records in an iterable of lines.
//
//py:function _csv.reader(iterable, dialect=?, /, **fmtparams)
func newReader(t *object.Thread, lines, base object.Value, options *object.Dict) (r *reader, err error) {
	r = object.New[reader](readerType)
	if r.lines, err = t.Iter(lines); err == nil {
		r.dialect, err = makeDialect(t, base, options)
	}
	return r, err
}

//py:slot reader.__next__
func (r *reader) next(t *object.Thread) (object.Value, error) {
	r.reset()
	r.fieldLimit = int(settingsOf(t).fieldLimit.Load())
	for {
		lineNum := r.lineNum
		line, err := t.Next(r.lines)
		switch {
		case err == nil && !line.IsNull() && r.lineNum != lineNum && r.place == beforeRecord:
			return object.Null, errorType.Errorf("iterator has already advanced the reader")
		case err != nil || line.IsNull() && r.fieldLength == 0 && r.place != inQuotes:
			return object.Null, err
		case line.IsNull() && r.dialect.strict:
			return object.Null, errorType.Errorf("unexpected end of data")
		case line.IsNull():
			err = r.endField(t, beforeRecord)
		default:
			err = r.readLine(t, line)
		}
		if err != nil {
			return object.Null, err
		}
		if r.place == beforeRecord {
			record := object.NewList(r.fields...)
			r.reset()
			return record.Value(), nil
		}
	}
}

func (r *reader) reset() {
	clear(r.fields)
	r.place, r.fields, r.field, r.fieldLength, r.quoted = beforeRecord, r.fields[:0], r.field[:0], 0, false
}

func (r *reader) readLine(t *object.Thread, line object.Value) error {
	s, ok := line.AsStr()
	if !ok {
		return errorType.Errorf("iterator should return strings, not %s (the file should be opened in text mode)", line.TypeName())
	}
	if err := t.Reserve(len(s.Text())); err != nil {
		return err
	}
	r.lineNum++
	for rest := s.Text(); rest != ""; {
		switch r.place {
		case beforeRecord, beforeField:
			rest = r.takePlainFields(t, s, rest)
		case inField, inQuotes:
			rest = r.takeOrdinary(rest)
		}
		if rest == "" {
			break
		}
		c, size := text.DecodeRune(rest)
		if err := r.feed(t, c); err != nil {
			return err
		}
		rest = rest[size:]
	}
	return r.feed(t, endOfLine)
}

// takePlainFields takes fields for as long as they are only ordinary characters, with or without quotes, and
// returns the rest. It leaves the end of the last one, and any error, to feed.
func (r *reader) takePlainFields(t *object.Thread, line *object.Str, s string) string {
	const bytesPerField = 48
	d := r.dialect
	for s != "" && s[0] != ' ' {
		quotes := 0
		if d.isQuote(s[0]) {
			quotes = 1
		}
		field := s[quotes:][:d.ordinaryPrefix(s[quotes:])]
		end := len(field) + 2*quotes
		switch {
		case field == "" || len(field) > r.fieldLimit || t.Reserve(bytesPerField) != nil:
			return s
		case end < len(s) && d.isPlainDelimiter(s[end]) && (quotes == 0 || s[end-1] == s[0]):
			r.fields, r.place, s = append(r.fields, t.Substring(line, field).Value()), beforeField, s[end+1:]
		default:
			r.field, r.fieldLength, r.place = append(r.field, field...), text.RuneCount(field), inField
			if r.quoted = quotes > 0; r.quoted {
				r.place = inQuotes
			}
			return s[quotes+len(field):]
		}
	}
	return s
}

// takeOrdinary adds to the field a run of characters that mean nothing special, and returns the rest.
func (r *reader) takeOrdinary(s string) string {
	end := r.dialect.ordinaryPrefix(s[:max(0, min(len(s), r.fieldLimit-r.fieldLength))])
	for end < len(s) && !utf8.RuneStart(s[end]) {
		end--
	}
	r.field, r.fieldLength = append(r.field, s[:end]...), r.fieldLength+text.RuneCount(s[:end])
	return s[end:]
}

func (r *reader) feed(t *object.Thread, c rune) error {
	d := r.dialect
	isQuote := c == d.quote && d.quoting != quoteNone
	switch r.place {
	case afterEscape:
		if isNewline(c) {
			return r.add(c, afterEscapedNewline)
		}
		return r.add(c, inField)
	case afterEscapeInQuotes:
		return r.add(c, inQuotes)
	case inQuotes:
		return r.feedQuoted(c)
	case afterRecord:
		if c == endOfLine {
			r.place = beforeRecord
		} else if !isNewline(c) {
			return errorType.Errorf("new-line character seen in unquoted field - do you need to open the file with newline=''?")
		}
		return nil
	case afterEscapedNewline:
		if c == endOfLine {
			return nil
		}
	case beforeRecord, beforeField:
		switch {
		case r.place == beforeRecord && (c == endOfLine || isNewline(c)):
			r.place = afterRecord // a blank line has no fields, not one empty one
			return r.feed(t, c)
		case isQuote:
			r.place, r.quoted = inQuotes, true
			return nil
		case c == ' ' && d.skipInitialSpace:
			r.place = beforeField
			return nil
		}
	}
	switch {
	case c == endOfLine:
		return r.endField(t, beforeRecord)
	case isNewline(c):
		return r.endField(t, afterRecord)
	case c == d.delimiter:
		return r.endField(t, beforeField)
	case r.place == afterQuoteInQuotes && isQuote:
		return r.add(c, inQuotes)
	case r.place == afterQuoteInQuotes && d.strict:
		return errorType.Errorf("'%c' expected after '%c'", d.delimiter, d.quote)
	case r.place != afterQuoteInQuotes && c == d.escape:
		r.place = afterEscape
		return nil
	case r.place == afterEscapedNewline:
		return r.add(c, afterEscapedNewline)
	}
	return r.add(c, inField)
}

func (r *reader) feedQuoted(c rune) error {
	switch d := r.dialect; {
	case c == endOfLine:
	case c == d.escape:
		r.place = afterEscapeInQuotes
	case c != d.quote:
		return r.add(c, inQuotes)
	case d.doubleQuote:
		r.place = afterQuoteInQuotes
	default:
		r.place = inField
	}
	return nil
}

// add puts a character in the field and moves to the next place. An escaped end of line is a newline.
func (r *reader) add(c rune, next place) error {
	if r.fieldLength >= r.fieldLimit {
		return errorType.Errorf("field larger than field limit (%d)", r.fieldLimit)
	}
	if c == endOfLine {
		c = '\n'
	}
	r.field, r.place = text.AppendRune(r.field, c), next
	r.fieldLength++
	return nil
}

func (r *reader) endField(t *object.Thread, next place) (err error) {
	value, quoting := t.CutText(text.View(r.field), r.fieldLength).Value(), r.dialect.quoting
	isBare, isEmpty := !r.quoted, r.fieldLength == 0
	r.place, r.field, r.fieldLength, r.quoted = next, r.field[:0], 0, false
	switch {
	case isBare && isEmpty && (quoting == quoteNotNull || quoting == quoteStrings):
		value = object.None
	case isBare && !isEmpty && (quoting == quoteNonNumeric || quoting == quoteStrings):
		value, err = t.Call(object.FloatType.Value(), value)
	}
	if err == nil {
		r.fields, err = append(r.fields, value), t.ReserveValues(1)
	}
	return err
}

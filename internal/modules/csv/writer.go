package csv

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// A writer never changes: each row is built on Go's stack.
type writer struct {
	object.Object
	dialect *dialect
	write   object.Value
}

var (
	// Writes sequences of values as the records of a delimited file.
	writerType = object.Define[writer]("_csv.writer", nil, object.Subclassable)

	nameWrite = object.Intern("write")
)

//py:field writer.dialect dialect

// newWriter returns an object that writes records to a text file.
//
//py:function _csv.writer(fileobj, dialect=?, /, **fmtparams)
func newWriter(t *object.Thread, file, base object.Value, options *object.Dict) (w *writer, err error) {
	w = object.New[writer](writerType)
	if w.write, err = t.LookupAttr(file, nameWrite); err != nil {
		return nil, err
	}
	if !w.write.OrNone().IsCallable() {
		return nil, object.TypeError.Errorf(`argument 1 must have a "write" method`)
	}
	w.dialect, err = makeDialect(t, base, options)
	return w, err
}

// writeRows writes each row of an iterable.
//
//py:method writer.writerows(rows, /)
func (w *writer) writeRows(t *object.Thread, rows object.Value) error {
	return t.ForEach(rows, func(row object.Value) error {
		_, err := w.writeRow(t, row)
		return err
	})
}

// writeRow writes one record, and returns what the file's write method does.
//
//py:method writer.writerow(row, /)
func (w *writer) writeRow(t *object.Thread, row object.Value) (object.Value, error) {
	if !row.IsIterable() {
		return object.Null, errorType.Errorf("iterable expected, not %s", row.TypeName())
	}
	var scratch [256]byte
	d, line := w.dialect, scratch[:0]
	values, err := t.Items(row)
	for i := 0; i < len(values) && err == nil; i++ {
		if i > 0 {
			line = text.AppendRune(line, d.delimiter)
		}
		line, err = d.appendValue(t, line, values[i], len(values) == 1)
	}
	if err != nil {
		return object.Null, err
	}
	return t.Call(w.write, t.CopyStr(append(line, d.lineTerminator...)).Value())
}

func (d *dialect) alwaysQuotes(v object.Value) bool {
	switch slots := &v.Type().Slots; d.quoting {
	case quoteNonNumeric:
		return slots.Index == nil && slots.Int == nil && slots.Float == nil && v.Kind() != object.KindComplex
	case quoteStrings:
		return v.Kind() == object.KindStr
	case quoteNotNull:
		return !v.IsNone()
	}
	return d.quoting == quoteAll
}

func (d *dialect) appendValue(t *object.Thread, line []byte, v object.Value, alone bool) (_ []byte, err error) {
	s, ok := v.AsStr()
	if v.IsNone() {
		s = object.EmptyStr
	} else if !ok {
		if s, err = t.Str(v); err != nil {
			return nil, err
		}
	}
	quoted := d.alwaysQuotes(v)
	// An empty field needs quotes where a reader would otherwise not see it.
	if skipped := d.delimiter == ' ' && d.skipInitialSpace; s.Len() == 0 && (alone || skipped) {
		if d.quoting != quoteNone && (!v.IsNone() || d.quoting != quoteStrings && d.quoting != quoteNotNull) {
			quoted = true
		} else if skipped {
			return nil, errorType.Errorf("empty field must be quoted if delimiter is a space and skipinitialspace is true")
		} else {
			return nil, errorType.Errorf("single empty field record must be quoted")
		}
	}
	if err := t.Reserve(len(s.Text())); err != nil {
		return nil, err
	}
	return d.appendField(line, s.Text(), quoted)
}

func (d *dialect) appendField(line []byte, field string, quoted bool) ([]byte, error) {
	start := len(line)
	if d.lineTerminator == "\r\n" || d.lineTerminator == "\n" {
		plain := d.ordinaryPrefix(field)
		line, field = append(line, field[:plain]...), field[plain:]
	}
	for field != "" {
		c, size := text.DecodeRune(field)
		switch {
		case c != d.delimiter && c != d.escape && c != d.quote && !isNewline(c) && !d.endsLines(c):
		case d.quoting != quoteNone && c == d.quote && d.doubleQuote:
			line, quoted = text.AppendRune(line, c), true
		case d.quoting != quoteNone && c != d.quote && c != d.escape:
			quoted = true
		case d.escape == unset:
			return nil, errorType.Errorf("need to escape, but no escapechar set")
		default:
			line = text.AppendRune(line, d.escape)
		}
		line, field = text.AppendRune(line, c), field[size:]
	}
	if !quoted {
		return line, nil
	}
	end := len(line)
	line = text.AppendRune(line, d.quote)
	return slices.Insert(line, start, line[end:]...), nil
}

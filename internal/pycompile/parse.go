package pycompile

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/text"
)

// Parse parses a str or a bytes-like object. For any other value it raises a TypeError with the
// given message.
func (j *Job) Parse(source object.Value, wrongType string) (syntax.Mod, error) {
	return j.parseValue(source, "", wrongType)
}

func (j *Job) parseValue(source object.Value, indentation, wrongType string) (syntax.Mod, error) {
	if s, ok := source.AsStr(); ok {
		if !s.IsASCII() && text.IndexSurrogate(s.Text()) >= 0 {
			_, err := j.T.CallMethod(s.Exact().Value(), object.Intern("encode"))
			return nil, err
		}
		return j.ParseText(strings.TrimLeft(s.Text(), indentation))
	}
	buffer, err := j.T.GetBuffer(source, object.BufferSimple)
	if err != nil {
		return nil, object.TypeError.Errorf("%s", wrongType)
	}
	data := bytes.Clone(buffer.Data)
	buffer.Release(j.T)
	return j.parseBytes(bytes.TrimLeft(data, indentation), "")
}

func (j *Job) parseBytes(data []byte, path string) (syntax.Mod, error) {
	source, err := j.Decode(data, path)
	if err != nil {
		return nil, err
	}
	return j.ParseText(source)
}

// Decode decodes source as it declares. The path, if there is one, is for messages.
func (j *Job) Decode(data []byte, path string) (string, error) {
	source, err := syntax.Decode(data, path, j.decode)
	return source, j.SourceError(err)
}

// decode turns a codec's complaint into a fault in the source.
func (j *Job) decode(encoding string, data []byte) (string, error) {
	decoded, err := j.T.CallMethod(object.CopyBytes(data).Value(), object.Intern("decode"), object.StrValue(encoding))
	if err == nil {
		return object.Cast[object.Str](decoded).Text(), nil
	}
	if !object.Matches(err, object.LookupError) && !object.Matches(err, object.ValueError) {
		return "", err
	}
	message, err := j.T.Str(j.T.ToException(err).Value())
	if err != nil {
		return "", err
	}
	return "", &syntax.Error{Msg: message.Text(), Offset: -1}
}

// ParseText parses source that is already decoded.
func (j *Job) ParseText(source string) (syntax.Mod, error) {
	const treeBytesPerByte = 16
	if err := j.T.ReserveEach(len(source), treeBytesPerByte); err != nil {
		return nil, err
	}
	if j.T.Interp.Audited {
		if err := j.T.Audit("compile", object.BytesFromString(source).Value(), j.Filename.Value()); err != nil {
			return nil, err
		}
	}
	j.source = source
	tree, err := syntax.Parse(source, syntax.Options{
		Mode: j.Mode, FeatureVersion: j.FeatureVersion, MaxIntDigits: j.T.Interp.MaxStrDigits, Warn: j.warn,
		TypeComments:    j.Flags&TypeComments != 0,
		AllowIncomplete: j.Flags&AllowIncomplete != 0,
		DontImplyDedent: j.Flags&DontImplyDedent != 0,
		BarryAsFLUFL:    bytecode.Flags(j.Flags)&bytecode.FlagFutureBarry != 0,
	})
	return tree, j.SourceError(err)
}

// warn issues a SyntaxWarning. If the filters make it an error, it becomes a SyntaxError, which
// shows the place.
func (j *Job) warn(warning *syntax.Error) error {
	if j.Quiet {
		return nil
	}
	_, err := j.T.CallImported("_warnings", "warn_explicit",
		object.StrValue(warning.Msg), object.SyntaxWarning.Value(), j.Filename.Value(), object.Int(warning.Line))
	if object.Matches(err, object.SyntaxWarning) {
		return warning
	}
	return err
}

// TreeError is SourceError for a fault found after parsing, whose line is read from the file.
func (j *Job) TreeError(err error) error {
	j.source = ""
	if fault, ok := errors.AsType[*syntax.Error](err); ok && fault.Line > 0 {
		data, _ := j.T.Interp.Host.ReadFile(j.Filename.Text()) // without a file the message has no text
		source, _ := syntax.Decode(data, "", j.decode)
		if lines := strings.SplitAfter(strings.ReplaceAll(source, "\r\n", "\n"), "\n"); fault.Line <= len(lines) {
			fault.Text = lines[fault.Line-1]
		}
	}
	return j.SourceError(err)
}

var errorClasses = [...]*object.Type{
	syntax.SyntaxError: object.SyntaxError, syntax.IndentationError: object.IndentationError, syntax.TabError: object.TabError,
	syntax.IncompleteInput: object.IncompleteInputError, syntax.TooComplex: object.MemoryError, syntax.TooDeep: object.RecursionError,
	syntax.ConstantAsName: object.ValueError,
}

// SourceError turns a *syntax.Error into its exception, and leaves any other error as it is.
func (j *Job) SourceError(err error) error {
	fault, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return err
	}
	cls, message := errorClasses[fault.Kind], object.StrValue(fault.Msg)
	if !cls.IsSubtype(object.SyntaxError) || fault.Line == 0 && fault.Offset == 0 {
		return j.T.Raise(cls.Value(), message)
	}
	details := []object.Value{j.Filename.Value(), object.Int(fault.Line), object.Int(fault.Offset), object.None}
	if fault.Text != "" {
		details[3] = object.StrValue(strings.Clone(fault.Text))
	}
	if fault.EndLine > 0 {
		details = append(details, object.Int(fault.EndLine), object.Int(fault.EndOffset))
	}
	exception := j.T.ToException(j.T.Raise(cls.Value(), message, object.NewTuple(details...).Value()))
	if raised, ok := object.As[object.SyntaxException](exception.Value(), cls); ok && j.source != "" {
		// The traceback module searches this source for misspelt keywords.
		raised.Metadata = object.NewTuple(object.Int(0), object.Int(0), object.StrValue(j.source)).Value()
	}
	return exception
}

// Filename is an argument that names a source file.
type Filename struct{ *object.Str }

// FromPython accepts a str, bytes or a path object.
func (f *Filename) FromPython(t *object.Thread, v object.Value) (err error) {
	if v.Kind() != object.KindStr {
		if v, err = t.CallImported("os", "fsdecode", v); err != nil {
			return err
		}
	}
	if f.Str, _ = v.AsStr(); f.Str == nil || strings.Contains(f.Text(), "\x00") {
		return object.ValueError.Errorf("embedded null character")
	}
	return nil
}

// ModeNamed is the mode that compile calls name.
func ModeNamed(name string) (syntax.Mode, bool) {
	i := slices.Index([]string{syntax.Exec: "exec", syntax.Eval: "eval", syntax.Single: "single", syntax.FuncType: "func_type"}, name)
	return syntax.Mode(i), i >= 0
}

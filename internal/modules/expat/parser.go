package expat

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/xmlparse"
)

// A parser's settings pass to the parsers of its external entities.
type settings struct {
	handlers                         [xmlparse.EventCount]object.Value
	names                            *object.Dict // for interning, or nil
	bufferSize                       int
	buffersText                      bool
	orderedAttributes, specifiedOnly bool
}

type parser struct {
	object.Object
	object.Lock
	settings
	xml  *xmlparse.Parser
	t    *object.Thread // the thread that is parsing, if any
	text []byte         // character data not yet reported
}

var (
	// An XML parser, which calls its handlers as it is given input.
	parserType = object.Define[parser]("pyexpat.xmlparser", nil, 0)

	nameRead = object.Intern("read")
)

const (
	defaultBufferSize = 8192
	fileChunkSize     = 64 << 10
)

// createParser returns a new parser. If namespace_separator is given, names are
// reported as a namespace's URI, that character and the local name.
//
//py:function pyexpat.ParserCreate(encoding=None, namespace_separator=None, intern=?)
func createParser(encoding string, separator *object.Str, names object.Value) (*parser, error) {
	p := object.New[parser](parserType)
	p.xml, p.bufferSize = xmlparse.NewParser(p, encoding), defaultBufferSize
	if separator != nil {
		if len(separator.Text()) > 1 {
			return nil, object.ValueError.Errorf("namespace_separator must be at most one character, omitted, or None")
		}
		p.xml.Namespaces, p.xml.Separator = true, separator.Text()
	}
	if names.IsNull() {
		p.names = object.NewDict()
	} else if dict, ok := names.AsDict(); ok {
		p.names = dict
	} else if !names.IsNone() {
		return nil, object.TypeError.Errorf("intern must be a dictionary")
	}
	return p, nil
}

// createChild returns a parser for the external entity that ExternalEntityRefHandler was told of.
//
//py:method xmlparser.ExternalEntityParserCreate(context, encoding=?, /)
func (p *parser) createChild(context object.Value, encoding string) (*parser, error) {
	var described any
	if s, ok := context.AsStr(); ok {
		described = s.Text()
	} else if !context.IsNone() {
		return nil, object.TypeError.Errorf("ExternalEntityParserCreate() argument 1 must be str or None, not %s", context.TypeName())
	}
	child := object.New[parser](parserType)
	child.settings, child.xml = p.settings, p.xml.NewChild(child, described, encoding)
	return child, nil
}

// parse reads the next piece of the document. The last call must say that it is final.
//
//py:method xmlparser.Parse(data, isfinal=False, /)
func (p *parser) parse(t *object.Thread, data object.Value, final bool) (int, error) {
	buffer, err := Input(t, p.xml, data)
	if err != nil {
		return 0, err
	}
	defer buffer.Release(t)
	return 1, p.feed(t, buffer.Data, final)
}

func (p *parser) feed(t *object.Thread, data []byte, final bool) error {
	if p.t != nil {
		return object.RuntimeError.Errorf("cannot call Parse() from within a handler")
	}
	p.t = t
	defer func() { p.t = nil }()
	err := Parse(t, p.xml, data, final)
	if code, ok := err.(xmlparse.Code); ok {
		return p.newError(t, code, code.Error())
	} else if err != nil {
		return err
	}
	return p.flushText(t)
}

// parseFile reads a whole document from an object whose read method returns bytes.
//
//py:method xmlparser.ParseFile(file, /)
func (p *parser) parseFile(t *object.Thread, file object.Value) (int, error) {
	read, err := t.LookupAttr(file, nameRead)
	if err == nil && read.IsNull() {
		err = object.TypeError.Errorf("argument must have 'read' attribute")
	}
	for final := false; err == nil && !final; {
		var chunk object.Value
		if chunk, err = t.Call(read, object.Int(fileChunkSize)); err != nil {
			break
		}
		data, ok := chunk.ByteView(t)
		if !ok {
			return 0, object.TypeError.Errorf("read() did not return a bytes object (type=%s)", chunk.TypeName())
		}
		final = data == ""
		err = p.feed(t, []byte(data), final)
	}
	return 1, err
}

// setBase sets the URI that is passed to handlers along with system identifiers.
//
//py:method xmlparser.SetBase(base, /)
func (p *parser) setBase(base string) { p.xml.Base = base }

// base returns what SetBase was given, or None.
//
//py:method xmlparser.GetBase()
func (p *parser) base() object.Value {
	if base, ok := p.xml.Base.(string); ok {
		return object.StrValue(base)
	}
	return object.None
}

// inputContext returns the buffered input from the current event on, or None outside a handler.
//
//py:method xmlparser.GetInputContext()
func (p *parser) inputContext() *object.Bytes {
	if p.t == nil {
		return nil
	}
	return object.BytesFromString(strings.Clone(p.xml.Context()))
}

// setParameterEntities chooses when the external parts of a DTD are read. It returns 0 if parsing has begun.
//
//py:method xmlparser.SetParamEntityParsing(flag, /)
func (p *parser) setParameterEntities(when int) int {
	if p.xml.HasStarted() {
		return 0
	}
	p.xml.ParameterEntities = when
	return 1
}

// useForeignDTD has ExternalEntityRefHandler asked for a DTD even if the document names none.
//
//py:method xmlparser.UseForeignDTD(flag=True, /)
func (p *parser) useForeignDTD(t *object.Thread, use bool) error {
	if code := xmlparse.CantChangeFeatureOnceParsing; p.xml.HasStarted() {
		return p.newError(t, code, code.Error())
	}
	p.xml.UseForeignDTD = use
	return nil
}

// setDeferral chooses whether an incomplete token waits for much more input before it is tried again.
//
//py:method xmlparser.SetReparseDeferralEnabled(flag, /)
func (p *parser) setDeferral(enabled bool) { p.xml.Deferral = enabled }

// deferral returns what SetReparseDeferralEnabled chose, which at first is True.
//
//py:method xmlparser.GetReparseDeferralEnabled()
func (p *parser) deferral() bool { return p.xml.Deferral }

// setThreshold sets the size, with entities expanded, from which amplification is limited.
//
//py:method xmlparser.SetBillionLaughsAttackProtectionActivationThreshold(threshold, /)
func (p *parser) setThreshold(t *object.Thread, threshold object.Value) error {
	bytes, err := t.ClampedInt(threshold)
	switch {
	case err != nil:
		return err
	case bytes < 0:
		return object.ValueError.Errorf("Cannot convert negative int")
	case !p.xml.IsRoot():
		return p.newError(t, xmlparse.InvalidArgument, "parser must be a root parser")
	}
	p.xml.Amplification.Threshold = uint64(bytes)
	return nil
}

// setAmplification sets how many times larger entities may make a document.
//
//py:method xmlparser.SetBillionLaughsAttackProtectionMaximumAmplification(max_factor, /)
func (p *parser) setAmplification(t *object.Thread, factor float64) error {
	switch {
	case math.IsNaN(factor) || factor < 1:
		return p.newError(t, xmlparse.InvalidArgument, "'max_factor' must be at least 1.0")
	case !p.xml.IsRoot():
		return p.newError(t, xmlparse.InvalidArgument, "parser must be a root parser")
	}
	p.xml.Amplification.Factor = factor
	return nil
}

//py:field xmlparser.intern names
//py:field xmlparser.ordered_attributes orderedAttributes writable
//py:field xmlparser.specified_attributes specifiedOnly writable

//py:getter xmlparser.ErrorCode
func (p *parser) errorCode() int { return int(p.xml.Failure) }

//py:getter xmlparser.CurrentLineNumber
//py:getter xmlparser.ErrorLineNumber
func (p *parser) line() int {
	line, _, _ := p.xml.Position()
	return line
}

//py:getter xmlparser.CurrentColumnNumber
//py:getter xmlparser.ErrorColumnNumber
func (p *parser) column() int {
	_, column, _ := p.xml.Position()
	return column
}

//py:getter xmlparser.CurrentByteIndex
//py:getter xmlparser.ErrorByteIndex
func (p *parser) byteIndex() int {
	if _, _, index := p.xml.Position(); p.xml.HasStarted() {
		return index
	}
	return -1
}

//py:getter xmlparser.namespace_prefixes
func (p *parser) prefixes() bool { return p.xml.Prefixes }

//py:setter xmlparser.namespace_prefixes
func (p *parser) setPrefixes(enabled bool) { p.xml.Prefixes = enabled }

//py:getter xmlparser.buffer_text
func (p *parser) isBuffering() bool { return p.buffersText }

//py:setter xmlparser.buffer_text
func (p *parser) setBuffering(t *object.Thread, enabled bool) error {
	if p.buffersText = enabled; enabled {
		return nil
	}
	return p.flushText(t)
}

//py:getter xmlparser.buffer_used
func (p *parser) bufferUsed() int { return len(p.text) }

//py:getter xmlparser.buffer_size
func (p *parser) textBufferSize() int { return p.bufferSize }

//py:setter xmlparser.buffer_size
func (p *parser) setTextBufferSize(t *object.Thread, size int) error {
	switch {
	case size <= 0:
		return object.ValueError.Errorf("buffer_size must be greater than zero")
	case size > math.MaxInt32:
		return object.ValueError.Errorf("buffer_size must not be greater than %d", math.MaxInt32)
	case size == p.bufferSize:
		return nil
	}
	p.bufferSize = size
	return p.flushText(t)
}

// Package xmlparse is a non-validating, incremental parser of XML 1.0 with
// namespaces. Its events, options and error codes are those of Python's pyexpat.
//
// Input is converted to UTF-8 as it arrives. A token is reported only once it is
// whole: when one is cut short, the scan is abandoned and later starts again from
// the token's beginning. That, and every error, unwinds to Parse by a panic that
// never leaves the package. An entity is expanded by scanning its text in place
// of the input.
package xmlparse

import (
	"maps"
	"strings"
)

// An Event is something that a Handler can be told.
type Event uint8

// The events, with their arguments. An absent string is nil.
const (
	StartElement          Event = iota // see Handler
	EndElement                         // see Handler
	CharacterData                      // see Handler
	ProcessingInstruction              // target, data
	Comment                            // text
	StartCdataSection
	EndCdataSection
	StartNamespaceDecl // prefix, URI
	EndNamespaceDecl   // prefix
	XMLDecl            // version, encoding, standalone (-1 if absent)
	StartDoctypeDecl   // name, system id, public id, has internal subset
	EndDoctypeDecl
	ElementDecl        // name, *Model
	AttlistDecl        // element, attribute, type, default, required
	EntityDecl         // name, is parameter, value, base, system id, public id, notation
	UnparsedEntityDecl // name, base, system id, public id, notation
	NotationDecl       // name, base, system id, public id
	SkippedEntity      // name, is parameter
	ExternalEntityRef  // context, base, system id, public id; a result of zero is an error
	NotStandalone      // a result of zero is an error
	Default            // the source text of whatever no other event reports

	EventCount
)

// An Attribute is a name and its normalised value.
type Attribute struct{ Name, Value string }

// A Handler receives the events that it wants. Its strings are parts of the parser's buffer.
type Handler interface {
	Wants(Event) bool
	// StartElement's first attributes are those specified, and the rest are defaults.
	StartElement(name string, attributes []Attribute, specified int) error
	EndElement(name string) error
	CharacterData(text string) error
	// Handle receives all other events.
	Handle(event Event, args ...any) (int, error)
	// Charset returns what each byte means in an encoding, with U+FFFD for none.
	Charset(encoding string) (*[256]rune, error)
	// Reserve is called before entities add to the input. It may refuse, or report an interruption.
	Reserve(bytes int) error
}

// The settings of ParameterEntities, which say when the external parts of a DTD are read.
const (
	Never = iota
	UnlessStandalone
	Always
)

// Options are inherited by the parsers of external entities.
type Options struct {
	Base any // a string or nil, passed on in events

	Namespaces bool
	Separator  string // between a namespace's URI and a local name
	Prefixes   bool   // whether a name's prefix follows, after another separator

	ParameterEntities int
	KeepReferences    bool // report internal entities instead of expanding them
	// Deferral waits for an incomplete token's size to double before scanning it
	// again, which keeps a huge token in small pieces from taking quadratic time.
	Deferral bool
}

// Amplification limits how much entities may add to a document.
type Amplification struct {
	Threshold uint64  // the total size from which the limit applies
	Factor    float64 // the most that the total may be, in sizes of the input

	direct, expanded uint64
}

type phase uint8

const (
	atStart phase = iota
	inProlog
	inSubset
	afterSubset
	inContent
	inCdata
	inEpilog
)

// What a parser reads.
type role uint8

const (
	document role = iota
	generalEntity
	parameterEntity
)

// A Parser reads one document or external entity. It is not re-entrant.
type Parser struct {
	Options
	Amplification *Amplification
	UseForeignDTD bool // ask for an external subset even if the document names none
	// Failure is the code of the error that stopped the parser, or zero.
	Failure Code

	handler Handler
	role    role
	phase   phase
	input   input
	scanner
	finished bool

	dtd        *dtd
	doctype    *externalID // nil until the document type declaration
	sections   int         // open INCLUDE sections
	open       map[*entity]bool
	elements   []element
	attributes []Attribute
	namespaces map[string]string
	shadowed   []binding
}

// NewParser returns a parser for a document. An encoding that is not empty overrides the document's own.
func NewParser(handler Handler, encoding string) *Parser {
	return &Parser{
		Options:       Options{Deferral: true},
		Amplification: &Amplification{Threshold: 8 << 20, Factor: 100},
		handler:       handler,
		input:         input{forced: encoding, line: 1},
		dtd:           &dtd{general: map[string]*entity{}, parameters: map[string]*entity{}, attributes: map[string]*attributeList{}},
		open:          map[*entity]bool{},
		namespaces:    map[string]string{"xml": xmlNamespace},
	}
}

const contextSeparator = "\f"

// NewChild returns a parser for the entity of an ExternalEntityRef event, whose context is a string or nil.
func (p *Parser) NewChild(handler Handler, context any, encoding string) *Parser {
	child := NewParser(handler, encoding)
	child.Options, child.Amplification, child.dtd, child.role = p.Options, p.Amplification, p.dtd, parameterEntity
	maps.Copy(child.open, p.open)
	if context, ok := context.(string); ok {
		child.role = generalEntity
		for item := range strings.SplitSeq(context, contextSeparator) {
			if prefix, uri, isBinding := strings.Cut(item, "="); isBinding {
				child.namespaces[prefix] = uri
			} else if e := p.dtd.general[item]; e != nil {
				child.open[e] = true
			}
		}
	}
	return child
}

// IsRoot reports whether p reads a document, not one of its entities.
func (p *Parser) IsRoot() bool { return p.role == document }

// HasStarted reports whether Parse has been called.
func (p *Parser) HasStarted() bool { return p.input.started }

// bailout carries an error to Parse. A nil one means that more input is needed.
type bailout struct{ err error }

// Parse reads the next piece of the input. It returns a Code, or an error from the Handler.
func (p *Parser) Parse(data []byte, final bool) (err error) {
	if p.finished {
		p.Failure = Finished
	}
	if p.Failure != 0 {
		return p.Failure
	}
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case bailout:
			err = problem.err
			p.pos = p.start
		default:
			panic(problem)
		}
		if code, ok := err.(Code); ok {
			p.Failure = code
		} else if err != nil {
			p.Failure = Aborted
		} else {
			p.event, p.finished = p.pos, final
		}
	}()
	if p.IsRoot() {
		p.Amplification.direct += uint64(len(data))
	} else {
		p.amplify(len(data))
	}
	if p.receive(data, final) {
		p.run()
		if final {
			p.finish()
		}
	}
	return nil
}

// run scans to the end of the text.
func (p *Parser) run() {
	for p.mark(); p.pos < len(p.text); p.mark() {
		switch p.phase {
		case atStart:
			p.scanStart()
		case inContent:
			p.scanContent()
		case inCdata:
			p.scanCdata()
		case inSubset:
			p.scanSubset()
		default:
			p.scanOutsideRoot()
		}
	}
}

func (p *Parser) finish() {
	switch {
	case len(p.input.undecoded) > 0:
		p.fail(UnclosedToken, p.pos)
	case p.phase == inCdata:
		p.fail(UnclosedCdataSection, p.pos)
	case p.role == document && p.phase != inEpilog:
		p.fail(NoElements, p.pos)
	case len(p.elements) > 0:
		p.fail(AsyncEntity, p.pos)
	case p.sections > 0:
		p.fail(IncompletePE, p.pos)
	}
}

func (p *Parser) check(err error) {
	if err != nil {
		panic(bailout{err})
	}
}

// emit reports an event, and tells whether it was wanted.
func (p *Parser) emit(event Event, args ...any) bool {
	wanted := p.handler.Wants(event)
	if wanted {
		_, err := p.handler.Handle(event, args...)
		p.check(err)
	}
	return wanted
}

// report reports an event for the current token, or else the token's source.
func (p *Parser) report(event Event, args ...any) {
	if !p.emit(event, args...) {
		p.reportSource()
	}
}

func (p *Parser) reportSource() {
	if p.handler.Wants(Default) {
		p.emit(Default, p.text[p.start:p.pos])
	}
}

// ask reports an event that the handler can refuse, and tells whether it was wanted.
func (p *Parser) ask(event Event, refusal Code, args ...any) bool {
	if !p.handler.Wants(event) {
		return false
	}
	result, err := p.handler.Handle(event, args...)
	if p.check(err); result == 0 {
		p.fail(refusal, p.start)
	}
	return true
}

func (p *Parser) amplify(bytes int) {
	a := p.Amplification
	a.expanded += uint64(bytes)
	if total := a.direct + a.expanded; total >= a.Threshold && float64(total) > a.Factor*float64(a.direct) {
		p.fail(AmplificationLimitBreach, p.start)
	}
	p.check(p.handler.Reserve(bytes))
}

func orNil(s string) any {
	if s == "" {
		return nil
	}
	return s
}

func asInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

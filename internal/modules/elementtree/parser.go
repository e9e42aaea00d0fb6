package elementtree

import (
	"slices"

	"github.com/krait/krait/internal/modules/expat"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/xmlparse"
)

// Parses XML, and calls the methods of a target, which by default is a TreeBuilder.
var parserType = object.Define[parser]("xml.etree.ElementTree.XMLParser", nil, object.Subclassable)

// A callback is one of a target's optional methods.
type callback int

const (
	onStart callback = iota
	onEnd
	onComment
	onInstruction
	onStartNamespace
	onEndNamespace
	onData // this and those after it are not events of a pull parser
	onDoctype
	onClose

	callbackCount
)

var (
	methodNames = [callbackCount]string{"start", "end", "comment", "pi", "start_ns", "end_ns", "data", "doctype", "close"}
	eventNames  = [onData]string{"start", "end", "comment", "pi", "start-ns", "end-ns"}
)

type parser struct {
	object.Object
	object.Lock
	xml      *xmlparse.Parser // nil until __init__
	t        *object.Thread   // the thread that is parsing, if any
	target   object.Value
	builder  *builder                    // the target, if it is a plain TreeBuilder
	methods  [callbackCount]object.Value // those of any other target, or Null
	entities *object.Dict
	names    *object.Dict // from the scanner's names to the tree's

	enqueue object.Value
	events  [onData]object.Value // the names of those to be queued, or Null
}

//py:field XMLParser.target target
//py:field XMLParser.entity entities

//py:getter XMLParser.version
func version(object.Value) string { return "Expat " + expat.Version }

//py:slot XMLParser.__init__(*, target=None, encoding=None)
func (p *parser) init(t *object.Thread, target object.Value, encoding string) (err error) {
	if target.IsNone() {
		b := object.New[builder](builderType)
		b.factories, target = *defaultFactories.Of(t), b.Value()
	}
	var methods [callbackCount]object.Value
	for i := 0; i < len(methods) && !target.Is(builderType); i++ {
		if methods[i], err = t.LookupAttr(target, object.Intern(methodNames[i])); err != nil {
			return err
		}
	}
	if p.t != nil {
		return errReentered()
	}
	if p.builder = nil; target.Is(builderType) {
		p.builder = object.Cast[builder](target)
	}
	p.target, p.methods, p.entities, p.names = target, methods, object.NewDict(), object.NewDict()
	p.xml = xmlparse.NewParser(p, encoding)
	p.xml.Namespaces, p.xml.Separator = true, "}"
	return nil
}

func errReentered() error {
	return object.RuntimeError.Errorf("cannot use the parser from within a handler")
}

func (p *parser) checkReady() error {
	if p.xml == nil {
		return object.ValueError.Errorf("XMLParser.__init__() wasn't called")
	}
	return nil
}

func (p *parser) run(t *object.Thread, data []byte, final bool) error {
	if err := p.checkReady(); err != nil {
		return err
	} else if p.t != nil {
		return errReentered()
	}
	p.t = t
	defer func() { p.t = nil }()
	err := expat.Parse(t, p.xml, data, final)
	if code, ok := err.(xmlparse.Code); ok {
		return p.newError(t, code, code.Error())
	}
	return err
}

func (p *parser) newError(t *object.Thread, code xmlparse.Code, message string) error {
	line, column, _ := p.xml.Position()
	exception, err := t.Instantiate(parseError.Value(), object.StrValue(expat.Locate(message, line, column)))
	if err != nil {
		return err
	}
	attributes := t.InstanceDict(exception.Value())
	attributes.SetText(t, "code", object.Int(int(code)))
	attributes.SetText(t, "position", object.NewPair(object.Int(line), object.Int(column)).Value())
	return exception
}

// feed parses the next piece of the document.
//
//py:method XMLParser.feed(data, /)
func (p *parser) feed(t *object.Thread, data object.Value) error {
	if err := p.checkReady(); err != nil {
		return err
	}
	buffer, err := expat.Input(t, p.xml, data)
	if err != nil {
		return err
	}
	defer buffer.Release(t)
	return p.run(t, buffer.Data, false)
}

// flush parses what has been fed, even where the parser would rather wait for more.
//
//py:method XMLParser.flush()
func (p *parser) flush(t *object.Thread) error {
	if xml := p.xml; xml != nil {
		xml.Deferral = false
		defer func() { xml.Deferral = true }()
	}
	return p.run(t, nil, false)
}

// close ends the document, and returns what the target's close does.
//
//py:method XMLParser.close()
func (p *parser) close(t *object.Thread) (object.Value, error) {
	if err := p.run(t, nil, true); err != nil {
		return object.Null, err
	} else if b := p.builder; b != nil {
		return b.close(), nil
	} else if method := p.methods[onClose]; !method.IsNull() {
		return t.Call(method)
	}
	return object.None, nil
}

// setEvents has the named events appended to a queue, each with its element.
//
//py:method XMLParser._setevents(events_queue, events_to_report=None, /)
func (p *parser) setEvents(t *object.Thread, queue, wanted object.Value) (err error) {
	switch err := p.checkReady(); {
	case err != nil:
		return err
	case wanted.IsNone():
		wanted = object.NewTuple(object.StrValue(eventNames[onEnd])).Value()
	case !wanted.IsIterable():
		return object.TypeError.Errorf("events must be a sequence")
	}
	if p.enqueue, err = t.GetAttr(queue, nameAppend); err != nil {
		return err
	}
	clear(p.events[:])
	return t.ForEach(wanted, func(name object.Value) error {
		s, ok := name.AsStr()
		if !ok {
			return object.ValueError.Errorf("invalid events sequence")
		}
		i := slices.Index(eventNames[:], s.Text())
		if i < 0 {
			return t.Errorf(object.ValueError, "unknown event %s", name)
		}
		p.events[i] = name
		return nil
	})
}

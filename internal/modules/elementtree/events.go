package elementtree

import (
	"strings"

	"github.com/krait/krait/internal/modules/expat"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/xmlparse"
)

// This file makes a parser an xmlparse.Handler.

func (p *parser) Wants(event xmlparse.Event) bool {
	switch event {
	case xmlparse.StartElement, xmlparse.EndElement, xmlparse.CharacterData, xmlparse.Comment, xmlparse.ProcessingInstruction,
		xmlparse.StartNamespaceDecl, xmlparse.EndNamespaceDecl, xmlparse.StartDoctypeDecl, xmlparse.Default:
		return true
	}
	return false
}

func (p *parser) Charset(encoding string) (*[256]rune, error) { return expat.Charset(p.t, encoding) }

func (p *parser) Reserve(bytes int) error { return expat.Reserve(p.t, bytes) }

func (p *parser) str(s string) object.Value { return p.t.CopyText(s, text.RuneCount(s)).Value() }

// name returns the one str for a name, with any namespace in braces before it.
func (p *parser) name(s string) *object.Str {
	if name, ok := p.names.GetText(s).OrNone().AsStr(); ok {
		return name
	}
	key := object.NewStr(strings.Clone(s))
	name := key
	if strings.Contains(s, "}") {
		name = object.NewStr("{" + s)
	}
	p.names.SetStr(p.t, key, name.Value())
	return name
}

// deliver calls the target's method, if it has one, and queues the event, if it is wanted.
func (p *parser) deliver(to callback, subject object.Value, args ...object.Value) (err error) {
	if method := p.methods[to]; !method.IsNull() {
		if subject, err = p.t.Call(method, args...); err != nil {
			return err
		}
	}
	if to < onData && !p.events[to].IsNull() {
		_, err = p.t.Call(p.enqueue, object.NewPair(p.events[to], subject).Value())
	}
	return err
}

// build runs one step of the plain TreeBuilder, and queues the event.
func (p *parser) build(to callback, step func(*builder) (object.Value, error)) error {
	p.t.Lock(&p.builder.Lock)
	made, err := step(p.builder)
	if p.t.Unlock(); err != nil || p.enqueue.IsNull() {
		return err
	}
	return p.deliver(to, made)
}

func (p *parser) StartElement(name string, attributes []xmlparse.Attribute, _ int) error {
	var dict *object.Dict
	if len(attributes) > 0 {
		dict = object.NewDictWithRoom(len(attributes))
		for _, a := range attributes {
			dict.SetStr(p.t, p.name(a.Name), p.str(a.Value))
		}
	}
	tag := p.name(name).Value()
	if p.builder == nil {
		return p.deliver(onStart, object.None, tag, orEmpty(dict))
	}
	return p.build(onStart, func(b *builder) (object.Value, error) { return b.start(p.t, tag, dict) })
}

func (p *parser) EndElement(name string) error {
	if p.builder == nil {
		return p.deliver(onEnd, object.None, p.name(name).Value())
	}
	return p.build(onEnd, func(b *builder) (object.Value, error) { return b.end(p.t, object.None) })
}

func (p *parser) CharacterData(data string) error {
	b := p.builder
	if b == nil {
		return p.deliver(onData, object.None, p.str(data))
	}
	p.t.Lock(&b.Lock)
	defer p.t.Unlock()
	if !b.last.IsNull() {
		b.text = append(b.text, data...)
	}
	return nil
}

func (p *parser) Handle(event xmlparse.Event, args ...any) (int, error) {
	arg := func(i int, absent object.Value) object.Value {
		if s, ok := args[i].(string); ok {
			return p.str(s)
		}
		return absent
	}
	empty := object.EmptyStr.Value()
	switch first := arg(0, empty); {
	case event == xmlparse.Default:
		return 0, p.resolveEntity(args[0].(string))
	case event == xmlparse.StartDoctypeDecl:
		return 0, p.doctype(first, arg(2, object.None), arg(1, object.None))
	case event == xmlparse.StartNamespaceDecl:
		return 0, p.deliver(onStartNamespace, object.NewPair(first, arg(1, empty)).Value(), first, arg(1, empty))
	case event == xmlparse.EndNamespaceDecl:
		return 0, p.deliver(onEndNamespace, object.None, first)
	case event == xmlparse.Comment && p.builder == nil:
		return 0, p.deliver(onComment, first, first)
	case event == xmlparse.Comment:
		return 0, p.build(onComment, func(b *builder) (object.Value, error) { return b.addComment(p.t, first) })
	case p.builder == nil:
		return 0, p.deliver(onInstruction, first, first, arg(1, empty))
	default:
		return 0, p.build(onInstruction, func(b *builder) (object.Value, error) { return b.addInstruction(p.t, first, arg(1, empty)) })
	}
}

// resolveEntity looks in the program's table for a reference that the document does not define.
func (p *parser) resolveEntity(source string) error {
	if len(source) < 2 || source[0] != '&' {
		return nil
	}
	value := p.entities.GetText(source[1 : len(source)-1])
	switch {
	case value.IsNull():
		return p.newError(p.t, xmlparse.UndefinedEntity, "undefined entity "+source)
	case p.builder == nil:
		return p.deliver(onData, object.None, value)
	}
	return p.build(onData, func(b *builder) (object.Value, error) { return object.None, b.data(p.t, value) })
}

func (p *parser) doctype(name, public, system object.Value) error {
	if !p.methods[onDoctype].IsNull() {
		return p.deliver(onDoctype, object.None, name, public, system)
	}
	ignored, err := p.t.LookupAttr(p.Value(), object.Intern(methodNames[onDoctype]))
	if ignored.IsNull() {
		return err
	}
	return p.t.Warnf(object.RuntimeWarning, "The doctype() method of XMLParser is ignored.  Define doctype() method on the TreeBuilder target.")
}

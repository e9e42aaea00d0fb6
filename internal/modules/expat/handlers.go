package expat

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/xmlparse"
)

var handlerNames = [xmlparse.EventCount]string{
	xmlparse.StartElement:          "StartElementHandler",
	xmlparse.EndElement:            "EndElementHandler",
	xmlparse.CharacterData:         "CharacterDataHandler",
	xmlparse.ProcessingInstruction: "ProcessingInstructionHandler",
	xmlparse.Comment:               "CommentHandler",
	xmlparse.StartCdataSection:     "StartCdataSectionHandler",
	xmlparse.EndCdataSection:       "EndCdataSectionHandler",
	xmlparse.StartNamespaceDecl:    "StartNamespaceDeclHandler",
	xmlparse.EndNamespaceDecl:      "EndNamespaceDeclHandler",
	xmlparse.XMLDecl:               "XmlDeclHandler",
	xmlparse.StartDoctypeDecl:      "StartDoctypeDeclHandler",
	xmlparse.EndDoctypeDecl:        "EndDoctypeDeclHandler",
	xmlparse.ElementDecl:           "ElementDeclHandler",
	xmlparse.AttlistDecl:           "AttlistDeclHandler",
	xmlparse.EntityDecl:            "EntityDeclHandler",
	xmlparse.UnparsedEntityDecl:    "UnparsedEntityDeclHandler",
	xmlparse.NotationDecl:          "NotationDeclHandler",
	xmlparse.SkippedEntity:         "SkippedEntityHandler",
	xmlparse.ExternalEntityRef:     "ExternalEntityRefHandler",
	xmlparse.NotStandalone:         "NotStandaloneHandler",
	xmlparse.Default:               "DefaultHandler",
}

func init() {
	// The two default handlers share an event, and differ in whether entities are expanded.
	attributes := append(make([]object.GetSet, 0, xmlparse.EventCount+1), handlerAttribute("DefaultHandlerExpand", xmlparse.Default))
	for event, name := range &handlerNames {
		attributes = append(attributes, handlerAttribute(name, xmlparse.Event(event)))
	}
	parserType.AddGetSets(attributes)
}

func handlerAttribute(name string, event xmlparse.Event) object.GetSet {
	keepsReferences := name == handlerNames[xmlparse.Default]
	return object.GetSet{
		Name: name,
		Get: func(_ *object.Thread, self object.Value) (object.Value, error) {
			if p := object.Cast[parser](self); event != xmlparse.Default || p.xml.KeepReferences == keepsReferences {
				return p.handlers[event].OrNone(), nil
			}
			return object.None, nil
		},
		Set: func(t *object.Thread, self, handler object.Value) (err error) {
			if handler.IsNull() {
				return object.RuntimeError.Errorf("Cannot delete attribute")
			}
			p := object.Cast[parser](self)
			t.Lock(&p.Lock)
			defer t.Unlock()
			switch event {
			case xmlparse.CharacterData:
				err = p.flushText(t)
			case xmlparse.Default:
				p.xml.KeepReferences = keepsReferences
			}
			p.handlers[event] = handler
			return err
		},
	}
}

// The rest of this file makes a parser an xmlparse.Handler.

func (p *parser) Wants(event xmlparse.Event) bool { return !p.handlers[event].IsAbsent() }

// call calls a handler, unless an earlier one has just removed it.
func (p *parser) call(t *object.Thread, event xmlparse.Event, args ...object.Value) (object.Value, error) {
	if handler := p.handlers[event]; !handler.IsAbsent() {
		return t.Call(handler, args...)
	}
	return object.None, nil
}

func (p *parser) str(s string) object.Value { return p.t.CopyText(s, text.RuneCount(s)).Value() }

// name returns the one str that this parser uses for a name.
func (p *parser) name(s string) object.Value {
	if p.names == nil {
		return p.str(s)
	}
	name := p.names.GetText(s)
	if name.IsNull() {
		name = p.str(s)
		p.names.SetStr(p.t, object.Cast[object.Str](name), name)
	}
	return name
}

func (p *parser) flushText(t *object.Thread) error {
	if len(p.text) == 0 {
		return nil
	}
	data := t.CopyStr(p.text)
	p.text = p.text[:0]
	_, err := p.call(t, xmlparse.CharacterData, data.Value())
	return err
}

func (p *parser) CharacterData(data string) error {
	if len(p.text)+len(data) > p.bufferSize {
		if err := p.flushText(p.t); err != nil {
			return err
		}
	}
	if p.buffersText && len(data) <= p.bufferSize {
		p.text = append(p.text, data...)
		return nil
	}
	_, err := p.call(p.t, xmlparse.CharacterData, p.str(data))
	return err
}

func (p *parser) StartElement(name string, attributes []xmlparse.Attribute, specified int) error {
	if err := p.flushText(p.t); err != nil {
		return err
	}
	if p.specifiedOnly {
		attributes = attributes[:specified]
	}
	items := make([]object.Value, 0, 16)
	for _, a := range attributes {
		items = append(items, p.name(a.Name), p.str(a.Value))
	}
	var collected object.Value
	if p.orderedAttributes {
		collected = object.NewList(items...).Value()
	} else {
		dict := object.NewDictWithRoom(len(attributes))
		for ; len(items) > 0; items = items[2:] {
			if err := dict.Set(p.t, items[0], items[1]); err != nil {
				return err
			}
		}
		collected = dict.Value()
	}
	_, err := p.call(p.t, xmlparse.StartElement, p.name(name), collected)
	return err
}

func (p *parser) EndElement(name string) error {
	err := p.flushText(p.t)
	if err == nil {
		_, err = p.call(p.t, xmlparse.EndElement, p.name(name))
	}
	return err
}

func (p *parser) Handle(event xmlparse.Event, args ...any) (int, error) {
	err := p.flushText(p.t)
	values := make([]object.Value, len(args))
	for i := 0; i < len(args) && err == nil; i++ {
		switch arg := args[i].(type) {
		case string:
			values[i] = p.str(arg)
		case int:
			values[i] = object.Int(arg)
		case *xmlparse.Model:
			values[i], err = p.model(arg)
		default:
			values[i] = object.None
		}
	}
	if err != nil {
		return 0, err
	}
	result, err := p.call(p.t, event, values...)
	if err != nil || event != xmlparse.ExternalEntityRef && event != xmlparse.NotStandalone {
		return 0, err
	}
	return p.t.ToInt(result)
}

// model returns (kind, quantifier, name, children).
func (p *parser) model(m *xmlparse.Model) (_ object.Value, err error) {
	if err := p.t.Enter(" in conv_content_model"); err != nil {
		return object.Null, err
	}
	defer p.t.Leave()
	children := object.AllocTuple(len(m.Children))
	for i, child := range m.Children {
		if children.Items()[i], err = p.model(child); err != nil {
			return object.Null, err
		}
	}
	name := object.None
	if m.Name != "" {
		name = p.str(m.Name)
	}
	return object.NewTuple(object.Int(m.Kind), object.Int(m.Quantifier), name, children.Value()).Value(), nil
}

func (p *parser) Charset(encoding string) (*[256]rune, error) { return Charset(p.t, encoding) }

func (p *parser) Reserve(bytes int) error { return Reserve(p.t, bytes) }

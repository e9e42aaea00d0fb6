// Package expat offers Krait's XML parser through the interface that the library's xml package expects.
package expat

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/xmlparse"
)

// Input that is not well-formed XML. It has a code, a lineno and an offset.
var errorType = object.DefineException("xml.parsers.expat.ExpatError", object.ExceptionType)

// Version is the release of Expat whose features programs can count on here.
const Version = "2.6.0"

// setup provides a fast, non-validating XML parser.
//
//py:module pyexpat
func setup(t *object.Thread, m *object.Module) error {
	m.Set(t, "ExpatError", errorType.Value())
	m.Set(t, "error", errorType.Value())
	m.Set(t, "XMLParserType", parserType.Value())
	m.Set(t, "EXPAT_VERSION", object.StrValue("expat_"+Version))
	m.Set(t, "version_info", object.NewTuple(object.Int(2), object.Int(6), object.Int(0)).Value())
	m.Set(t, "native_encoding", object.StrValue("UTF-8"))
	feature := func(name string) object.Value { return object.NewPair(object.StrValue(name), object.Int(0)).Value() }
	m.Set(t, "features", object.NewList(feature("XML_DTD"), feature("XML_NS"), feature("XML_GE")).Value())
	m.SetInt(t, "XML_PARAM_ENTITY_PARSING_NEVER", xmlparse.Never)
	m.SetInt(t, "XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE", xmlparse.UnlessStandalone)
	m.SetInt(t, "XML_PARAM_ENTITY_PARSING_ALWAYS", xmlparse.Always)

	model := addSubmodule(t, m, "model")
	for i, kind := range [...]string{"EMPTY", "ANY", "MIXED", "NAME", "CHOICE", "SEQ"} {
		model.SetInt(t, "XML_CTYPE_"+kind, xmlparse.EmptyModel+i)
	}
	for i, quantifier := range [...]string{"NONE", "OPT", "REP", "PLUS"} {
		model.SetInt(t, "XML_CQUANT_"+quantifier, i)
	}
	return addErrors(t, addSubmodule(t, m, "errors"))
}

func addSubmodule(t *object.Thread, m *object.Module, name string) *object.Module {
	fullName := object.NewStr("pyexpat." + name)
	submodule := object.NewModule(t, fullName, object.NewDict())
	m.Set(t, name, submodule.Value())
	t.Interp.Modules.SetStr(t, fullName, submodule.Value())
	return submodule
}

func addErrors(t *object.Thread, errors *object.Module) error {
	codes, messages := object.NewDict(), object.NewDict()
	errors.Set(t, "codes", codes.Value())
	errors.Set(t, "messages", messages.Value())
	for i, entry := range &xmlparse.Codes {
		code, message := object.Int(i+1), object.NewStr(entry.Message)
		errors.Set(t, "XML_ERROR_"+entry.Name, message.Value())
		codes.AddNew(message, code)
		if err := messages.Set(t, code, message.Value()); err != nil {
			return err
		}
	}
	return nil
}

// errorString returns the message for an error code, or None.
//
//py:function pyexpat.ErrorString(code, /)
func errorString(code int) *object.Str {
	if code < 1 || code > len(xmlparse.Codes) {
		return nil
	}
	return object.NewStr(xmlparse.Code(code).Error())
}

// newError returns an ExpatError at the parser's position.
func (p *parser) newError(t *object.Thread, code xmlparse.Code, message string) error {
	line, column, _ := p.xml.Position()
	exc := errorType.Errorf("%s", Locate(message, line, column))
	attributes := t.InstanceDict(exc.Value())
	attributes.SetText(t, "code", object.Int(int(code)))
	attributes.SetText(t, "offset", object.Int(column))
	attributes.SetText(t, "lineno", object.Int(line))
	return exc
}

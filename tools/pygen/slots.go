package main

import (
	"fmt"
	"slices"
	"strings"
)

// A slotForm is the Go signature of a slot, after the thread and the receiver.
type slotForm struct {
	params string // "name type" pairs
	result string
}

var (
	unaryForm   = slotForm{"", "Value"}
	binaryForm  = slotForm{"other object.Value", "Value"}
	storeForm   = slotForm{"key object.Value, value object.Value", ""}
	deleteForm  = slotForm{"key object.Value", ""}
	getAttrForm = slotForm{"name *object.Str", "Value"}
	repeatForm  = slotForm{"times int", "Value"}
)

const variadic = "args []object.Value, kw *object.Tuple"

var slotForms = map[string]slotForm{
	"New": {variadic, "Value"}, "Init": {variadic, ""}, "Call": {variadic, "Value"}, "Del": unaryForm,
	"GetAttribute": getAttrForm, "GetAttr": getAttrForm,
	"SetAttr": {"name *object.Str, value object.Value", ""}, "DelAttr": {"name *object.Str", ""},
	"Get": {"instance object.Value, owner *object.Type", "Value"}, "Set": storeForm, "Delete": deleteForm,
	"Repr": unaryForm, "Str": unaryForm, "Hash": {"", "int"}, "Bool": {"", "bool"},
	"Neg": unaryForm, "Pos": unaryForm, "Abs": unaryForm, "Invert": unaryForm, "Int": unaryForm, "Float": unaryForm, "Index": unaryForm,
	"Len": {"", "int"}, "Contains": {"item object.Value", "bool"}, "GetItem": binaryForm, "SetItem": storeForm, "DelItem": deleteForm,
	"Buffer": {"flags object.BufferFlags", "object.Buffer"},
	"Iter":   unaryForm, "Next": unaryForm, "Await": unaryForm, "AIter": unaryForm, "ANext": unaryForm,
	"Concat": binaryForm, "InPlaceConcat": binaryForm, "Repeat": repeatForm, "InPlaceRepeat": repeatForm,
	"PowerMod": {"exponent object.Value, modulus object.Value", "Value"}, "NextPair": {"", "object.Value, object.Value"},
}

var (
	binaryOps = map[string]string{
		"add": "Add", "and": "And", "floordiv": "FloorDivide", "lshift": "LeftShift", "matmul": "MatrixMultiply", "mul": "Multiply",
		"mod": "Modulo", "or": "Or", "pow": "Power", "rshift": "RightShift", "sub": "Subtract", "truediv": "TrueDivide", "xor": "Xor",
		"divmod": "DivMod",
	}
	compareMethods = []string{"lt", "le", "eq", "ne", "gt", "ge"}
	compareOps     = []string{"Less", "LessEqual", "Equal", "NotEqual", "Greater", "GreaterEqual"}
)

// slotField returns the field of object.Slots for a dunder name, or for a field's own name.
func slotField(name string) (string, slotForm) {
	bare := strings.Trim(name, "_")
	switch {
	case binaryOps[bare] != "":
		return "Binary[object." + binaryOps[bare] + "]", binaryForm
	case bare[0] == 'r' && binaryOps[bare[1:]] != "":
		return "Reflected[object." + binaryOps[bare[1:]] + "]", binaryForm
	case bare[0] == 'i' && binaryOps[bare[1:]] != "":
		return "InPlace[object." + binaryOps[bare[1:]] + "]", binaryForm
	case slices.Contains(compareMethods, bare):
		return "Compare[object." + compareOps[slices.Index(compareMethods, bare)] + "]", binaryForm
	}
	for field, form := range slotForms {
		if strings.EqualFold(field, bare) {
			return field, form
		}
	}
	fail("%s is not a slot", name)
	return "", slotForm{}
}

func (o *output) addSlot(d *directive) {
	class := o.classVariable(d)
	switch d.name {
	case "Compare":
		for _, op := range compareOps {
			o.fillSlot(d, class, "Compare[object."+op+"]", binaryForm, "object."+op)
		}
		return
	case "Equality":
		o.fillSlot(d, class, "Compare[object.Equal]", binaryForm, "object.Equal")
		o.fillSlot(d, class, "Compare[object.NotEqual]", binaryForm, "object.NotEqual")
		return
	}
	field, form := slotField(d.name)
	wrapper := o.fillSlot(d, class, field, form, "")
	if d.kind == "operator" {
		o.register("%s.Slots.%s = func(t *object.Thread, self, other object.Value) (object.Value, error) { return %s(t, other, self) }",
			class, strings.Replace(field, "Binary", "Reflected", 1), wrapper)
	}
	if s := d.shown; (field == "New" || field == "Init") && (len(s.params) > 0 || !s.varKw) {
		o.register("%s.Signature = %q", class, s.withReceiver(""))
	}
}

// fillSlot writes a slot's function. A comparison passes its operator last.
func (o *output) fillSlot(d *directive, class, field string, form slotForm, operator string) string {
	wrapper := o.wrapperName(d)
	results, failure := "(object.Value, error)", "object.Null, "
	switch form.result {
	case "Value":
	case "":
		results, failure = "error", ""
	default:
		results = "(" + form.result + ", error)"
		failure = strings.NewReplacer("object.Value", "object.Null", "int", "0", "bool", "false", "Buffer", "Buffer{}").Replace(form.result) + ", "
	}
	receiver := "self object.Value"
	if field == "New" {
		receiver = "cls *object.Type"
	}
	o.printf("func %s(t *object.Thread, %s, %s) %s {", wrapper, receiver, form.params, results)
	b := o.newBody(d, failure)
	if field == "New" {
		b.pass("cls")
	} else {
		b.receiver("self")
	}
	if form.params == variadic {
		if !d.signature.takesKeywords() && field != "Call" {
			cls := map[string]string{"New": "cls", "Init": "self.Type()"}[field]
			o.printf("if kw != nil && %s.LeavesKeywordsTo(%s, %q) {\nargs, kw = args[:len(args)-kw.Len()], nil\n}",
				class, cls, map[string]string{"New": "__init__", "Init": "__new__"}[field])
		}
		b.arguments(wrapper)
	} else {
		for _, param := range splitOutsideQuotes(form.params) {
			b.pass(strings.Fields(param)[0])
		}
	}
	if operator != "" {
		b.pass(operator)
	}
	b.finish(form.result)
	o.register("%s.Slots.%s = %s", class, field, wrapper)
	return wrapper
}

func (o *output) addAccessor(d *directive) {
	wrapper := o.wrapperName(d)
	if d.kind == "getter" {
		o.printf("func %s(t *object.Thread, self object.Value) (object.Value, error) {", wrapper)
		b := o.newBody(d, "object.Null, ")
		b.receiver("self")
		b.finish("Value")
		o.addGetSet(d, fmt.Sprintf("Get: %s, Doc: %q, Member: %t", wrapper, d.doc, d.has("member")))
		return
	}
	o.printf("func %s(t *object.Thread, self, value object.Value) error {", wrapper)
	if !d.has("deletable") {
		o.printf("if value.IsNull() {\nreturn object.CannotDelete(%q)\n}", d.name)
	}
	b := o.newBody(d, "")
	b.receiver("self")
	b.convert("value", "", "", func(expected string) string {
		return fmt.Sprintf("object.WrongAttrType(%q, %q)", d.name, expected)
	})
	b.finish("")
	o.setters = append(o.setters, fmt.Sprintf("%s.AddSetter(%q, %s)", o.classVariable(d), d.name, wrapper))
}

func (o *output) addGetSet(d *directive, fields string) {
	o.addEntry(o.classVariable(d)+".AddGetSets", "GetSet", fmt.Sprintf("{Name: %q, %s}", d.name, fields))
}

// addField exposes a field of a type's struct, which needs no function.
func (o *output) addField(d *directive) {
	if len(d.options) == 0 {
		fail("the directive needs the name of a Go field")
	}
	layout, name := o.class(d).layout, d.options[0]
	if o.class(d).layout.name == "" {
		layout = goType{"", objectPath, "Exception"}
	}
	t, ok := o.field(layout, name)
	if !ok {
		fail("%s has no field %s", layout, name)
	}
	wrapper := o.wrapperName(d)
	place := fmt.Sprintf("object.Cast[%s](self).%s", o.qualify(layout.path, layout.name), name)
	value := toValue(t, place)
	if t.String() == "Value" {
		value += ".OrNone()"
	}
	o.printf("func %s(_ *object.Thread, self object.Value) (object.Value, error) {\nreturn %s, nil\n}\n", wrapper, value)
	setter := ""
	if d.has("writable") {
		setter = ", Set: " + wrapper + "Set"
		o.printf("func %sSet(t *object.Thread, self, value object.Value) (err error) {", wrapper)
		switch convert := conversions[t.String()]; {
		case t.String() == "Value":
			o.printf("%s = value\nreturn nil\n}\n", place)
		case convert != "":
			o.printf("if value.IsNull() {\nreturn object.CannotDelete(%q)\n}", d.name)
			o.printf("converted, err := t.%s(value)\nif err == nil {\n%s = converted\n}\nreturn err\n}\n", convert, place)
		default:
			fail("a field of type %s needs a setter", t)
		}
	}
	o.addGetSet(d, "Get: "+wrapper+setter+", Member: true")
}

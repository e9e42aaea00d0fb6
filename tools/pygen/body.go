package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strconv"
	"strings"
)

// A function is the Go side of a builtin.
type function struct {
	name        string
	takesThread bool
	params      []goType
	results     []goType
	fails       bool
}

func newFunction(decl *ast.FuncDecl, file *sourceFile) *function {
	types := func(fields *ast.FieldList) (types []goType) {
		if fields == nil {
			return nil
		}
		for _, field := range fields.List {
			for range max(1, len(field.Names)) {
				types = append(types, file.resolve(field.Type))
			}
		}
		return types
	}
	f := &function{name: decl.Name.Name, params: types(decl.Type.Params), results: types(decl.Type.Results)}
	if decl.Recv != nil {
		f.name, f.params = "."+f.name, append(types(decl.Recv), f.params...)
	}
	for i, param := range f.params {
		if i < 2 && param.String() == "*Thread" {
			f.takesThread, f.params = true, append(f.params[:i:i], f.params[i+1:]...)
			break
		}
	}
	if n := len(f.results); n > 0 && f.results[n-1].name == "error" {
		f.fails, f.results = true, f.results[:n-1]
	}
	return f
}

// A body is a wrapper being written: it converts the function's parameters one
// by one, calls it, and converts the result.
type body struct {
	*output
	d         *directive
	remaining []goType
	passed    []string
	failure   string // the results that come before the error in a failing return
	lock      bool
	parameter string // the Python name of the one being converted
	trailer   string // declarations that follow the wrapper
}

func (o *output) newBody(d *directive, failure string) *body {
	return &body{output: o, d: d, remaining: d.function.params, failure: failure}
}

func (b *body) next() goType {
	if len(b.remaining) == 0 {
		fail("%s has too few parameters for its directive", b.d.function.name)
	}
	t := b.remaining[0]
	b.remaining = b.remaining[1:]
	return t
}

func (b *body) spell(t goType) string { return t.prefix + b.qualify(t.path, t.name) }

func (b *body) pass(expression string) {
	b.next()
	b.passed = append(b.passed, expression)
}

func (b *body) receiver(source string) {
	t := b.next()
	if t.prefix == "*" {
		t.prefix = ""
		source = "object.Cast[" + b.spell(t) + "](" + source + ")"
		lock, _ := b.field(t, "Lock")
		b.lock = lock.String() == "embedded Lock" && !b.d.has("nolock")
	}
	b.printf("receiver := %s", source)
	b.passed = append(b.passed, "receiver")
}

// arguments parses args and kw according to the directive's signature.
func (b *body) arguments(wrapper string) {
	s := b.d.signature
	if n := len(b.remaining); n == 2 && len(s.params) == 0 && s.varArgs && b.remaining[1].String() == "*Tuple" {
		b.pass("args")
		b.pass("kw")
		return
	}
	parameters := wrapper + "Parameters"
	least := b.declareParameters(parameters)
	switch {
	case !s.takesKeywords():
		condition := "kw != nil"
		if least > 0 {
			condition += fmt.Sprintf(" || len(args) < %d", least)
		}
		if !s.varArgs {
			condition += fmt.Sprintf(" || len(args) > %d", s.positional)
		}
		b.printf("if %s {\nreturn %s%s.Mismatch(len(args), kw)\n}", condition, b.failure, parameters)
		b.convertAll(parameters, "args", fmt.Sprintf("args[min(len(args), %d):]", s.positional))
	default:
		rest, extra := "_", "_"
		if s.varArgs {
			rest = "rest"
		}
		if s.varKw {
			extra = "extra"
		}
		b.printf("var bound [%d]object.Value\n%s, %s, bindErr := %s.Bind(args, kw, bound[:])", len(s.params), rest, extra, parameters)
		b.printf("if bindErr != nil {\nreturn %sbindErr\n}", b.failure)
		b.convertAll(parameters, "bound", "rest")
		if s.varKw {
			b.pass("extra")
		}
	}
}

func (b *body) declareParameters(variable string) (least int) {
	d, s := b.d, b.d.signature
	var names []string
	var required uint64
	for i, param := range s.params {
		names = append(names, strconv.Quote(param.name))
		if param.defaultValue == "" {
			required |= 1 << i
			least++
		}
	}
	owner := d.owner[strings.LastIndexByte(d.owner, '.')+1:]
	name, qualified, constructor := d.name, owner+"."+d.name, d.name == "__new__" || d.name == "__init__"
	if constructor {
		name, qualified = owner, owner
	} else if d.owner == "builtins" {
		qualified = name
	}
	b.trailer = fmt.Sprintf("var %s = object.Parameters{Function: %q, Qualified: %q, Names: []string{%s}, "+
		"PosOnly: %d, Positional: %d, Required: %#b, VarArgs: %t, VarKw: %t, IsSlot: %t}\n",
		variable, name, qualified, strings.Join(names, ", "), s.posOnly, s.positional, required, s.varArgs, s.varKw, constructor)
	return least
}

func (b *body) convertAll(parameters, list, rest string) {
	s := b.d.signature
	for i, param := range s.params {
		if i == s.positional && s.varArgs {
			b.pass(rest)
		}
		b.parameter = param.name
		source := fmt.Sprintf("%s[%d]", list, i)
		present := "!" + source + ".IsNull()"
		if list == "args" {
			present = fmt.Sprintf("len(args) > %d", i)
		}
		b.convert(source, present, param.defaultValue, func(expected string) string {
			return fmt.Sprintf("%s.WrongType(%d, %q, %s)", parameters, i, expected, source)
		})
	}
	if s.positional == len(s.params) && s.varArgs {
		b.pass(rest)
	}
}

var conversions = map[string]string{"int": "ToInt", "int32": "ToInt32", "float64": "ToFloat", "bool": "Truth"}

// convert declares the function's next parameter, from source or from its default.
func (b *body) convert(source, present, defaultValue string, wrongType func(expected string) string) {
	t := b.next()
	if defaultValue == "" && t.String() == "Value" {
		b.passed = append(b.passed, source)
		return
	}
	name := fmt.Sprint("a", len(b.passed))
	b.passed = append(b.passed, name)
	b.printf("var %s %s", name, b.spell(t))
	custom := t.prefix == "" && t.path != "" && t.String() != "Value"
	fromPython := func(value string) {
		call := "FromPython(t, " + value + ")"
		if slices.Contains(b.loadPath(t.path).named, t.name) {
			call = fmt.Sprintf("FromArgument(t, %s, %q, %q)", value, b.d.name, b.parameter)
		}
		b.printf("if err := %s.%s; err != nil {\nreturn %serr\n}", name, call, b.failure)
	}
	if defaultValue == "None" && t.String() != "Value" && !custom {
		present += " && !" + source + ".IsNone()"
	}
	if defaultValue != "" {
		b.printf("if %s {", present)
	}
	orNone := map[bool]string{true: " or None"}[defaultValue == "None"]
	switch kind := t.String(); {
	case kind == "Value":
		b.printf("%s = %s", name, source)
	case custom:
		fromPython(source)
	case conversions[kind] != "":
		b.printf("if v, err := t.%s(%s); err == nil {\n%s = v\n} else {\nreturn %serr\n}", conversions[kind], source, name, b.failure)
	case kind == "string":
		b.printf("if s, ok := %s.AsStr(); ok {\n%s = s.Text()\n} else {\nreturn %s%s\n}", source, name, b.failure, wrongType("str"+orNone))
	case kind == "[]byte":
		b.printf("%sBuffer, err := t.GetBuffer(%s, object.BufferSimple)\nif err != nil {\nreturn %serr\n}", name, source, b.failure)
		b.printf("defer %[1]sBuffer.Release(t)\n%[1]s = %[1]sBuffer.Data", name)
	case t.prefix == "*":
		check, expected := b.typeCheck(t, source)
		b.printf("if v, ok := %s; ok {\n%s = v\n} else {\nreturn %s%s\n}", check, name, b.failure, wrongType(expected+orNone))
	default:
		fail("cannot convert an argument to %s", kind)
	}
	switch literal := b.literal(t, custom, defaultValue); {
	case defaultValue == "":
	case literal == "":
		b.printf("}")
	case custom:
		b.printf("} else {")
		fromPython(literal)
		b.printf("}")
	default:
		b.printf("} else {\n%s = %s\n}", name, literal)
	}
}

func (b *body) typeCheck(t goType, source string) (check, expected string) {
	t.prefix = ""
	c := b.findClass(b.d.file, func(c *class) bool { return c.layout == t })
	if c == nil {
		fail("no type is defined with the layout %s", t)
	}
	switch t.String() {
	case "Str", "Bytes", "Tuple", "List", "Dict", "Type":
		return source + ".As" + t.name + "()", c.name
	}
	return fmt.Sprintf("object.As[%s](%s, %s)", b.spell(t), source, b.qualify(c.pkg.path, c.variable)), c.name
}

// literal translates a Python default into Go, or returns "" for the type's zero value.
func (b *body) literal(t goType, custom bool, python string) string {
	asValue := custom || t.String() == "Value"
	if python == "" || python == "?" || python == "None" && !asValue {
		return ""
	}
	if quoted := strings.TrimPrefix(python, "b"); quoted != "" && strings.ContainsRune(`'"`, rune(quoted[0])) {
		text := `"` + strings.ReplaceAll(quoted[1:len(quoted)-1], `"`, `\"`) + `"`
		constructor := map[bool]string{true: "object.Intern", false: "object.BytesFromString"}[quoted == python]
		switch {
		case asValue:
			return constructor + "(" + text + ").Value()"
		case t.prefix == "*":
			return constructor + "(" + text + ")"
		case t.prefix == "[]":
			return "[]byte(" + text + ")"
		}
		return text
	}
	number := cmp.Or(map[string]string{"sys.maxsize": "1<<63 - 1"}[python], python)
	switch {
	case python == "()":
		return "object.EmptyTuple" + map[bool]string{true: ".Value()"}[asValue]
	case !asValue && t.name == "bool":
		return strconv.FormatBool(python != "False" && python != "0")
	case !asValue:
		return number
	case python == "None" || python == "True" || python == "False":
		return "object." + python
	case strings.Contains(number, "."):
		return "object.Float(" + number + ")"
	}
	return "object.Int(" + number + ")"
}

var resultConversions = map[string]string{
	"Value": "%s", "bool": "object.Bool(%s)", "int": "object.Int(%s)", "int32": "object.Int(int(%s))", "int64": "object.Int64(%s)",
	"uint32": "object.Int(int(%s))", "uint64": "object.Uint64(%s)", "float64": "object.Float(%s)", "string": "object.StrValue(%s)",
	"complex128": "object.NewComplex(%s).Value()", "[]byte": "object.NewBytes(%s).Value()", "*math/big.Int": "object.IntFromBig(%s)",
}

func toValue(t goType, expression string) string {
	if format, ok := resultConversions[t.String()]; ok {
		return fmt.Sprintf(format, expression)
	}
	if t.prefix != "*" {
		fail("cannot convert a result of type %s", t)
	}
	return "object.ValueOrNone(" + expression + ")"
}

// finish calls the function and returns. The wrapper's own result is a Value, none, or the function's as it is.
func (b *body) finish(result string) {
	f := b.d.function
	if len(b.remaining) > 0 {
		fail("%s has more parameters than its directive", f.name)
	}
	callee, passed := f.name, b.passed
	if strings.HasPrefix(callee, ".") {
		callee, passed = passed[0]+callee, passed[1:]
	}
	if f.takesThread {
		passed = append([]string{"t"}, passed...)
	}
	call := callee + "(" + strings.Join(passed, ", ") + ")"
	var names []string
	for i := range f.results {
		names = append(names, fmt.Sprint("result", i))
	}
	returned := strings.Join(append(names[:len(names):len(names)], "nil"), ", ")
	switch {
	case result == "Value" && len(f.results) == 0:
		returned = "object.None, nil"
	case result == "Value":
		returned = toValue(f.results[0], "result0") + ", nil"
	}
	if f.fails {
		names = append(names, "callErr")
	}
	if len(names) > 0 {
		call = strings.Join(names, ", ") + " := " + call
	}
	if b.lock {
		call = "t.Lock(&receiver.Lock)\n" + call + "\nt.Unlock()"
	}
	b.printf("%s", call)
	if f.fails {
		b.printf("if callErr != nil {\nreturn %scallErr\n}", b.failure)
	}
	b.printf("return %s\n}\n\n%s", returned, b.trailer)
}

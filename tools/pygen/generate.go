package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type failure string

func fail(format string, args ...any) { panic(failure(fmt.Sprintf(format, args...))) }

// An output is one generated file: all that a package declares under one build constraint.
type output struct {
	*loader
	pkg      *pkg
	imports  map[string]bool
	setup    strings.Builder // the body of init
	code     strings.Builder
	tables   map[string]*strings.Builder // entries, by the statement that registers them
	order    []string
	setters  []string // statements that must follow the tables
	wrappers map[string]bool
}

// A directive is one //py: line.
type directive struct {
	kind, owner, name string
	signature         signature
	shown             signature // to inspect.signature
	options           []string
	file              *sourceFile
	function          *function // nil for a directive that stands alone
	doc               string
}

func (d *directive) has(option string) bool { return slices.Contains(d.options, option) }

var directivePattern = regexp.MustCompile(`^//py:(\w+) ([\w.-]+)(?:\((.*)\))?(.*)$`)

func generate(l *loader, dir string) (files map[string][]byte, err error) {
	p, err := l.load(dir)
	if err != nil {
		return nil, err
	}
	var at token.Pos
	defer func() {
		if message := recover(); message != nil {
			err = fmt.Errorf("%s: %v", l.fset.Position(at), message)
		}
	}()
	outputs, wrappers := map[string]*output{}, map[string]bool{}
	outputFor := func(file *sourceFile) *output {
		if outputs[file.constraint] == nil {
			outputs[file.constraint] = &output{loader: l, pkg: p, imports: map[string]bool{}, tables: map[string]*strings.Builder{}, wrappers: wrappers}
		}
		return outputs[file.constraint]
	}
	for _, c := range p.classes {
		if c.doc != "" {
			outputFor(c.file).register("%s.Doc = %q", c.variable, c.doc)
		}
	}
	for _, file := range p.files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if at = comment.Pos(); strings.HasPrefix(comment.Text, "//py:") {
					outputFor(file).emit(parseDirective(comment.Text, file, group))
				}
			}
		}
	}
	files = map[string][]byte{}
	for _, constraint := range slices.Sorted(maps.Keys(outputs)) { // the files share one supply of names
		o := outputs[constraint]
		name := strings.Join(strings.FieldsFunc("builtins "+strings.ReplaceAll(constraint, "!", "not "), isSeparator), "_")
		if files[filepath.Join(dir, name+"_gen.go")], err = o.finish(constraint); err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
	}
	return files, nil
}

func isSeparator(c rune) bool { return strings.ContainsRune(" &|()", c) }

func parseDirective(line string, file *sourceFile, group *ast.CommentGroup) *directive {
	line, shown, isShownOtherwise := strings.Cut(line, " as (")
	match := directivePattern.FindStringSubmatch(line)
	if match == nil {
		fail("malformed directive")
	}
	d := &directive{kind: match[1], owner: match[2], signature: parseSignature(match[3]), options: strings.Fields(match[4]), file: file}
	d.shown = d.signature
	if isShownOtherwise {
		d.shown = parseSignature(strings.TrimSuffix(shown, ")"))
	}
	if dot := strings.LastIndexByte(d.owner, '.'); dot >= 0 && d.kind != "module" && d.kind != "iterator" {
		d.owner, d.name = d.owner[:dot], d.owner[dot+1:]
	}
	d.doc = docstring(group, "Package "+file.pkg.name, "")
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Doc == group {
			d.function = newFunction(decl, file)
			d.doc = docstring(group, decl.Name.Name, d.name)
		}
	}
	return d
}

func (o *output) emit(d *directive) {
	if d.function == nil && !slices.Contains([]string{"module", "field", "iterator"}, d.kind) {
		fail("the directive must be in the comment of a function")
	}
	switch d.kind {
	case "module":
		o.register("object.DefineModule(%q).Doc = %q", d.owner, d.doc)
		if d.function != nil {
			o.register("object.DefineModule(%q).Setup = %s", d.owner, d.function.name)
		}
	case "function":
		o.addMethod(d, "object.DefineModule("+strconv.Quote(d.owner)+").AddFunctions", "$module", "")
	case "method":
		o.addMethod(d, o.classVariable(d)+".AddMethods", "$self", "")
	case "classmethod":
		o.addMethod(d, o.classVariable(d)+".AddMethods", "$type", ", Kind: object.ClassMethod")
	case "staticmethod":
		o.addMethod(d, o.classVariable(d)+".AddMethods", "", ", Kind: object.StaticMethod")
	case "slot", "operator":
		o.addSlot(d)
	case "iterator":
		o.register("%s.Slots.Iter = object.SelfIter", o.classVariable(d))
	case "getter", "setter":
		o.addAccessor(d)
	case "field":
		o.addField(d)
	default:
		fail("unknown directive %q", d.kind)
	}
}

func (o *output) register(format string, args ...any) { fmt.Fprintf(&o.setup, format+"\n", args...) }

func (o *output) printf(format string, args ...any) { fmt.Fprintf(&o.code, format+"\n", args...) }

// addEntry adds to a table that the given call registers. Tables are static data, so they cost no start-up time.
func (o *output) addEntry(registration, element, entry string) {
	key := registration + " " + element
	if o.tables[key] == nil {
		o.tables[key] = new(strings.Builder)
		o.order = append(o.order, key)
	}
	o.tables[key].WriteString(entry + ",\n")
}

func (o *output) addMethod(d *directive, registration, receiver, kind string) {
	wrapper := o.wrapperName(d)
	o.printf("func %s(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {", wrapper)
	b := o.newBody(d, "object.Null, ")
	if d.kind == "method" || d.kind == "classmethod" {
		b.receiver("args[0]")
		o.printf("args = args[1:]")
	}
	b.arguments(wrapper)
	b.finish("Value")
	o.addEntry(registration, "Method", fmt.Sprintf("{Name: %q, Func: %s, Signature: %q, Doc: %q%s}",
		d.name, wrapper, d.shown.withReceiver(receiver), d.doc, kind))
}

func (o *output) wrapperName(d *directive) string {
	name := "py"
	for _, word := range strings.FieldsFunc(d.owner+"."+d.name, func(c rune) bool { return strings.ContainsRune("._-", c) }) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	if d.kind == "setter" {
		name += "Set"
	}
	unique := name
	for n := 2; o.wrappers[unique]; n++ {
		unique = name + strconv.Itoa(n)
	}
	o.wrappers[unique] = true
	return unique
}

// findClass looks in the package, then in object, then in whatever else the file imports.
func (o *output) findClass(file *sourceFile, matches func(*class) bool) *class {
	paths := []string{o.pkg.path, objectPath}
	for _, spec := range file.Imports {
		paths = append(paths, strings.Trim(spec.Path.Value, `"`))
	}
	for _, path := range paths {
		classes := o.loadPath(path).classes
		if i := slices.IndexFunc(classes, matches); i >= 0 {
			return classes[i]
		}
	}
	return nil
}

func (o *output) class(d *directive) *class {
	c := o.findClass(d.file, func(c *class) bool { return c.name == d.owner || c.shortName() == d.owner })
	if c == nil {
		fail("no type is defined as %q", d.owner)
	}
	return c
}

func (o *output) classVariable(d *directive) string {
	c := o.class(d)
	return o.qualify(c.pkg.path, c.variable)
}

func (o *output) qualify(path, name string) string {
	if path == "" || path == o.pkg.path {
		return name
	}
	o.imports[path] = true
	return o.loadPath(path).name + "." + name
}

func (o *output) finish(constraint string) ([]byte, error) {
	var file, tables strings.Builder
	file.WriteString("// Code generated by pygen. DO NOT EDIT.\n\n")
	if constraint != "" {
		fmt.Fprintf(&file, "//go:build %s\n\n", constraint)
	}
	fmt.Fprintf(&file, "package %s\n\nimport (\n", o.pkg.name)
	for _, key := range o.order {
		registration, element, _ := strings.Cut(key, " ")
		name := o.wrapperName(&directive{owner: strings.Map(identifierRune, registration)})
		fmt.Fprintf(&tables, "var %s = [...]object.%s{\n%s}\n\n", name, element, o.tables[key])
		o.register("%s(%s[:])", registration, name)
	}
	for _, setter := range o.setters {
		o.register("%s", setter)
	}
	o.imports[objectPath] = strings.Contains(o.setup.String()+o.code.String(), "object.") && o.pkg.path != objectPath
	for _, path := range slices.Sorted(maps.Keys(o.imports)) {
		if o.imports[path] && path == objectPath && o.pkg.isExtension {
			fmt.Fprintf(&file, "object %q\n", extPath)
		} else if o.imports[path] {
			fmt.Fprintf(&file, "%q\n", path)
		}
	}
	fmt.Fprintf(&file, ")\n\nfunc init() {\n%s}\n\n%s%s", &o.setup, &tables, &o.code)
	return format.Source([]byte(strings.Replace(file.String(), "import (\n)\n", "", 1)))
}

func identifierRune(c rune) rune {
	if strings.ContainsRune(`()"`, c) {
		return '.'
	}
	return c
}

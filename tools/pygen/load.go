package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	modulePath = "github.com/krait/krait"
	objectPath = modulePath + "/internal/object"
	// An extension imports extPath, whose names are aliases of those in objectPath.
	extPath = modulePath + "/ext"
)

// A pkg is a package's syntax. The generator needs no type checker, so it works
// on a package that does not compile for want of its generated file.
type pkg struct {
	name, path string
	files      []*sourceFile
	classes    []*class
	structs    map[string]*structDecl
	// named lists the parameter types that have FromArgument in place of FromPython.
	named       []string
	isExtension bool
}

type sourceFile struct {
	*ast.File
	pkg        *pkg
	constraint string // the build constraint, if any
}

type structDecl struct {
	*ast.StructType
	file *sourceFile
}

// A class is a variable that holds a built-in type.
type class struct {
	pkg            *pkg
	file           *sourceFile
	variable, name string
	layout         goType // empty if the declaration does not say
	doc            string
}

func (c *class) shortName() string { return c.name[strings.LastIndexByte(c.name, '.')+1:] }

// A goType is a type expression with its package resolved.
type goType struct {
	prefix string // "*", "[]" or ""
	path   string // empty for a predeclared type
	name   string
}

// String spells the type as it would be inside package object.
func (t goType) String() string {
	if t.path == "" || t.path == objectPath {
		return t.prefix + t.name
	}
	return t.prefix + t.path + "." + t.name
}

type loader struct {
	root     string
	fset     *token.FileSet
	packages map[string]*pkg
}

func newLoader(root string) *loader { return &loader{root, token.NewFileSet(), map[string]*pkg{}} }

func (l *loader) loadPath(importPath string) *pkg {
	relative, ours := strings.CutPrefix(importPath, modulePath+"/")
	if !ours {
		return &pkg{name: path.Base(importPath), path: importPath}
	}
	p, err := l.load(filepath.Join(l.root, relative))
	if err != nil {
		fail("%v", err)
	}
	return p
}

func (l *loader) load(dir string) (*pkg, error) {
	dir, err := filepath.Abs(dir)
	if p := l.packages[dir]; p != nil || err != nil {
		return p, err
	}
	relative, err := filepath.Rel(l.root, dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	p := &pkg{path: modulePath + "/" + filepath.ToSlash(relative), structs: map[string]*structDecl{}}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, "_gen.go") {
			continue
		}
		syntax, err := parser.ParseFile(l.fset, filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		file := &sourceFile{syntax, p, constraintOf(name, syntax)}
		p.name, p.files = syntax.Name.Name, append(p.files, file)
		p.isExtension = p.isExtension || slices.ContainsFunc(syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == strconv.Quote(extPath) })
		file.collectDeclarations()
	}
	l.packages[dir] = p
	return p, nil
}

func constraintOf(filename string, file *ast.File) string {
	for _, group := range file.Comments {
		if constraint, ok := strings.CutPrefix(group.List[0].Text, "//go:build "); ok {
			return constraint
		}
	}
	for _, system := range []string{"linux", "darwin", "windows", "wasm"} {
		if strings.HasSuffix(filename, "_"+system+".go") {
			return system
		}
	}
	return ""
}

func (f *sourceFile) collectDeclarations() {
	for _, decl := range f.Decls {
		if method, ok := decl.(*ast.FuncDecl); ok && method.Recv != nil && method.Name.Name == "FromArgument" {
			f.pkg.named = append(f.pkg.named, f.resolve(method.Recv.List[0].Type).name)
		}
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				if structure, ok := spec.Type.(*ast.StructType); ok {
					f.pkg.structs[spec.Name.Name] = &structDecl{structure, f}
				}
			case *ast.ValueSpec:
				doc := spec.Doc
				if !group.Lparen.IsValid() {
					doc = group.Doc
				}
				if len(spec.Values) == 1 {
					f.collectClass(spec.Names[0].Name, spec.Values[0], doc)
				}
			}
		}
	}
}

// collectClass recognises a call of a function named Define... whose first argument is a string.
func (f *sourceFile) collectClass(variable string, value ast.Expr, doc *ast.CommentGroup) {
	found := false
	ast.Inspect(value, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if _, isFunction := node.(*ast.FuncLit); found || isFunction {
			return false
		}
		if !ok || len(call.Args) == 0 {
			return true
		}
		function, layout := call.Fun, goType{}
		if generic, ok := function.(*ast.IndexExpr); ok {
			function, layout = generic.X, f.resolve(generic.Index)
		}
		if selector, ok := function.(*ast.SelectorExpr); ok {
			function = selector.Sel
		}
		name, isName := function.(*ast.Ident)
		literal, isLiteral := call.Args[0].(*ast.BasicLit)
		if found = isName && isLiteral && strings.HasPrefix(strings.ToLower(name.Name), "define"); found {
			pyName, _ := strconv.Unquote(literal.Value)
			f.pkg.classes = append(f.pkg.classes, &class{f.pkg, f, variable, pyName, layout, docstring(doc, variable, "")})
		}
		return !found
	})
}

func (f *sourceFile) resolve(expr ast.Expr) goType {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		t := f.resolve(expr.X)
		t.prefix = "*" + t.prefix
		return t
	case *ast.ArrayType:
		t := f.resolve(expr.Elt)
		t.prefix = "[]" + t.prefix
		return t
	case *ast.SelectorExpr:
		return goType{"", f.importNamed(expr.X.(*ast.Ident).Name), expr.Sel.Name}
	case *ast.Ident:
		switch expr.Name {
		case "bool", "byte", "rune", "int", "int32", "int64", "uint32", "uint64", "float64", "complex128", "string", "error":
			return goType{name: expr.Name}
		}
		return goType{"", f.pkg.path, expr.Name}
	}
	return goType{name: "?"}
}

func (f *sourceFile) importNamed(name string) string {
	for _, spec := range f.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name != nil && spec.Name.Name == name || spec.Name == nil && path.Base(importPath) == name {
			if importPath == extPath {
				return objectPath
			}
			return importPath
		}
	}
	return name
}

// docstring turns a Go doc comment into a Python one, which does not start with a Go name.
func docstring(comment *ast.CommentGroup, goName, pyName string) string {
	text := strings.TrimSpace(comment.Text())
	rest, ok := strings.CutPrefix(text, goName+" ")
	if !ok && pyName != "" {
		rest, ok = strings.CutPrefix(text, pyName+" ")
	}
	if !ok {
		return text
	}
	rest = strings.TrimPrefix(rest, "is ")
	return strings.ToUpper(rest[:1]) + rest[1:]
}

// field finds a field of a struct, or of one that it embeds.
func (l *loader) field(structure goType, name string) (goType, bool) {
	if structure.path == "" {
		return goType{}, false
	}
	decl := l.loadPath(structure.path).structs[structure.name]
	if decl == nil {
		return goType{}, false
	}
	for _, field := range decl.Fields.List {
		t := decl.file.resolve(field.Type)
		for _, candidate := range field.Names {
			if candidate.Name == name {
				return t, true
			}
		}
		if len(field.Names) == 0 {
			if t.name == name {
				return goType{"embedded ", t.path, t.name}, true
			}
			if found, ok := l.field(t, name); ok {
				return found, true
			}
		}
	}
	return goType{}, false
}

package object

// A Module keeps its namespace where any instance keeps its __dict__.
type Module struct{ Object }

// NewModule returns a module whose namespace is dict, with the standard names added.
func NewModule(t *Thread, name *Str, dict *Dict) *Module {
	m := New[Module](ModuleType)
	m.Value().storeDict(dict)
	m.Init(t, name, None)
	return m
}

// Init stores the names that every module has.
func (m *Module) Init(t *Thread, name *Str, doc Value) {
	dict := m.Dict(t)
	dict.SetStr(t, nameName, name.Value())
	dict.SetStr(t, nameDoc, doc)
	for _, unset := range [...]string{"__package__", "__loader__", "__spec__"} {
		dict.SetText(t, unset, None)
	}
}

// AsModule returns v if it is a module.
func (v Value) AsModule() (*Module, bool) { return asKind[Module](v, KindModule) }

// Dict returns the module's namespace.
func (m *Module) Dict(t *Thread) *Dict { return t.InstanceDict(m.Value()) }

// Set stores a value in the module.
func (m *Module) Set(t *Thread, name string, value Value) { m.Dict(t).SetText(t, name, value) }

// SetInt stores an int in the module.
func (m *Module) SetInt(t *Thread, name string, n int) { m.Set(t, name, Int(n)) }

// AddTypes stores each type under its own name.
func (m *Module) AddTypes(t *Thread, types ...*Type) {
	for _, typ := range types {
		m.Set(t, typ.ShortName(), typ.Value())
	}
}

// A ModuleDef describes a native module. The generator writes these.
type ModuleDef struct {
	Name      string
	Doc       string
	Functions [][]Method
	Setup     func(t *Thread, m *Module) error // adds everything but the functions
}

var moduleDefs []*ModuleDef

// DefineModule returns the definition of a native module, for the caller to add
// to. Call it only while packages initialise.
func DefineModule(name string) *ModuleDef {
	def := FindModule(name)
	if def == nil {
		def = &ModuleDef{Name: name}
		moduleDefs = append(moduleDefs, def)
	}
	return def
}

// AddFunctions adds to the module's functions.
func (def *ModuleDef) AddFunctions(functions []Method) {
	def.Functions = append(def.Functions, functions)
}

// Function returns the definition of one of the module's functions, or nil.
func (def *ModuleDef) Function(name string) *Method { return findMethod(def.Functions, name) }

// FindModule returns the definition of a native module, or nil.
func FindModule(name string) *ModuleDef {
	for _, def := range moduleDefs {
		if def.Name == name {
			return def
		}
	}
	return nil
}

// NativeModules returns every native module that is linked in.
func NativeModules() []*ModuleDef { return moduleDefs }

// Fill adds the definition's contents to a new module.
func (def *ModuleDef) Fill(t *Thread, m *Module) error {
	if def.Doc != "" {
		m.Dict(t).SetStr(t, nameDoc, StrValue(def.Doc))
	}
	name := Intern(def.Name).Value()
	for _, functions := range def.Functions {
		for i := range functions {
			m.Set(t, functions[i].Name, NewBuiltin(&functions[i], m.Value(), name).Value())
		}
	}
	if def.Setup == nil {
		return nil
	}
	return def.Setup(t, m)
}

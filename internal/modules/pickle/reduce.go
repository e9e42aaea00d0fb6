package pickle

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

var (
	nameClass    = object.Intern("__class__")
	nameModule   = object.Intern("__module__")
	nameName     = object.Intern("__name__")
	nameQualName = object.Intern("__qualname__")
	nameReduce   = object.Intern("__reduce__")
	nameReduceEx = object.Intern("__reduce_ex__")
)

// saveByProtocol saves an object that has no opcode: by its name, or as a call that remakes it.
func (p *pickler) saveByProtocol(v object.Value) {
	if p.isPlain(v) {
		p.savePlain(v)
		return
	}
	p.plainShape = nil // a reducer may change any class
	reduced := object.NotImplemented
	if !p.reducerOverride.IsNull() {
		reduced = p.call(p.reducerOverride, v)
	}
	if reduced == object.NotImplemented {
		reduced = p.reduction(v)
	}
	switch tuple, isTuple := reduced.OrNone().AsTuple(); {
	case p.err != nil:
	case reduced.IsNull() || reduced.Kind() == object.KindStr:
		p.saveGlobal(v, reduced)
	default:
		if isTuple {
			p.saveReduction(v, tuple.Items())
		} else {
			p.fail(picklingError, "__reduce__ must return a string or tuple, not %s", reduced.Type().FullName())
		}
		if p.err != nil {
			p.note(v, "object")
		}
	}
}

// reduction returns what v's reducer does, or Null for an object that goes by its own name.
func (p *pickler) reduction(v object.Value) object.Value {
	for _, singleton := range [...]object.Value{object.None, object.NotImplemented, object.Ellipsis} {
		if v == singleton.Type().Value() {
			return object.NewPair(object.TypeType.Value(), object.NewTuple(singleton).Value()).Value()
		}
	}
	if v.Type() == object.TypeType || v.Is(object.FunctionType) {
		return object.Null
	}
	if reducer := p.registeredReducer(v.Type()); !reducer.IsNull() {
		return p.call(reducer, v)
	}
	if v.Kind() == object.KindType {
		return object.Null
	}
	if reducer := p.optionalAttr(v, nameReduceEx); !reducer.IsNull() {
		return p.call(reducer, object.Int(p.protocol))
	}
	if reducer := p.optionalAttr(v, nameReduce); !reducer.IsNull() {
		return p.call(reducer)
	}
	p.fail(picklingError, "Can't pickle %s object", v.Type().FullName())
	return object.None
}

func (p *pickler) registeredReducer(cls *object.Type) object.Value {
	if p.dispatchTable.IsNull() {
		p.dispatchTable = p.imported("copyreg", "dispatch_table")
	}
	return p.lookup(p.dispatchTable, cls.Value())
}

func (p *pickler) saveCall(v, function object.Value, args ...object.Value) {
	p.saveReduction(v, []object.Value{function, object.NewTuple(args...).Value()})
}

// saveReduction saves v as the parts that its reducer returned.
func (p *pickler) saveReduction(v object.Value, given []object.Value) {
	parts := [6]object.Value{2: object.None, object.None, object.None, object.None}
	if copy(parts[:], given); len(given) < 2 || len(given) > len(parts) {
		p.fail(picklingError, "tuple returned by __reduce__ must contain 2 through 6 elements")
		return
	}
	function, args, state, items, pairs, setter := parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]
	require := func(ok bool, ordinal, kind string, part object.Value) {
		if !ok {
			p.fail(picklingError, "%s item of the tuple returned by __reduce__ must be %s, not %s", ordinal, kind, part.Type().FullName())
		}
	}
	require(function.IsCallable(), "first", "callable", function)
	require(args.Kind() == object.KindTuple, "second", "a tuple", args)
	require(items.IsNone() || items.IsIterator(), "fourth", "an iterator", items)
	require(pairs.IsNone() || pairs.IsIterator(), "fifth", "an iterator", pairs)
	require(setter.IsNone() || setter.IsCallable(), "sixth", "callable", setter)
	if p.err != nil {
		return
	}
	// If the arguments hold v, it has been made already.
	if p.saveConstruction(v, function, object.Cast[object.Tuple](args)); !p.recall(v, opPop) {
		p.remember(v)
	}
	if !items.IsNone() {
		p.saveItems(v, items, listOps)
	}
	if !pairs.IsNone() {
		p.saveItems(v, pairs, dictOps)
	}
	switch {
	case state.IsNone():
	case setter.IsNone():
		p.savePart(state, v, "state")
		p.emit(opBuild)
	default:
		p.savePart(setter, v, "state setter")
		p.save(v)
		p.savePart(state, v, "state")
		p.emitAll(opTuple2, opReduce, opPop)
	}
}

// saveConstruction has opcodes for the two functions of copyreg that only call __new__.
func (p *pickler) saveConstruction(v, function object.Value, args *object.Tuple) {
	name := ""
	if p.protocol >= 2 {
		if s, ok := p.optionalAttr(function, nameName).OrNone().AsStr(); ok {
			name = s.Text()
		}
	}
	switch name {
	case "__newobj__":
		p.saveNew(v, args.Items())
	case "__newobj_ex__":
		p.saveNewWithKeywords(v, args.Items())
	default:
		p.savePart(function, v, "reconstructor")
		p.savePart(args.Value(), v, "reconstructor arguments")
		p.emit(opReduce)
	}
}

func (p *pickler) saveNew(v object.Value, args []object.Value) {
	if len(args) == 0 {
		p.fail(picklingError, "__newobj__ expected at least 1 argument, got 0")
		return
	}
	if cls := args[0]; cls.Kind() != object.KindType {
		p.fail(picklingError, "first argument to __newobj__() must be a class, not %s", cls.Type().FullName())
	} else if own := cmp.Or(p.optionalAttr(v, nameClass), v.Type().Value()); own != cls {
		p.fail(picklingError, "first argument to __newobj__() must be %s, not %s", own, cls)
	}
	p.savePart(args[0], v, "class")
	p.savePart(object.NewTuple(args[1:]...).Value(), v, "__new__ arguments")
	p.emit(opNewObject)
}

func (p *pickler) saveNewWithKeywords(v object.Value, args []object.Value) {
	if len(args) != 3 {
		p.fail(picklingError, "__newobj_ex__ expected 3 arguments, got %d", len(args))
		return
	}
	switch cls, positional, keywords := args[0], args[1], args[2]; {
	case cls.Kind() != object.KindType:
		p.fail(picklingError, "first argument to __newobj_ex__() must be a class, not %s", cls.Type().FullName())
	case positional.Kind() != object.KindTuple:
		p.fail(picklingError, "second argument to __newobj_ex__() must be a tuple, not %s", positional.Type().FullName())
	case keywords.Kind() != object.KindDict:
		p.fail(picklingError, "third argument to __newobj_ex__() must be a dict, not %s", keywords.Type().FullName())
	case p.protocol >= 4:
		p.savePart(cls, v, "class")
		p.savePart(positional, v, "__new__ arguments")
		p.savePart(keywords, v, "__new__ arguments")
		p.emit(opNewObjectEx)
	default:
		bound := append([]object.Value{p.attr(cls, "__new__"), cls}, object.Cast[object.Tuple](positional).Items()...)
		if partial := p.imported("functools", "partial"); p.err == nil {
			p.savePart(p.result(p.t.CallDict(partial, bound, object.Cast[object.Dict](keywords))), v, "reconstructor")
			p.emitAll(opEmptyTuple, opReduce)
		}
	}
}

// moduleOf returns the name of the module in which v has the given name, after checking that it does.
func (p *pickler) moduleOf(v object.Value, name string) object.Value {
	if strings.Contains(name, "<locals>") && slices.Contains(strings.Split(name, "."), "<locals>") {
		p.fail(picklingError, "Can't pickle local object %s", v)
	}
	moduleName := p.optionalAttr(v, nameModule)
	if p.err != nil {
		return object.None
	} else if moduleName.IsAbsent() {
		moduleName = p.searchModules(v, name)
	}
	module := p.importModule(moduleName)
	if p.err != nil {
		if reason, err := p.t.Str(p.t.ToException(p.err).Value()); err == nil {
			p.explain(picklingError, []*object.Type{object.ImportError, object.ValueError}, "Can't pickle %s: %s", v, reason)
		}
		return object.None
	}
	found := p.nested(module, name)
	if found == v && p.err == nil {
		return moduleName
	}
	fullName := p.text(moduleName, "module name") + "." + name
	p.explain(picklingError, []*object.Type{object.AttributeError}, "Can't pickle %s: it's not found as %s", v, fullName)
	p.fail(picklingError, "Can't pickle %s: it's not the same object as %s", v, fullName)
	return moduleName
}

func (p *pickler) searchModules(v object.Value, name string) object.Value {
	for key, module := range p.t.Interp.Modules.Copy().All {
		if s, ok := key.AsStr(); !ok || s.Text() == "__main__" || s.Text() == "__mp_main__" || module.IsNone() {
			continue
		}
		if p.nested(module, name) == v {
			return key
		}
		p.err = object.Suppress(p.err, object.AttributeError)
	}
	return object.Intern("__main__").Value()
}

// saveGlobal saves v by a name, or if that is Null by its own.
func (p *pickler) saveGlobal(v, name object.Value) {
	if name.IsNull() {
		if name = p.optionalAttr(v, nameQualName); name.IsNull() {
			name = p.attr(v, "__name__")
		}
	}
	dotted := p.text(name, "name")
	module := p.moduleOf(v, dotted)
	if p.protocol >= 2 {
		if code := p.lookup(p.imported("copyreg", "_extension_registry"), object.NewPair(module, name).Value()); !code.IsNull() {
			p.saveExtension(code)
			return
		}
	}
	if p.protocol >= 4 {
		p.save(module)
		p.save(name)
		p.emit(opStackGlobal)
	} else {
		p.saveByAttributes(module, strings.Split(dotted, "."))
	}
	p.remember(v)
}

func (p *pickler) saveExtension(v object.Value) {
	switch code, err := p.t.ToInt(v); {
	case !p.check(err):
	case code <= 0 || code > math.MaxInt32:
		p.fail(object.RuntimeError, "extension code %d is out of range", code)
	case code <= math.MaxUint8:
		p.emitNumber(opExtension1, code, 1)
	case code <= math.MaxUint16:
		p.emitNumber(opExtension2, code, 2)
	default:
		p.emitNumber(opExtension4, code, 4)
	}
}

// saveByAttributes is for the protocols that can name only what a module itself holds.
func (p *pickler) saveByAttributes(module object.Value, path []string) {
	name := object.StrValue(path[len(path)-1])
	if len(path) == 1 {
		if p.fixImports {
			module, name = p.rename("REVERSE_", module, name)
		}
		p.emitLine(opGlobal, p.identifier(module, "module")+"\n"+p.identifier(name, "global"))
		return
	}
	op := byte(opTuple2)
	if p.save(p.imported("builtins", "getattr")); p.protocol < 2 {
		p.emit(opMark)
		op = opTuple
	}
	p.saveByAttributes(module, path[:len(path)-1])
	p.save(name)
	p.emitAll(op, opReduce)
}

func (p *pickler) identifier(v object.Value, role string) string {
	name, encoding := p.text(v, "name"), "ascii"
	if p.protocol == 3 {
		encoding = "utf-8"
	}
	if p.err == nil {
		_, p.err = transcode.Encode(p.t, object.NewStr(name), encoding, "strict")
		p.explain(picklingError, []*object.Type{object.UnicodeEncodeError},
			"can't pickle %s identifier %s using pickle protocol %d", role, v, p.protocol)
	}
	return name
}

package compile

import (
	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// accessOps are the opcodes that load, store and delete one kind of variable, by ast.Context.
type accessOps [3]bc.Op

var (
	fastOps   = accessOps{bc.LoadFast, bc.StoreFast, bc.DeleteFast}
	cellOps   = accessOps{bc.LoadDeref, bc.StoreDeref, bc.DeleteDeref}
	globalOps = accessOps{bc.LoadGlobal, bc.StoreGlobal, bc.DeleteGlobal}
	nameOps   = accessOps{bc.LoadName, bc.StoreName, bc.DeleteName}
)

func (u *unit) load(at ast.Span, name string) { u.variable(at, name, ast.Load) }

func (u *unit) store(at ast.Span, name string) { u.variable(at, name, ast.Store) }

// variable loads, stores or deletes whatever a name refers to.
func (u *unit) variable(at ast.Span, name string, context ast.Context) {
	name = u.scope.Mangle(name)
	binding, inComprehension := u.lexical.Resolve(name)
	loading := context == ast.Load
	inFunction, inClass := u.scope.IsFunctionLike(), u.scope.Kind == scope.Class
	switch {
	case binding == scope.Cell || binding == scope.Free:
		op := cellOps[context]
		if loading && inClass && !u.lexical.Inlined {
			u.op(at, bc.LoadLocals)
			op = bc.LoadFromDictOrDeref
		} else if loading && u.scope.SeesClass {
			u.loadClassDict(at)
			op = bc.LoadFromDictOrDeref
		}
		u.arg(at, op, u.cellIndex(name, binding))
	case binding == scope.Local && (inFunction || inComprehension):
		u.arg(at, fastOps[context], u.locals.Add(name))
	case binding == scope.GlobalImplicit && loading && u.scope.SeesClass:
		u.loadClassDict(at)
		u.arg(at, bc.LoadFromDictOrGlobals, u.names.Add(name))
	case binding == scope.GlobalExplicit || inFunction || inClass && u.lexical.Inlined:
		index := u.names.Add(name)
		if loading {
			index <<= 1
		}
		u.arg(at, globalOps[context], index)
	default:
		u.arg(at, nameOps[context], u.names.Add(name))
	}
}

func (u *unit) bindingOf(name string) scope.Binding {
	binding, _ := u.lexical.Resolve(name)
	return binding
}

func (u *unit) loadClassDict(at ast.Span) {
	u.arg(at, bc.LoadDeref, u.cellIndex(scope.ClassDict, scope.Free))
}

// cellIndex numbers the cells and then the free variables; the assembler turns that into a slot.
func (u *unit) cellIndex(name string, binding scope.Binding) int {
	if binding == scope.Cell {
		return u.cells.Index(name)
	}
	return len(u.cells.List) + u.frees.Index(name)
}

// makeFunction finishes an inner unit and makes a function of it. The values that attributes
// names are on the stack already, the one with the highest bit on top.
func (u *unit) makeFunction(at ast.Span, inner *unit, attributes int) {
	code := inner.finish()
	// Source that is compiled twice, as a finally block is, still makes one code object.
	if first := u.functions[inner.scope]; first != nil {
		code = first
	}
	u.functions[inner.scope] = code
	if frees := inner.frees.List; len(frees) > 0 {
		for _, name := range frees {
			binding := u.bindingOf(name)
			if u.scope.ClassCells.Index(name) >= 0 {
				binding = scope.Cell
			}
			u.arg(at, bc.LoadClosure, u.cellIndex(name, binding))
		}
		u.arg(at, bc.BuildTuple, len(frees))
		attributes |= bc.FunctionClosure
	}
	u.constant(at, code)
	u.op(at, bc.MakeFunction)
	for _, bit := range [...]int{bc.FunctionClosure, bc.FunctionAnnotate, bc.FunctionKwDefaults, bc.FunctionDefaults} {
		if attributes&bit != 0 {
			u.arg(at, bc.SetFunctionAttribute, bit)
		}
	}
}

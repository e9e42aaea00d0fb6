package compile

import (
	"slices"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// nowhere is the location of an instruction that takes its line from the code before it.
var nowhere = ast.Span{Line: -1, Col: -1, EndLine: -1, EndCol: -1}

// unit is a code object in the making.
type unit struct {
	*compiler
	flow.Graph
	arena   *flow.Arena
	parent  *unit
	scope   *scope.Scope
	lexical *scope.Scope // scope, or the comprehension that is being inlined in it
	code    *bc.Code

	names        scope.NameSet
	locals       scope.NameSet
	cells, frees scope.NameSet

	regions          []region
	outermostHandler *flow.Block
	inConditional    int
	annotations      []deferredAnnotation
	nextTicket       int
	staticAttributes scope.NameSet
}

// enter starts the unit of a scope inside u.
func (u *unit) enter(s *scope.Scope, name string, firstLine int32) *unit {
	return u.newUnit(u, s, name, firstLine)
}

func (c *compiler) newUnit(parent *unit, s *scope.Scope, name string, firstLine int32) *unit {
	u := &unit{compiler: c, parent: parent, scope: s, lexical: s, arena: arenas.Get().(*flow.Arena)}
	u.code = &bc.Code{Name: name, QualName: u.qualify(name), Filename: c.Filename}
	u.code.FirstLine, u.code.Flags = int(firstLine), c.Future|scopeFlags(s)
	u.Start(u.arena)
	for _, param := range s.Params {
		u.locals.Add(param)
	}
	u.listCells()
	start := ast.Span{Line: firstLine, EndLine: firstLine}
	if parent == nil {
		start.Line = 0
	}
	u.arg(start, bc.Resume, bc.ResumeAtStart)
	return u
}

func scopeFlags(s *scope.Scope) bc.Flags {
	var flags bc.Flags
	switch {
	case s.Kind == scope.Class:
		return 0
	case s.Generator && s.Coroutine:
		flags = bc.FlagAsyncGenerator
	case s.Generator:
		flags = bc.FlagGenerator
	case s.Coroutine:
		flags = bc.FlagCoroutine
	}
	if s.Kind == scope.Module {
		return flags
	}
	if s.Nested {
		flags |= bc.FlagNested
	}
	if s.Kind == scope.Function && s.Parent.Kind == scope.Class {
		flags |= bc.FlagMethod
	}
	return flags | bc.FlagOptimized | bc.FlagNewLocals
}

// isImplicit reports whether the scope evaluates types, and has no body in the source.
func isImplicit(s *scope.Scope) bool { return s.IsFunctionLike() && s.Kind != scope.Function }

// qualify gives __qualname__.
func (u *unit) qualify(name string) string {
	outer := u.parent
	if outer != nil && isImplicit(outer.scope) {
		outer = outer.parent
	}
	switch {
	case outer == nil || outer.parent == nil:
		return name
	case !isImplicit(u.scope) && outer.scope.BindingOf(outer.scope.Mangle(name)) == scope.GlobalExplicit:
		return name
	case outer.scope.Kind == scope.Function && !outer.scope.IsComprehension():
		return outer.code.QualName + ".<locals>." + name
	}
	return outer.code.QualName + "." + name
}

// listCells numbers the cells and free variables, each in alphabetical order.
func (u *unit) listCells() {
	var cells, frees []string
	for i, name := range u.scope.Names.List {
		symbol := u.scope.Symbols[i]
		if symbol.Binding == scope.Cell || symbol.Flags&scope.InlinedCell != 0 {
			cells = append(cells, name)
		}
		if symbol.IsCaptured() {
			frees = append(frees, name)
		}
	}
	cells = append(cells, u.scope.ClassCells.List...)
	if u.scope.HasConditionalAnnotations {
		cells = append(cells, scope.ConditionalAnnotations)
	}
	slices.Sort(cells)
	slices.Sort(frees)
	for _, name := range cells {
		u.cells.Add(name)
	}
	for _, name := range frees {
		u.frees.Add(name)
	}
}

// finish assembles the unit.
func (u *unit) finish() *bc.Code {
	code := u.code
	code.Names = u.names.List
	u.Assemble(code, u.layOutLocals(), u.Disabled)
	u.arena.Reset()
	arenas.Put(u.arena)
	return code
}

// layOutLocals fills in the names and kinds of the locals, and returns the slots of the cells and
// free variables. A cell that is also a fast local, such as a parameter, has one slot.
func (u *unit) layOutLocals() (cellSlots []int) {
	code := u.code
	names := u.locals.List
	kinds := make([]byte, len(names), len(names)+len(u.cells.List)+len(u.frees.List))
	for i := range names {
		kinds[i] = bc.LocalFast | parameterKind(&code.Body, i)
		if !u.scope.IsFunctionLike() { // only its comprehensions have fast locals
			kinds[i] |= bc.LocalHidden
		}
	}
	for _, name := range u.cells.List {
		slot := u.locals.Index(name)
		if slot < 0 {
			slot = len(names)
			names, kinds = append(names, name), append(kinds, 0)
		}
		kinds[slot] |= bc.LocalCell
		cellSlots = append(cellSlots, slot)
	}
	for _, name := range u.frees.List {
		cellSlots = append(cellSlots, len(names))
		names, kinds = append(names, name), append(kinds, bc.LocalFree)
	}
	code.LocalNames, code.LocalKinds = names, kinds
	return cellSlots
}

func parameterKind(body *bc.Body, i int) byte {
	named := body.ArgCount + body.KwOnlyArgCount
	switch {
	case i < body.PosOnlyArgCount:
		return bc.LocalPositional
	case i < body.ArgCount:
		return bc.LocalPositional | bc.LocalKeyword
	case i < named:
		return bc.LocalKeyword
	case i == named && body.Flags&bc.FlagVarArgs != 0:
		return bc.LocalVariadic | bc.LocalPositional
	case i < body.ParamCount():
		return bc.LocalVariadic | bc.LocalKeyword
	}
	return 0
}

func location(at ast.Span) bc.Location {
	return bc.Location{Line: at.Line, EndLine: at.EndLine, Col: at.Col, EndCol: at.EndCol}
}

// op emits instructions that have no argument.
func (u *unit) op(at ast.Span, ops ...bc.Op) {
	for _, op := range ops {
		u.Emit(location(at), op, 0, nil)
	}
}

func (u *unit) arg(at ast.Span, op bc.Op, arg int) { u.Emit(location(at), op, arg, nil) }

func (u *unit) jump(at ast.Span, op bc.Op, target *flow.Block) { u.Emit(location(at), op, 0, target) }

func (u *unit) constant(at ast.Span, value any) { u.arg(at, bc.LoadConst, u.Consts.Add(value)) }

func (u *unit) integer(at ast.Span, n int) { u.constant(at, int64(n)) }

// nameIndex is the place of an attribute or module name, mangled, among the code's names.
func (u *unit) nameIndex(name string) int { return u.names.Add(u.scope.Mangle(name)) }

// label places a new block here.
func (u *unit) label() *flow.Block {
	b := u.NewBlock()
	u.Place(b)
	return b
}

func (u *unit) protect(at ast.Span, setup bc.Op) *flow.Block { return u.Protect(location(at), setup) }

func (u *unit) unprotect(at ast.Span) { u.Unprotect(location(at)) }

func (u *unit) returnNone() {
	u.constant(nowhere, nil)
	u.op(nowhere, bc.ReturnValue)
}

func namesTuple(names []string) bc.Tuple {
	tuple := make(bc.Tuple, len(names))
	for i, name := range names {
		tuple[i] = name
	}
	return tuple
}

package compile

import (
	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// Annotations are evaluated on demand (PEP 649), by a function whose argument is a member of
// annotationlib.Format. Compiled code supports the formats up to formatFakeGlobals.
const (
	formatValue       = 1
	formatFakeGlobals = 2
)

// deferredAnnotation is an annotated name in a class or module.
type deferredAnnotation struct {
	statement *ast.AnnAssign
	// ticket is put in the set __conditional_annotations__ when the statement runs. It is -1
	// if the statement always runs.
	ticket int
}

// enterEvaluator starts a function that takes a format, and refuses those it does not support.
func (u *unit) enterEvaluator(at ast.Span, s *scope.Scope) *unit {
	f := u.enter(s, s.Name, at.Line)
	f.code.ArgCount, f.code.PosOnlyArgCount = 1, 1
	supported := f.NewBlock()
	f.arg(at, bc.LoadFast, 0)
	f.integer(at, formatFakeGlobals)
	f.arg(at, bc.CompareOp, bc.CompareArg(bc.CompareGT))
	f.jump(at, bc.PopJumpIfFalse, supported)
	f.arg(at, bc.LoadCommonConstant, bc.CommonNotImplementedError)
	f.arg(at, bc.RaiseVarargs, 1)
	f.Place(supported)
	return f
}

// makeEvaluator ends such a function. Its parameter gets its public name only now, so that an
// annotation can mention a variable called format.
func (u *unit) makeEvaluator(at ast.Span, f *unit, attributes int) {
	f.op(at, bc.ReturnValue)
	u.makeFunction(at, f, attributes)
	f.code.LocalNames[0] = "format"
}

// typeExpression evaluates an annotation or default, where *Ts stands for its only item.
func (u *unit) typeExpression(at ast.Span, e ast.Expr) {
	if starred, ok := e.(*ast.Starred); ok {
		u.expression(starred.Value)
		u.arg(at, bc.UnpackSequence, 1)
	} else {
		u.expression(e)
	}
}

// functionAnnotations pushes the function's __annotate__, if it needs one, and returns the attribute.
func (u *unit) functionAnnotations(s *ast.FunctionDef) (attribute int) {
	var f *unit
	count := 0
	add := func(name string, annotation ast.Expr) {
		if count++; f == nil {
			f = u.enterEvaluator(s.Span, u.table.Of(s, scope.OfAnnotations))
		}
		f.constant(s.Span, u.scope.Mangle(name))
		if u.textAnnotations() {
			f.constant(annotation.Pos(), unparse(annotation))
		} else {
			f.typeExpression(s.Span, annotation)
		}
	}
	for param := range scope.AnnotatedParams(s.Args) {
		add(param.Arg, param.Annotation)
	}
	if s.Returns != nil {
		add("return", s.Returns)
	}
	if f == nil {
		return 0
	}
	f.arg(s.Span, bc.BuildMap, count)
	u.makeEvaluator(s.Span, f, 0)
	return bc.FunctionAnnotate
}

// prepareAnnotations makes the collections that the annotated assignments of a body fill.
func (u *unit) prepareAnnotations(at ast.Span) {
	if u.scope.HasConditionalAnnotations {
		u.arg(at, bc.BuildSet, 0)
		u.accessTickets(at, ast.Store)
	}
	if u.textAnnotations() && u.scope.Annotations != nil {
		u.op(at, bc.SetupAnnotations)
	}
}

func (u *unit) accessTickets(at ast.Span, context ast.Context) {
	if u.scope.Kind == scope.Class {
		u.arg(at, cellOps[context], u.cellIndex(scope.ConditionalAnnotations, scope.Cell))
	} else {
		u.arg(at, nameOps[context], u.names.Add(scope.ConditionalAnnotations))
	}
}

func (u *unit) annotatedAssignment(s *ast.AnnAssign) {
	if s.Value != nil {
		u.expression(s.Value)
		u.expression(s.Target)
	} else {
		u.evaluateTarget(s.Target)
	}
	if !s.Simple || u.scope.IsFunctionLike() {
		return
	}
	if u.textAnnotations() {
		u.constant(s.Annotation.Pos(), unparse(s.Annotation))
		u.arg(s.Span, bc.LoadName, u.names.Add("__annotations__"))
		u.constant(s.Span, u.scope.Mangle(s.Target.(*ast.Name).ID))
		u.op(s.Span, bc.StoreSubscr)
		return
	}
	ticket := -1
	if u.scope.Kind == scope.Module || u.inConditional > 0 {
		ticket = u.nextTicket
		u.nextTicket++
		u.accessTickets(s.Span, ast.Load)
		u.integer(s.Span, ticket)
		u.arg(s.Span, bc.SetAdd, 1)
		u.op(s.Span, bc.PopTop)
	}
	u.annotations = append(u.annotations, deferredAnnotation{s, ticket})
}

// evaluateTarget evaluates the parts of a target that is annotated but not assigned.
func (u *unit) evaluateTarget(target ast.Expr) {
	switch e := target.(type) {
	case *ast.Attribute:
		u.discard(e.Value)
	case *ast.Subscript:
		u.discard(e.Value)
		u.discardIndex(e.Slice)
	}
}

func (u *unit) discard(e ast.Expr) {
	if e != nil {
		u.expression(e)
		u.op(e.Pos(), bc.PopTop)
	}
}

func (u *unit) discardIndex(index ast.Expr) {
	switch e := index.(type) {
	case *ast.Slice:
		u.discard(e.Lower)
		u.discard(e.Upper)
		u.discard(e.Step)
	case *ast.Tuple:
		for _, item := range e.Elts {
			u.discardIndex(item)
		}
	default:
		u.discard(e)
	}
}

// defineAnnotate binds the function that evaluates the annotations of a class or module.
func (u *unit) defineAnnotate(at ast.Span, name string) {
	f := u.enterEvaluator(at, u.scope.Annotations)
	f.arg(at, bc.BuildMap, 0)
	for _, annotation := range u.annotations {
		s, skip := annotation.statement, f.NewBlock()
		if annotation.ticket >= 0 {
			f.integer(s.Span, annotation.ticket)
			if u.scope.Kind == scope.Class {
				f.arg(s.Span, bc.LoadDeref, f.cellIndex(scope.ConditionalAnnotations, scope.Free))
			} else {
				f.arg(s.Span, bc.LoadGlobal, f.names.Add(scope.ConditionalAnnotations)<<1)
			}
			f.arg(s.Span, bc.ContainsOp, 0)
			f.jump(s.Span, bc.PopJumpIfFalse, skip)
		}
		f.expression(s.Annotation)
		f.arg(s.Span, bc.Copy, 2)
		f.constant(s.Span, u.scope.Mangle(s.Target.(*ast.Name).ID))
		f.op(at, bc.StoreSubscr)
		f.Place(skip)
	}
	u.makeEvaluator(at, f, 0)
	u.store(at, name)
}

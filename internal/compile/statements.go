package compile

import (
	"strings"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

func (u *unit) statements(body []ast.Stmt) {
	for _, s := range body {
		u.statement(s)
	}
}

func (u *unit) statement(node ast.Stmt) {
	switch s := node.(type) {
	case *ast.ExprStmt:
		u.expressionStatement(s)
	case *ast.Assign:
		u.expression(s.Value)
		for i, target := range s.Targets {
			if i < len(s.Targets)-1 {
				u.arg(s.Span, bc.Copy, 1)
			}
			u.expression(target)
		}
	case *ast.AugAssign:
		u.augmentedAssignment(s)
	case *ast.AnnAssign:
		u.annotatedAssignment(s)
	case *ast.Delete:
		u.expressions(s.Targets)
	case *ast.Pass:
		u.op(s.Span, bc.Nop)
	case *ast.Return:
		u.returnStatement(s)
	case *ast.Break:
		u.leaveLoop(s.Span, true)
	case *ast.Continue:
		u.leaveLoop(s.Span, false)
	case *ast.Raise:
		u.raise(s)
	case *ast.Assert:
		u.assert(s)
	case *ast.Import:
		u.importModules(s)
	case *ast.ImportFrom:
		u.importFrom(s)
	case *ast.FunctionDef:
		u.function(s)
	case *ast.ClassDef:
		u.class(s)
	case *ast.TypeAlias:
		u.typeAlias(s)
	case *ast.Global, *ast.Nonlocal:
	default:
		u.inConditional++
		u.controlStatement(node)
		u.inConditional--
	}
}

func (u *unit) controlStatement(node ast.Stmt) {
	switch s := node.(type) {
	case *ast.If:
		u.ifStatement(s)
	case *ast.While:
		u.whileLoop(s)
	case *ast.For:
		if s.IsAsync {
			u.asyncForLoop(s)
		} else {
			u.forLoop(s)
		}
	case *ast.Try:
		u.try(s)
	case *ast.With:
		u.with(s, s.Items)
	case *ast.Match:
		u.match(s)
	}
}

func (u *unit) expressionStatement(s *ast.ExprStmt) {
	if u.interactive && u.parent == nil {
		u.expression(s.Value)
		u.arg(s.Span, bc.CallIntrinsic1, bc.IntrinsicPrint)
	} else if _, isConstant := s.Value.(*ast.Constant); isConstant {
		u.op(s.Span, bc.Nop)
		return
	} else {
		u.expression(s.Value)
	}
	u.op(nowhere, bc.PopTop)
}

func (u *unit) augmentedAssignment(s *ast.AugAssign) {
	operate := func() {
		u.expression(s.Value)
		u.arg(s.Span, bc.BinaryOp, binaryArgs[s.Op]+bc.BinaryInPlace)
	}
	switch target := s.Target.(type) {
	case *ast.Name:
		u.load(target.Span, target.ID)
		operate()
		u.store(target.Span, target.ID)
	case *ast.Attribute:
		at := attributeSpan(target.Span, target)
		u.expression(target.Value)
		u.arg(target.Span, bc.Copy, 1)
		u.arg(at, bc.LoadAttr, u.nameIndex(target.Attr)<<1)
		operate()
		u.arg(at, bc.Swap, 2)
		u.arg(at, bc.StoreAttr, u.nameIndex(target.Attr))
	case *ast.Subscript:
		u.expression(target.Value)
		operands := 1 + u.index(target.Slice)
		for range operands {
			u.arg(target.Span, bc.Copy, operands)
		}
		u.accessItem(target.Span, operands-1, ast.Load)
		operate()
		for depth := operands + 1; depth > 1; depth-- {
			u.arg(target.Span, bc.Swap, depth)
		}
		u.accessItem(target.Span, operands-1, ast.Store)
	}
}

func (u *unit) raise(s *ast.Raise) {
	operands := 0
	for _, e := range [...]ast.Expr{s.Exc, s.Cause} {
		if e != nil {
			u.expression(e)
			operands++
		}
	}
	u.arg(s.Span, bc.RaiseVarargs, operands)
}

func (u *unit) assert(s *ast.Assert) {
	u.checkAssertion(s)
	if u.Optimize > 0 {
		return
	}
	end := u.NewBlock()
	u.branch(s.Test, true, end)
	u.arg(s.Span, bc.LoadCommonConstant, bc.CommonAssertionError)
	if s.Msg != nil {
		u.expression(s.Msg)
		u.arg(s.Span, bc.Call, 0)
	}
	u.arg(s.Test.Pos(), bc.RaiseVarargs, 1)
	u.Place(end)
}

func (u *unit) importModules(s *ast.Import) {
	for _, alias := range s.Names {
		u.integer(s.Span, 0)
		u.constant(s.Span, nil)
		u.arg(s.Span, bc.ImportName, u.nameIndex(alias.Name))
		_, submodules, dotted := strings.Cut(alias.Name, ".")
		if !dotted || alias.AsName == "" {
			u.store(s.Span, scope.BoundName(alias))
			continue
		}
		// The import gives the top package, and "as" names the innermost module.
		for more := true; more; {
			var name string
			name, submodules, more = strings.Cut(submodules, ".")
			u.arg(s.Span, bc.ImportFrom, u.nameIndex(name))
			if more {
				u.arg(s.Span, bc.Swap, 2)
			} else {
				u.store(s.Span, alias.AsName)
			}
			u.op(s.Span, bc.PopTop)
		}
	}
}

func (u *unit) importFrom(s *ast.ImportFrom) {
	if last := u.lastFuture; isFutureImport(s) && (s.Line > last.Line || s.Line == last.Line && s.Col > last.Col) {
		scope.Fail(s.Span, "from __future__ imports must occur at the beginning of the file")
	}
	names := make(bc.Tuple, len(s.Names))
	for i, alias := range s.Names {
		names[i] = alias.Name
	}
	u.integer(s.Span, s.Level)
	u.constant(s.Span, names)
	u.arg(s.Span, bc.ImportName, u.nameIndex(s.Module))
	if s.Names[0].Name == "*" {
		u.arg(s.Span, bc.CallIntrinsic1, bc.IntrinsicImportStar)
		u.op(nowhere, bc.PopTop)
		return
	}
	for _, alias := range s.Names {
		u.arg(s.Span, bc.ImportFrom, u.nameIndex(alias.Name))
		u.store(s.Span, scope.BoundName(alias))
	}
	u.op(s.Span, bc.PopTop)
}

func (u *unit) ifStatement(s *ast.If) {
	otherwise := u.NewBlock()
	u.branch(s.Test, false, otherwise)
	u.statements(s.Body)
	if len(s.OrElse) == 0 {
		u.Place(otherwise)
		return
	}
	end := u.NewBlock()
	u.jump(nowhere, bc.JumpNoInterrupt, end)
	u.Place(otherwise)
	u.statements(s.OrElse)
	u.Place(end)
}

func (u *unit) whileLoop(s *ast.While) {
	start, otherwise, end := u.label(), u.NewBlock(), u.NewBlock()
	u.branch(s.Test, false, otherwise)
	u.within(s.Span, region{kind: whileLoop, start: start, end: end}, s.Body)
	u.jump(nowhere, bc.Jump, start)
	u.Place(otherwise)
	u.statements(s.OrElse)
	u.Place(end)
}

func (u *unit) forLoop(s *ast.For) {
	exhausted, end := u.NewBlock(), u.NewBlock()
	u.expression(s.Iter)
	u.op(s.Iter.Pos(), bc.GetIter)
	start := u.label()
	u.jump(s.Iter.Pos(), bc.ForIter, exhausted)
	u.op(s.Target.Pos(), bc.Nop) // the target may be on a line of its own
	u.expression(s.Target)
	u.within(s.Span, region{kind: forLoop, start: start, end: end}, s.Body)
	u.jump(nowhere, bc.Jump, start)
	u.Place(exhausted)
	u.op(nowhere, bc.EndFor, bc.PopIter)
	u.statements(s.OrElse)
	u.Place(end)
}

func (u *unit) asyncForLoop(s *ast.For) {
	end := u.NewBlock()
	u.expression(s.Iter)
	u.op(s.Iter.Pos(), bc.GetAIter)
	start := u.label()
	exhausted, received := u.awaitNext(s.Span)
	u.op(s.Span, bc.NotTaken)
	u.expression(s.Target)
	u.within(s.Span, region{kind: forLoop, start: start, end: end}, s.Body)
	u.jump(nowhere, bc.Jump, start)
	u.PlaceHandler(exhausted)
	u.jump(s.Iter.Pos(), bc.EndAsyncFor, received)
	u.statements(s.OrElse)
	u.Place(end)
}

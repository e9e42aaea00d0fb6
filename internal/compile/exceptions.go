package compile

import (
	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

func (u *unit) try(s *ast.Try) {
	if len(s.FinalBody) == 0 {
		u.tryClauses(s)
		return
	}
	end := u.NewBlock()
	raised := u.protect(s.Span, bc.SetupFinally)
	u.pushRegion(s.Span, region{kind: guardedBody, final: s.FinalBody})
	if len(s.Handlers) > 0 {
		u.tryClauses(s)
	} else {
		u.statements(s.Body)
	}
	u.popRegion()
	u.unprotect(nowhere)
	u.within(s.Span, region{kind: finallyBody}, s.FinalBody)
	u.jump(nowhere, bc.JumpNoInterrupt, end)

	restore := u.beginHandling(nowhere, raised)
	u.within(s.Span, region{kind: raisedFinally}, s.FinalBody)
	u.arg(nowhere, bc.Reraise, 0)
	u.endHandling(restore)
	u.Place(end)
}

// beginHandling places a handler, which makes the exception the current one and saves the previous
// one beneath it. It returns the handler that restores the previous one if the handling raises.
func (u *unit) beginHandling(at ast.Span, handler *flow.Block) (restore *flow.Block) {
	u.PlaceHandler(handler)
	restore = u.protect(at, bc.SetupCleanup)
	u.op(at, bc.PushExcInfo)
	return restore
}

func (u *unit) endHandling(restore *flow.Block) {
	u.PlaceHandler(restore)
	u.arg(nowhere, bc.Copy, 3)
	u.op(nowhere, bc.PopExcept)
	u.arg(nowhere, bc.Reraise, 1)
}

// tryClauses compiles a try statement apart from its finally block.
func (u *unit) tryClauses(s *ast.Try) {
	end := u.NewBlock()
	raised := u.protect(s.Span, bc.SetupFinally)
	u.label()
	u.within(s.Span, region{kind: tryBody}, s.Body)
	u.unprotect(nowhere)
	if s.IsStar {
		otherwise := u.NewBlock()
		u.jump(nowhere, bc.JumpNoInterrupt, otherwise)
		u.exceptStarClauses(s, u.beginHandling(nowhere, raised), end)
		u.Place(otherwise)
		u.statements(s.OrElse)
	} else {
		u.statements(s.OrElse)
		u.jump(nowhere, bc.JumpNoInterrupt, end)
		u.exceptClauses(s, u.beginHandling(nowhere, raised), end)
	}
	u.Place(end)
}

func (u *unit) exceptClauses(s *ast.Try, restore, end *flow.Block) {
	u.pushRegion(s.Span, region{kind: exceptClauses})
	for i, clause := range s.Handlers {
		next := u.NewBlock()
		if clause.Type != nil {
			u.expression(clause.Type)
			u.op(clause.Span, bc.CheckExcMatch)
			u.jump(clause.Span, bc.PopJumpIfFalse, next)
		} else if i < len(s.Handlers)-1 {
			scope.Fail(clause.Span, "default 'except:' must be last")
		}
		u.bind(clause.Span, clause.Name)
		var raised *flow.Block
		if clause.Name != "" {
			raised = u.protect(clause.Span, bc.SetupCleanup)
		}
		u.label()
		u.within(clause.Span, region{kind: exceptBody, name: clause.Name}, clause.Body)
		u.leaveRegion(&exit{at: nowhere}, &region{kind: exceptBody, name: clause.Name})
		u.jump(nowhere, bc.JumpNoInterrupt, end)
		if raised != nil {
			u.PlaceHandler(raised)
			u.unbind(nowhere, clause.Name)
			u.arg(nowhere, bc.Reraise, 1)
		}
		u.Place(next)
		u.Handler = restore
	}
	u.popRegion()
	u.arg(nowhere, bc.Reraise, 0)
	u.endHandling(restore)
}

// bind stores the top of the stack, or drops it if there is no name.
func (u *unit) bind(at ast.Span, name string) {
	if name == "" {
		u.op(at, bc.PopTop)
	} else {
		u.store(at, name)
	}
}

// unbind deletes the name of an except clause, which the clause may have deleted already.
func (u *unit) unbind(at ast.Span, name string) {
	if name != "" {
		u.constant(at, nil)
		u.store(at, name)
		u.variable(at, name, ast.Del)
	}
}

// exceptStarClauses runs every clause that matches a part of the group. The stack holds the
// original exception, a list of what the clauses raised, and the part not yet handled.
func (u *unit) exceptStarClauses(s *ast.Try, restore, end *flow.Block) {
	u.pushRegion(s.Span, region{kind: exceptStarClauses})
	u.arg(s.Handlers[0].Span, bc.BuildList, 0)
	u.arg(s.Handlers[0].Span, bc.Copy, 2)
	for _, clause := range s.Handlers {
		unmatched, next := u.NewBlock(), u.NewBlock()
		if clause.Type == nil {
			scope.Fail(clause.Span, "expected one or more exception types")
		}
		u.expression(clause.Type)
		u.op(clause.Span, bc.CheckEGMatch)
		u.arg(clause.Span, bc.Copy, 1)
		u.jump(clause.Span, bc.PopJumpIfNone, unmatched)
		u.bind(clause.Span, clause.Name)

		raised := u.protect(clause.Span, bc.SetupCleanup)
		u.pushRegion(clause.Span, region{kind: exceptStarClauses})
		u.statements(clause.Body)
		u.popRegion()
		u.unprotect(nowhere)
		u.unbind(nowhere, clause.Name)
		u.jump(nowhere, bc.JumpNoInterrupt, next)

		u.PlaceHandler(raised)
		u.unbind(nowhere, clause.Name)
		u.arg(nowhere, bc.ListAppend, 3)
		u.op(nowhere, bc.PopTop)
		u.jump(nowhere, bc.JumpNoInterrupt, next)

		u.Place(unmatched)
		u.op(clause.Span, bc.PopTop)
		u.Place(next)
	}
	u.popRegion()
	u.arg(nowhere, bc.ListAppend, 1)
	u.arg(nowhere, bc.CallIntrinsic2, bc.IntrinsicPrepReraiseStar)
	u.arg(nowhere, bc.Copy, 1)
	leftOver := u.NewBlock()
	u.jump(nowhere, bc.PopJumpIfNotNone, leftOver)
	u.op(nowhere, bc.PopTop)
	u.unprotect(nowhere)
	u.op(nowhere, bc.PopExcept)
	u.jump(nowhere, bc.JumpNoInterrupt, end)

	u.Place(leftOver)
	u.arg(nowhere, bc.Swap, 2)
	u.op(nowhere, bc.PopExcept)
	u.arg(nowhere, bc.Reraise, 0)
	u.endHandling(restore)
}

// with compiles the first of the items around the rest.
func (u *unit) with(s *ast.With, items []*ast.WithItem) {
	item, at := items[0], items[0].ContextExpr.Pos()
	enter, exit := bc.SpecialEnter, bc.SpecialExit
	if s.IsAsync {
		enter, exit = bc.SpecialAEnter, bc.SpecialAExit
	}
	u.expression(item.ContextExpr)
	u.arg(at, bc.Copy, 1)
	u.arg(at, bc.LoadSpecial, exit)
	u.arg(at, bc.Swap, 2)
	u.arg(at, bc.Swap, 3)
	u.arg(at, bc.LoadSpecial, enter)
	u.arg(at, bc.Call, 0)
	if s.IsAsync {
		u.await(at, bc.AwaitAEnter)
	}
	raised := u.protect(at, bc.SetupWith)
	u.label()
	u.pushRegion(at, region{kind: withBody, async: s.IsAsync, at: at})
	if item.OptionalVars != nil {
		u.expression(item.OptionalVars)
	} else {
		u.op(at, bc.PopTop)
	}
	if len(items) > 1 {
		u.with(s, items[1:])
	} else {
		u.statements(s.Body)
	}
	u.popRegion()
	u.unprotect(nowhere)
	u.exitNormally(at, s.IsAsync)
	end := u.NewBlock()
	u.jump(at, bc.Jump, end)
	u.exitWithException(at, s.IsAsync, raised, end)
	u.Place(end)
}

func (u *unit) exitNormally(at ast.Span, async bool) {
	for range 3 {
		u.constant(at, nil)
	}
	u.arg(at, bc.Call, 3)
	if async {
		u.await(at, bc.AwaitAExit)
	}
	u.op(at, bc.PopTop)
}

func (u *unit) exitWithException(at ast.Span, async bool, raised, end *flow.Block) {
	restore, suppressed := u.beginHandling(at, raised), u.NewBlock()
	u.op(at, bc.WithExceptStart)
	if async {
		u.await(at, bc.AwaitAExit)
	}
	u.op(nowhere, bc.ToBool)
	u.jump(nowhere, bc.PopJumpIfTrue, suppressed)
	u.arg(nowhere, bc.Reraise, 2)
	u.Place(suppressed)
	u.op(nowhere, bc.PopTop)
	u.unprotect(nowhere)
	u.op(nowhere, bc.PopExcept, bc.PopTop, bc.PopTop, bc.PopTop)
	u.jump(nowhere, bc.JumpNoInterrupt, end)
	u.endHandling(restore)
}

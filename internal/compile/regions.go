package compile

import (
	"slices"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// maxRegions is CPython's limit on statically nested blocks.
const maxRegions = 21

type regionKind uint8

const (
	whileLoop     regionKind = iota
	forLoop                  // its iterator is on the stack
	tryBody                  // of a statement with except clauses
	guardedBody              // of a statement with a finally block
	finallyBody              // reached without an exception
	raisedFinally            // a finally block, with the exception and the previous one on the stack
	pendingReturn            // a finally block, with the value to return on the stack
	exceptClauses
	exceptStarClauses
	exceptBody // with the previous exception on the stack
	withBody   // with the exit method and its receiver on the stack
	generatorBody
)

// region is a part of the code that return, break and continue must tidy up after on their way out.
type region struct {
	kind       regionKind
	start, end *flow.Block // of a loop
	final      []ast.Stmt  // of a guardedBody
	name       string      // that an exceptBody binds
	async      bool        // of a withBody
	at         ast.Span    // of a withBody
}

func (r *region) isLoop() bool { return r.kind == whileLoop || r.kind == forLoop }

func (u *unit) pushRegion(at ast.Span, r region) {
	depth := len(u.regions)
	for i := range u.regions {
		if u.regions[i].kind == finallyBody {
			depth--
		}
	}
	if depth >= maxRegions {
		scope.Fail(at, "too many statically nested blocks")
	}
	u.regions = append(u.regions, r)
}

func (u *unit) popRegion() { u.regions = u.regions[:len(u.regions)-1] }

// within compiles the statements of a region.
func (u *unit) within(at ast.Span, r region, body []ast.Stmt) {
	u.pushRegion(at, r)
	u.statements(body)
	u.popRegion()
}

// exit is a return, break or continue on its way out through regions.
type exit struct {
	at      ast.Span
	keepTop bool // the value to return is on top of the stack
}

// unwind leaves every region, or those inside the innermost loop, and then runs transfer, which
// receives that loop. The code after the statement is again inside them all.
func (u *unit) unwind(e *exit, toLoop bool, transfer func(loop *region)) {
	regions, handler := u.regions, u.Handler
	var loop *region
	for i := len(regions) - 1; i >= 0 && loop == nil; i-- {
		switch r := &regions[i]; {
		case r.kind == exceptStarClauses:
			scope.Fail(e.at, "'break', 'continue' and 'return' cannot appear in an except* block")
		case toLoop && r.isLoop():
			loop = r
		default:
			u.regions = slices.Clip(regions[:i])
			u.leaveRegion(e, r)
		}
	}
	transfer(loop)
	u.regions, u.Handler = regions, handler
}

func (u *unit) leaveRegion(e *exit, r *region) {
	expose := func() {
		if e.keepTop {
			u.arg(e.at, bc.Swap, 2)
		}
	}
	switch r.kind {
	case forLoop, pendingReturn:
		expose()
		u.op(e.at, bc.PopTop)
	case tryBody:
		u.unprotect(e.at)
	case guardedBody:
		u.unprotect(e.at)
		kind := finallyBody
		if e.keepTop {
			kind = pendingReturn
		}
		u.within(e.at, region{kind: kind}, r.final)
		e.at = nowhere // the statement's line must not seem to run again
	case raisedFinally:
		expose()
		u.op(e.at, bc.PopTop)
		expose()
		u.unprotect(e.at)
		u.op(e.at, bc.PopExcept)
	case exceptBody:
		if r.name != "" {
			u.unprotect(e.at)
		}
		expose()
		u.unprotect(e.at)
		u.op(e.at, bc.PopExcept)
		u.unbind(e.at, r.name)
	case withBody:
		u.unprotect(r.at)
		if e.keepTop {
			u.arg(r.at, bc.Swap, 3)
			u.arg(r.at, bc.Swap, 2)
		}
		u.exitNormally(r.at, r.async)
		e.at = nowhere
	}
}

func (u *unit) returnStatement(s *ast.Return) {
	if !u.scope.IsFunctionLike() {
		scope.Fail(s.Span, "'return' outside function")
	}
	if s.Value != nil && u.code.Flags&bc.FlagAsyncGenerator != 0 {
		scope.Fail(s.Span, "'return' with value in async generator")
	}
	u.checkFinallyExit(s.Span, "return")
	e := exit{at: s.Span}
	var value any
	if literal, ok := s.Value.(*ast.Constant); ok {
		// A constant is loaded last, so nothing on the way out need step round it.
		if value = literalValue(literal.Value); literal.Line == s.Line {
			e.at = literal.Span
		}
	} else if s.Value != nil {
		e.keepTop = true
		u.expression(s.Value)
	}
	if !e.keepTop || s.Value.Pos().Line != s.Line {
		u.op(e.at, bc.Nop)
	}
	u.unwind(&e, false, func(*region) {
		if !e.keepTop {
			u.constant(e.at, value)
		}
		u.op(e.at, bc.ReturnValue)
	})
}

// leaveLoop compiles break or continue.
func (u *unit) leaveLoop(at ast.Span, isBreak bool) {
	keyword, misplaced := "continue", "'continue' not properly in loop"
	if isBreak {
		keyword, misplaced = "break", "'break' outside loop"
	}
	u.checkFinallyExit(at, keyword)
	u.op(at, bc.Nop)
	e := exit{at: at}
	u.unwind(&e, true, func(loop *region) {
		switch {
		case loop == nil:
			scope.Fail(at, "%s", misplaced)
		case isBreak:
			u.leaveRegion(&e, loop)
			u.jump(e.at, bc.Jump, loop.end)
		default:
			u.jump(e.at, bc.Jump, loop.start)
		}
	})
}

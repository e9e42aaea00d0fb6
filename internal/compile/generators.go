package compile

import (
	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// resumableBody compiles a body that ends by returning. In a generator or coroutine, a
// StopIteration that escapes from it becomes a RuntimeError (PEP 479).
func (u *unit) resumableBody(body func()) {
	if u.code.Flags&bc.FlagsResumable == 0 {
		body()
		return
	}
	u.outermostHandler = u.ProtectAll()
	u.pushRegion(nowhere, region{kind: generatorBody})
	body()
	u.popRegion()
	u.PlaceHandler(u.outermostHandler)
	u.arg(nowhere, bc.CallIntrinsic1, bc.IntrinsicStopIterationError)
	u.arg(nowhere, bc.Reraise, 1)
}

func (u *unit) yieldExpression(e *ast.Yield) {
	if !u.scope.IsFunctionLike() {
		scope.Fail(e.Span, "'yield' outside function")
	}
	u.optional(e.Span, e.Value)
	u.yield(e.Span)
}

// yield yields the top of the stack, and leaves what is sent back.
func (u *unit) yield(at ast.Span) {
	if u.code.Flags&bc.FlagAsyncGenerator != 0 {
		u.arg(at, bc.CallIntrinsic1, bc.IntrinsicAsyncGenWrap)
	}
	u.arg(at, bc.YieldValue, 0)
	if u.Handler != nil && u.Handler == u.outermostHandler {
		u.arg(at, bc.Resume, bc.ResumeAfterYield|bc.ResumeOutermost)
	} else {
		u.arg(at, bc.Resume, bc.ResumeAfterYield)
	}
}

func (u *unit) yieldFrom(e *ast.YieldFrom) {
	if !u.scope.IsFunctionLike() {
		scope.Fail(e.Span, "'yield from' outside function")
	}
	if u.scope.Coroutine {
		scope.Fail(e.Span, "'yield from' inside async function")
	}
	u.expression(e.Value)
	u.op(e.Span, bc.GetYieldFromIter)
	u.delegate(e.Span, bc.ResumeAfterYieldFrom)
}

// await awaits the top of the stack.
func (u *unit) await(at ast.Span, origin int) {
	u.arg(at, bc.GetAwaitable, origin)
	u.delegate(at, bc.ResumeAfterAwait)
}

// delegate passes values to and from the iterator on top of the stack, and replaces it with its
// result. It returns the block that receives the result.
func (u *unit) delegate(at ast.Span, resume int) (received *flow.Block) {
	u.constant(at, nil)
	send, received := u.label(), u.NewBlock()
	u.jump(at, bc.Send, received)
	thrown := u.protect(at, bc.SetupFinally)
	u.arg(at, bc.YieldValue, 1)
	u.unprotect(nowhere)
	u.arg(at, bc.Resume, resume)
	u.jump(at, bc.JumpNoInterrupt, send)
	u.PlaceHandler(thrown)
	u.op(at, bc.CleanupThrow)
	u.Place(received)
	u.op(at, bc.EndSend)
	return received
}

// awaitNext pushes the next item of the asynchronous iterator on top of the stack. The caller
// places the handler, with an EndAsyncFor that refers to the other block.
func (u *unit) awaitNext(at ast.Span) (exhausted, received *flow.Block) {
	exhausted = u.protect(at, bc.SetupFinally)
	u.op(at, bc.GetANext)
	received = u.delegate(at, bc.ResumeAfterAwait)
	u.unprotect(at)
	return exhausted, received
}

package compile

import (
	"slices"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// comprehension is a list, set or dict comprehension, or a generator expression.
type comprehension struct {
	ast.Expr
	name       string
	build, add bc.Op
	clauses    []*ast.Comprehension
	key, value ast.Expr
}

func (u *unit) comprehension(c *comprehension) {
	at, s := c.Pos(), u.table.Of(c.Expr, scope.OfBody)
	if s.Inlined {
		u.iterator(c.clauses[0])
		u.inline(c, s)
		return
	}
	f := u.enter(s, c.name, at.Line)
	f.code.ArgCount = 1
	f.resumableBody(func() {
		if !s.Generator {
			f.arg(at, c.build, 0)
		}
		f.arg(at, bc.LoadFast, 0)
		f.clauses(c, 0, 0)
		if s.Generator {
			f.returnNone()
		} else {
			f.op(at, bc.ReturnValue)
		}
	})
	u.makeFunction(at, f, 0)
	u.iterator(c.clauses[0])
	u.arg(at, bc.Call, 0)
	if s.Coroutine && !s.Generator {
		u.await(at, bc.AwaitExpression)
	}
}

func (u *unit) iterator(clause *ast.Comprehension) {
	u.expression(clause.Iter)
	if clause.IsAsync {
		u.op(clause.Iter.Pos(), bc.GetAIter)
	} else {
		u.op(clause.Iter.Pos(), bc.GetIter)
	}
}

// onlyItem is x in "for y in [x]", the idiom for an assignment, or nil.
func onlyItem(clause *ast.Comprehension) ast.Expr {
	var items []ast.Expr
	switch e := clause.Iter.(type) {
	case *ast.List:
		items = e.Elts
	case *ast.Tuple:
		items = e.Elts
	}
	if len(items) != 1 || isStarred(items[0]) || clause.IsAsync {
		return nil
	}
	return items[0]
}

// clauses compiles the clauses from i onwards, beneath which lie that many iterators. The first
// clause's iterator is already on the stack.
func (u *unit) clauses(c *comprehension, i, iterators int) {
	clause := c.clauses[i]
	var start, exhausted, received *flow.Block
	if item := onlyItem(clause); i > 0 && item != nil {
		u.expression(item)
	} else {
		if i > 0 {
			u.iterator(clause)
		}
		iterators++
		if start = u.label(); clause.IsAsync {
			exhausted, received = u.awaitNext(c.Pos())
		} else {
			exhausted = u.NewBlock()
			u.jump(clause.Iter.Pos(), bc.ForIter, exhausted)
		}
	}
	u.expression(clause.Target)
	rejected := u.NewBlock()
	for _, condition := range clause.Ifs {
		u.branch(condition, false, rejected)
	}
	at := c.value.Pos()
	if c.key != nil {
		at = c.key.Pos()
	}
	if i+1 < len(c.clauses) {
		u.clauses(c, i+1, iterators)
	} else {
		at = at.To(c.value.Pos())
		u.produce(at, c, iterators)
	}
	u.Place(rejected)
	if start == nil {
		return
	}
	u.jump(at, bc.Jump, start)
	if clause.IsAsync {
		u.PlaceHandler(exhausted)
		u.jump(c.Pos(), bc.EndAsyncFor, received)
	} else {
		u.Place(exhausted)
		u.op(nowhere, bc.EndFor, bc.PopIter)
	}
}

// produce adds one item to the result.
func (u *unit) produce(at ast.Span, c *comprehension, iterators int) {
	if c.key != nil {
		u.expression(c.key)
	}
	u.expression(c.value)
	if c.add == bc.YieldValue {
		u.yield(at)
		u.op(at, bc.PopTop)
	} else {
		u.arg(at, c.add, iterators+1)
	}
}

// inline runs a comprehension in the enclosing frame. The variables that it shadows wait on the
// stack, beneath the result, and are restored however it ends.
func (u *unit) inline(c *comprehension, s *scope.Scope) {
	at := c.Pos()
	u.lexical = s
	defer func() { u.lexical = s.Parent }()
	var saved []int
	for i, name := range s.Names.List {
		if symbol := s.Symbols[i]; symbol.IsComprehensionVariable() {
			saved = append(saved, u.locals.Add(name))
			u.arg(at, bc.LoadFastAndClear, u.locals.Index(name))
			if symbol.Binding == scope.Cell {
				u.arg(at, bc.MakeCell, u.cellIndex(name, scope.Cell))
			}
		}
	}
	run := func() {
		u.arg(at, c.build, 0)
		u.arg(at, bc.Swap, 2)
		u.clauses(c, 0, 0)
	}
	if len(saved) == 0 {
		run()
		return
	}
	// Each swap exchanges the last saved value with the iterator or the result.
	restore := func() {
		u.arg(at, bc.Swap, len(saved)+1)
		for _, slot := range slices.Backward(saved) {
			u.arg(at, bc.StoreFastMaybeNull, slot)
		}
	}
	u.arg(at, bc.Swap, len(saved)+1)
	raised, end := u.protect(at, bc.SetupFinally), u.NewBlock()
	run()
	u.unprotect(nowhere)
	u.jump(nowhere, bc.JumpNoInterrupt, end)
	u.PlaceHandler(raised)
	u.arg(nowhere, bc.Swap, 2)
	u.op(nowhere, bc.PopTop)
	restore()
	u.arg(nowhere, bc.Reraise, 0)
	u.Place(end)
	restore()
}

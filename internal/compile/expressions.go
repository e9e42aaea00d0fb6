package compile

import (
	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/text"
)

var binaryArgs = [...]int{
	ast.Add: bc.BinaryAdd, ast.Sub: bc.BinarySubtract, ast.Mult: bc.BinaryMultiply,
	ast.MatMult: bc.BinaryMatMultiply, ast.Div: bc.BinaryTrueDivide, ast.Modulo: bc.BinaryRemainder,
	ast.Pow: bc.BinaryPower, ast.LShift: bc.BinaryLShift, ast.RShift: bc.BinaryRShift,
	ast.BitOr: bc.BinaryOr, ast.BitXor: bc.BinaryXor, ast.BitAnd: bc.BinaryAnd, ast.FloorDiv: bc.BinaryFloorDivide,
}

var comparisons = [...]int{
	ast.Eq: bc.CompareEQ, ast.NotEq: bc.CompareNE, ast.Lt: bc.CompareLT,
	ast.LtE: bc.CompareLE, ast.Gt: bc.CompareGT, ast.GtE: bc.CompareGE,
}

// literalValue converts the value of a Constant node. A tree that a program built may already
// hold the tuples and frozensets of package bytecode.
func literalValue(value any) any {
	switch v := value.(type) {
	case ast.Bytes:
		return bc.Bytes(v)
	case ast.Ellipsis:
		return bc.Ellipsis{}
	}
	return value
}

func (u *unit) expressions(nodes []ast.Expr) {
	for _, e := range nodes {
		u.expression(e)
	}
}

// optional pushes a value, or None if there is no expression.
func (u *unit) optional(at ast.Span, e ast.Expr) {
	if e == nil {
		u.constant(at, nil)
	} else {
		u.expression(e)
	}
}

// expression pushes a value or, if the node is a target, stores or deletes it.
func (u *unit) expression(node ast.Expr) {
	switch e := node.(type) {
	case *ast.Name:
		if e.ID == "__debug__" {
			u.constant(e.Span, u.Optimize == 0)
		} else {
			u.variable(e.Span, e.ID, e.Ctx)
		}
	case *ast.Constant:
		u.constant(e.Span, literalValue(e.Value))
	case *ast.Attribute:
		u.attribute(e)
	case *ast.Call:
		u.call(e)
	case *ast.Subscript:
		if e.Ctx == ast.Load {
			u.checkSubscript(e)
		}
		u.expression(e.Value)
		if e.Ctx == ast.Del {
			u.expression(e.Slice)
			u.op(e.Span, bc.DeleteSubscr)
		} else {
			u.accessItem(e.Span, u.index(e.Slice), e.Ctx)
		}
	case *ast.Slice:
		u.slice(e)
	case *ast.BinOp:
		if formatted := percentAsFString(e); formatted != nil {
			u.joinedString(formatted)
			return
		}
		u.expression(e.Left)
		u.expression(e.Right)
		u.arg(e.Span, bc.BinaryOp, binaryArgs[e.Op])
	case *ast.UnaryOp:
		u.unaryOperator(e)
	case *ast.BoolOp:
		u.booleanOperator(e)
	case *ast.Compare:
		u.compare(e)
	case *ast.IfExp:
		otherwise, end := u.NewBlock(), u.NewBlock()
		u.branch(e.Test, false, otherwise)
		u.expression(e.Body)
		u.jump(nowhere, bc.JumpNoInterrupt, end)
		u.Place(otherwise)
		u.expression(e.OrElse)
		u.Place(end)
	case *ast.NamedExpr:
		u.expression(e.Value)
		u.arg(e.Span, bc.Copy, 1)
		u.expression(e.Target)
	case *ast.Lambda:
		u.lambda(e)
	case *ast.Tuple:
		u.sequence(e.Span, e.Elts, e.Ctx, bc.BuildTuple)
	case *ast.List:
		u.sequence(e.Span, e.Elts, e.Ctx, bc.BuildList)
	case *ast.Set:
		u.display(e.Span, 0, e.Elts, bc.BuildSet)
	case *ast.Dict:
		u.dict(e)
	case *ast.Starred:
		if e.Ctx == ast.Store {
			scope.Fail(e.Span, "starred assignment target must be in a list or tuple")
		}
		scope.Fail(e.Span, "can't use starred expression here")
	case *ast.ListComp:
		u.comprehension(&comprehension{e, "<listcomp>", bc.BuildList, bc.ListAppend, e.Generators, nil, e.Elt})
	case *ast.SetComp:
		u.comprehension(&comprehension{e, "<setcomp>", bc.BuildSet, bc.SetAdd, e.Generators, nil, e.Elt})
	case *ast.DictComp:
		u.comprehension(&comprehension{e, "<dictcomp>", bc.BuildMap, bc.MapAdd, e.Generators, e.Key, e.Value})
	case *ast.GeneratorExp:
		u.comprehension(&comprehension{e, "<genexpr>", bc.Nop, bc.YieldValue, e.Generators, nil, e.Elt})
	case *ast.JoinedStr:
		u.joinedString(e)
	case *ast.FormattedValue:
		u.formattedValue(e)
	case *ast.TemplateStr:
		u.template(e)
	case *ast.Interpolation:
		u.interpolation(e)
	case *ast.Yield:
		u.yieldExpression(e)
	case *ast.YieldFrom:
		u.yieldFrom(e)
	case *ast.Await:
		u.expression(e.Value)
		u.await(e.Span, bc.AwaitExpression)
	}
}

// attributeSpan starts a location at the attribute's name if that is on a later line, so that each
// link of a chain of calls is traced on its own line.
func attributeSpan(at ast.Span, e *ast.Attribute) ast.Span {
	if at.Line == e.EndLine {
		return at
	}
	at.Line, at.Col = e.EndLine, e.EndCol-int32(text.RuneCount(e.Attr))
	if at.Col < 0 {
		at.Col, at.EndCol = -1, -1
	}
	if at.EndLine = max(at.Line, at.EndLine); at.Line == at.EndLine {
		at.EndCol = max(at.Col, at.EndCol)
	}
	return at
}

func (u *unit) attribute(e *ast.Attribute) {
	if e.Ctx == ast.Load {
		u.loadAttribute(e, 0)
		return
	}
	op := bc.DeleteAttr
	if e.Ctx == ast.Store {
		op = bc.StoreAttr
		u.noteStaticAttribute(e)
	}
	u.expression(e.Value)
	u.arg(attributeSpan(e.Span, e), op, u.nameIndex(e.Attr))
}

// loadAttribute pushes an attribute and, if method is 1, the receiver to call it with.
func (u *unit) loadAttribute(e *ast.Attribute, method int) {
	if call := u.superCall(e); call != nil {
		u.loadSuperAttribute(e, call, method)
		return
	}
	u.expression(e.Value)
	u.arg(attributeSpan(e.Span, e), bc.LoadAttr, u.nameIndex(e.Attr)<<1|method)
}

// constantSlice is the value of a slice whose parts are all literals.
func constantSlice(e *ast.Slice) (bc.SliceConst, bool) {
	var parts [3]any
	for i, part := range [...]ast.Expr{e.Lower, e.Upper, e.Step} {
		if literal, ok := part.(*ast.Constant); ok {
			parts[i] = literalValue(literal.Value)
		} else if part != nil {
			return bc.SliceConst{}, false
		}
	}
	return bc.SliceConst{Start: parts[0], Stop: parts[1], Step: parts[2]}, true
}

func (u *unit) slice(e *ast.Slice) {
	if value, ok := constantSlice(e); ok {
		u.constant(e.Span, value)
		return
	}
	u.optional(e.Span, e.Lower)
	u.optional(e.Span, e.Upper)
	if e.Step == nil {
		u.arg(e.Span, bc.BuildSlice, 2)
		return
	}
	u.expression(e.Step)
	u.arg(e.Span, bc.BuildSlice, 3)
}

// index pushes a subscript, as one value or as the two ends of a slice, and returns how many.
func (u *unit) index(index ast.Expr) int {
	if e, ok := index.(*ast.Slice); ok && e.Step == nil {
		if _, isConstant := constantSlice(e); !isConstant {
			u.optional(e.Span, e.Lower)
			u.optional(e.Span, e.Upper)
			return 2
		}
	}
	u.expression(index)
	return 1
}

// accessItem loads or stores what index selected.
func (u *unit) accessItem(at ast.Span, indices int, context ast.Context) {
	switch {
	case indices == 2 && context == ast.Load:
		u.op(at, bc.BinarySlice)
	case indices == 2:
		u.op(at, bc.StoreSlice)
	case context == ast.Load:
		u.arg(at, bc.BinaryOp, bc.BinarySubscript)
	default:
		u.op(at, bc.StoreSubscr)
	}
}

func (u *unit) unaryOperator(e *ast.UnaryOp) {
	u.expression(e.Operand)
	switch e.Op {
	case ast.Not:
		u.op(e.Span, bc.ToBool, bc.UnaryNot)
	case ast.Invert:
		u.op(e.Span, bc.UnaryInvert)
	case ast.USub:
		u.op(e.Span, bc.UnaryNegative)
	case ast.UAdd:
		u.arg(e.Span, bc.CallIntrinsic1, bc.IntrinsicUnaryPositive)
	}
}

func (u *unit) booleanOperator(e *ast.BoolOp) {
	decided, end := bc.JumpIfFalse, u.NewBlock()
	if e.Op == ast.Or {
		decided = bc.JumpIfTrue
	}
	last := len(e.Values) - 1
	for _, value := range e.Values[:last] {
		u.expression(value)
		u.jump(e.Span, decided, end)
		u.op(e.Span, bc.PopTop)
	}
	u.expression(e.Values[last])
	u.Place(end)
}

func (u *unit) comparison(at ast.Span, op ast.CmpOperator) {
	switch op {
	case ast.Is, ast.IsNot:
		u.arg(at, bc.IsOp, int(op-ast.Is))
	case ast.In, ast.NotIn:
		u.arg(at, bc.ContainsOp, int(op-ast.In))
	default:
		u.arg(at, bc.CompareOp, bc.CompareArg(comparisons[op]))
	}
}

// chain evaluates comparisons in turn. Each but the last leaves its right operand beneath its
// result, and is followed by test.
func (u *unit) chain(e *ast.Compare, test func()) {
	u.checkIdentityTests(e)
	u.expression(e.Left)
	for i, op := range e.Ops {
		u.expression(e.Comparators[i])
		if i == len(e.Ops)-1 {
			u.comparison(e.Span, op)
			return
		}
		u.arg(e.Span, bc.Swap, 2)
		u.arg(e.Span, bc.Copy, 2)
		u.comparison(e.Span, op)
		test()
	}
}

func (u *unit) compare(e *ast.Compare) {
	if len(e.Ops) == 1 {
		u.chain(e, nil)
		return
	}
	failed, end := u.NewBlock(), u.NewBlock()
	u.chain(e, func() {
		u.arg(e.Span, bc.Copy, 1)
		u.jumpIf(e.Span, false, failed)
		u.op(e.Span, bc.PopTop)
	})
	u.jump(nowhere, bc.JumpNoInterrupt, end)
	u.Place(failed)
	u.arg(e.Span, bc.Swap, 2)
	u.op(e.Span, bc.PopTop)
	u.Place(end)
}

// jumpIf pops a value and jumps if it has the given truth.
func (u *unit) jumpIf(at ast.Span, truth bool, target *flow.Block) {
	u.op(at, bc.ToBool)
	if truth {
		u.jump(at, bc.PopJumpIfTrue, target)
	} else {
		u.jump(at, bc.PopJumpIfFalse, target)
	}
}

// branch jumps if a condition has the given truth. It tests the truth of no operand twice.
func (u *unit) branch(condition ast.Expr, truth bool, target *flow.Block) {
	switch e := condition.(type) {
	case *ast.UnaryOp:
		if e.Op == ast.Not && u.Disabled&flow.PassNamed("merge-not") == 0 {
			u.branch(e.Operand, !truth, target)
			return
		}
	case *ast.BoolOp:
		deciding, decided := e.Op == ast.Or, target
		if deciding != truth {
			decided = u.NewBlock()
		}
		last := len(e.Values) - 1
		for _, value := range e.Values[:last] {
			u.branch(value, deciding, decided)
		}
		u.branch(e.Values[last], truth, target)
		if decided != target {
			u.Place(decided)
		}
		return
	case *ast.IfExp:
		otherwise, end := u.NewBlock(), u.NewBlock()
		u.branch(e.Test, false, otherwise)
		u.branch(e.Body, truth, target)
		u.jump(nowhere, bc.JumpNoInterrupt, end)
		u.Place(otherwise)
		u.branch(e.OrElse, truth, target)
		u.Place(end)
		return
	case *ast.Compare:
		if len(e.Ops) > 1 {
			u.branchOnChain(e, truth, target)
			return
		}
	}
	u.expression(condition)
	u.jumpIf(condition.Pos(), truth, target)
}

func (u *unit) branchOnChain(e *ast.Compare, truth bool, target *flow.Block) {
	failed, end := u.NewBlock(), u.NewBlock()
	u.chain(e, func() { u.jumpIf(e.Span, false, failed) })
	u.jumpIf(e.Span, truth, target)
	u.jump(nowhere, bc.JumpNoInterrupt, end)
	u.Place(failed)
	u.op(e.Span, bc.PopTop)
	if !truth {
		u.jump(nowhere, bc.Jump, target)
	}
	u.Place(end)
}

package compile

import (
	"slices"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// maxStackItems is the most values that a display or call piles up on the stack. A longer one is
// built an item at a time, which keeps frames small.
const maxStackItems = 30

func isStarred(e ast.Expr) bool {
	_, ok := e.(*ast.Starred)
	return ok
}

// isLiteral reports whether the optimiser is all but sure to make e one constant.
func isLiteral(node ast.Expr) bool {
	switch e := node.(type) {
	case *ast.UnaryOp:
		return isLiteral(e.Operand)
	case *ast.Tuple:
		return allLiteral(e.Elts)
	}
	_, ok := node.(*ast.Constant)
	return ok
}

func allLiteral(items []ast.Expr) bool {
	return !slices.ContainsFunc(items, func(e ast.Expr) bool { return !isLiteral(e) })
}

func (u *unit) sequence(at ast.Span, items []ast.Expr, context ast.Context, build bc.Op) {
	switch context {
	case ast.Load:
		u.display(at, 0, items, build)
	case ast.Store:
		u.unpack(at, len(items), func(i int) bool { return isStarred(items[i]) }, "expression", "assignment")
		for _, target := range items {
			if starred, ok := target.(*ast.Starred); ok {
				target = starred.Value
			}
			u.expression(target)
		}
	case ast.Del:
		u.expressions(items)
	}
}

// unpack spreads a sequence into count values, of which one may be starred. The nouns are for messages.
func (u *unit) unpack(at ast.Span, count int, starred func(int) bool, item, whole string) {
	op, arg := bc.UnpackSequence, count
	for i := range count {
		if !starred(i) {
			continue
		}
		if op == bc.UnpackEx {
			scope.Fail(at, "multiple starred %ss in %s", item, whole)
		}
		if i > 0xff {
			scope.Fail(at, "too many expressions in star-unpacking %s", whole)
		}
		op, arg = bc.UnpackEx, (count-i-1)<<8|i
	}
	u.arg(at, op, arg)
}

// display builds a tuple, list or set of the pushed values on top of the stack and the items.
func (u *unit) display(at ast.Span, pushed int, items []ast.Expr, build bc.Op) {
	direct := slices.IndexFunc(items, isStarred)
	if pushed+len(items) > maxStackItems && (pushed > 0 || !allLiteral(items)) {
		direct = 0
	}
	if direct < 0 {
		u.expressions(items)
		u.arg(at, build, pushed+len(items))
		return
	}
	start, add, extend := bc.BuildList, bc.ListAppend, bc.ListExtend
	if build == bc.BuildSet {
		start, add, extend = bc.BuildSet, bc.SetAdd, bc.SetUpdate
	}
	u.expressions(items[:direct])
	u.arg(at, start, pushed+direct)
	for _, item := range items[direct:] {
		if starred, ok := item.(*ast.Starred); ok {
			u.expression(starred.Value)
			u.arg(at, extend, 1)
		} else {
			u.expression(item)
			u.arg(at, add, 1)
		}
	}
	if build == bc.BuildTuple {
		u.arg(at, bc.CallIntrinsic1, bc.IntrinsicListToTuple)
	}
}

func (u *unit) dict(e *ast.Dict) {
	u.mapping(e.Span, len(e.Keys), bc.DictUpdate, func(i int) bool { return e.Keys[i] == nil }, func(i int) {
		if e.Keys[i] != nil {
			u.expression(e.Keys[i])
		}
		u.expression(e.Values[i])
	})
}

// mapping builds a dict of count entries. Push pushes the key and value of one, or just the mapping
// of one that is unpacked, which merge then adds.
func (u *unit) mapping(at ast.Span, count int, merge bc.Op, unpacked func(int) bool, push func(int)) {
	for start := 0; start == 0 || start < count; {
		end := start
		for end < count && !unpacked(end) {
			end++
		}
		if start == 0 || end > start {
			u.pairs(at, start, end, push)
			if start > 0 {
				u.arg(at, merge, 1)
			}
		}
		if end < count {
			push(end)
			u.arg(at, merge, 1)
		}
		start = end + 1
	}
}

// pairs builds a dict of the entries from start to end.
func (u *unit) pairs(at ast.Span, start, end int, push func(int)) {
	long := 2*(end-start) > maxStackItems
	if long {
		u.arg(at, bc.BuildMap, 0)
	}
	for i := start; i < end; i++ {
		if push(i); long {
			u.arg(at, bc.MapAdd, 1)
		}
	}
	if !long {
		u.arg(at, bc.BuildMap, end-start)
	}
}

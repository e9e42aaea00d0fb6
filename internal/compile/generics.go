package compile

import (
	"math/bits"
	"slices"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

// A generic definition (PEP 695) is made inside a function of its own, which binds the type
// parameters and is called at once.

// enterGeneric starts that function.
func (u *unit) enterGeneric(node ast.Node, name string, firstLine int32) *unit {
	return u.enter(u.table.Of(node, scope.OfTypeParams), "<generic parameters of "+name+">", firstLine)
}

// callGeneric ends that function and calls it with the top values of the stack, at most two.
func (u *unit) callGeneric(at ast.Span, g *unit, arguments int) {
	g.code.ArgCount = arguments
	g.op(nowhere, bc.ReturnValue)
	if arguments == 2 {
		u.arg(at, bc.Swap, 2)
	}
	u.makeFunction(at, g, 0)
	if arguments == 0 {
		u.op(at, bc.PushNull)
		u.arg(at, bc.Call, 0)
	} else {
		u.arg(at, bc.Swap, arguments+1)
		u.arg(at, bc.Call, arguments-1)
	}
}

func (u *unit) genericFunction(s *ast.FunctionDef, firstLine int32, defaults int) {
	g := u.enterGeneric(s, s.Name, firstLine)
	g.typeParams(s.TypeParams)
	arguments := bits.OnesCount(uint(defaults))
	for i := range arguments {
		g.arg(s.Span, bc.LoadFast, i)
	}
	g.plainFunction(s, firstLine, defaults)
	g.arg(s.Span, bc.Swap, 2)
	g.arg(s.Span, bc.CallIntrinsic2, bc.IntrinsicSetFunctionTypeParams)
	u.callGeneric(s.Span, g, arguments)
}

func (u *unit) genericClass(s *ast.ClassDef, firstLine int32) {
	g := u.enterGeneric(s, s.Name, firstLine)
	g.typeParams(s.TypeParams)
	g.store(s.Span, scope.TypeParams)
	g.beginClass(s, firstLine)
	g.load(s.Span, scope.TypeParams)
	g.arg(s.Span, bc.CallIntrinsic1, bc.IntrinsicSubscriptGeneric)
	g.store(s.Span, scope.GenericBase)
	bases := append(slices.Clip(s.Bases), &ast.Name{Span: s.Span, ID: scope.GenericBase})
	g.callWith(s.Span, 2, bases, s.Keywords)
	u.callGeneric(s.Span, g, 0)
}

func (u *unit) typeAlias(s *ast.TypeAlias) {
	name, maker := s.Name.(*ast.Name).ID, u
	if len(s.TypeParams) > 0 {
		maker = u.enterGeneric(s, name, s.Line)
		maker.constant(s.Span, name)
		maker.typeParams(s.TypeParams)
	} else {
		u.constant(s.Span, name)
		u.constant(s.Span, nil)
	}
	maker.lazyType(s.Span, u.table.Of(s, scope.OfBody), s.Value)
	maker.arg(s.Span, bc.BuildTuple, 3)
	maker.arg(s.Span, bc.CallIntrinsic1, bc.IntrinsicTypeAlias)
	if maker != u {
		u.callGeneric(s.Span, maker, 0)
	}
	u.store(s.Span, name)
}

// lazyType pushes a function that evaluates a bound, a default or the value of an alias.
func (u *unit) lazyType(at ast.Span, s *scope.Scope, value ast.Expr) {
	u.constant(at, bc.Tuple{int64(formatValue)})
	f := u.enterEvaluator(at, s)
	f.typeExpression(at, value)
	u.makeEvaluator(at, f, bc.FunctionDefaults)
}

// typeParams binds the type parameters and pushes a tuple of them.
func (u *unit) typeParams(params []ast.TypeParam) {
	seenDefault := false
	for _, param := range params {
		at := param.Pos()
		_, name, bound, defaultValue := scope.TypeParamParts(param)
		u.constant(at, name)
		u.newTypeParam(param, bound)
		if defaultValue != nil {
			seenDefault = true
			u.lazyType(defaultValue.Pos(), u.table.Of(param, scope.OfDefault), defaultValue)
			u.arg(at, bc.CallIntrinsic2, bc.IntrinsicSetTypeParamDefault)
		} else if seenDefault {
			scope.Fail(at, "non-default type parameter '%s' follows default type parameter", name)
		}
		u.arg(at, bc.Copy, 1)
		u.store(at, name)
	}
	u.arg(params[0].Pos(), bc.BuildTuple, len(params))
}

// newTypeParam turns the name on top of the stack into a type parameter.
func (u *unit) newTypeParam(param ast.TypeParam, bound ast.Expr) {
	op, intrinsic := bc.CallIntrinsic1, bc.IntrinsicTypeVar
	switch param.(type) {
	case *ast.ParamSpec:
		intrinsic = bc.IntrinsicParamSpec
	case *ast.TypeVarTuple:
		intrinsic = bc.IntrinsicTypeVarTuple
	}
	if bound != nil {
		u.lazyType(bound.Pos(), u.table.Of(param, scope.OfBound), bound)
		op, intrinsic = bc.CallIntrinsic2, bc.IntrinsicTypeVarWithBound
		if _, isTuple := bound.(*ast.Tuple); isTuple {
			intrinsic = bc.IntrinsicTypeVarWithConstraints
		}
	}
	u.arg(param.Pos(), op, intrinsic)
}

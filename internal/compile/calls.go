package compile

import (
	"slices"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/compile/scope"
	ast "github.com/krait/krait/internal/syntax"
)

func (u *unit) call(e *ast.Call) {
	if method, ok := e.Func.(*ast.Attribute); ok && !needsUnpacking(1, e.Args, e.Keywords) && !u.isImported(method.Value) {
		u.checkKeywords(e.Keywords)
		u.loadAttribute(method, 1)
		u.directCall(attributeSpan(method.Span, method), attributeSpan(e.Span, method), 0, e.Args, e.Keywords)
		return
	}
	u.checkCallable(e.Func)
	u.expression(e.Func)
	end := u.inlineConsumer(e)
	if last := u.Last(); last != nil && last.Op == bc.LoadGlobal {
		last.Arg |= 1
	} else {
		u.op(e.Func.Pos(), bc.PushNull)
	}
	u.callWith(e.Span, 0, e.Args, e.Keywords)
	if end != nil {
		u.Place(end)
	}
}

// isImported guesses whether e is a module, whose functions are not methods.
func (u *unit) isImported(e ast.Expr) bool {
	name, ok := e.(*ast.Name)
	return ok && u.table.Top.FlagsOf(name.ID)&scope.Imported != 0
}

func isUnpacked(k *ast.Keyword) bool { return k.Arg == "" }

// needsUnpacking reports whether the arguments must go in a tuple and a dict.
func needsUnpacking(extra int, args []ast.Expr, keywords []*ast.Keyword) bool {
	return extra+len(args)+2*len(keywords) > maxStackItems ||
		slices.ContainsFunc(args, isStarred) || slices.ContainsFunc(keywords, isUnpacked)
}

func (u *unit) checkKeywords(keywords []*ast.Keyword) {
	var seen scope.NameSet
	for _, keyword := range keywords {
		if count := len(seen.List); len(keywords) > 1 && !isUnpacked(keyword) && seen.Add(keyword.Arg) < count {
			scope.Fail(keyword.Span, "keyword argument repeated: %s", keyword.Arg)
		}
	}
}

// callWith calls what lies beneath a null and the pushed arguments.
func (u *unit) callWith(at ast.Span, pushed int, args []ast.Expr, keywords []*ast.Keyword) {
	u.checkKeywords(keywords)
	if !needsUnpacking(0, args, keywords) {
		u.directCall(at, at, pushed, args, keywords)
		return
	}
	if pushed == 0 && len(args) == 1 && isStarred(args[0]) {
		u.expression(args[0].(*ast.Starred).Value)
	} else {
		u.display(at, pushed, args, bc.BuildTuple)
	}
	if len(keywords) == 0 {
		u.op(at, bc.PushNull)
	} else {
		u.mapping(at, len(keywords), bc.DictMerge, func(i int) bool { return isUnpacked(keywords[i]) }, func(i int) {
			if !isUnpacked(keywords[i]) {
				u.constant(at, keywords[i].Arg)
			}
			u.expression(keywords[i].Value)
		})
	}
	u.op(at, bc.CallFunctionEx)
}

func (u *unit) directCall(namesAt, at ast.Span, pushed int, args []ast.Expr, keywords []*ast.Keyword) {
	u.expressions(args)
	if len(keywords) == 0 {
		u.arg(at, bc.Call, pushed+len(args))
		return
	}
	names := make(bc.Tuple, len(keywords))
	for i, keyword := range keywords {
		names[i] = keyword.Arg
		u.expression(keyword.Value)
	}
	u.constant(namesAt, names)
	u.arg(at, bc.CallKW, pushed+len(args)+len(keywords))
}

// superCall is the call in super().name, if LoadSuperAttr can do without the super object.
func (u *unit) superCall(e *ast.Attribute) *ast.Call {
	call, ok := e.Value.(*ast.Call)
	if !ok {
		return nil
	}
	if name, ok := call.Func.(*ast.Name); !ok || name.ID != "super" || e.Attr == "__class__" ||
		u.bindingOf("super") != scope.GlobalImplicit || u.table.Top.Lookup("super") != nil ||
		len(call.Keywords) > 0 || slices.ContainsFunc(call.Args, isStarred) {
		return nil
	}
	if len(call.Args) == 2 || len(call.Args) == 0 && u.code.ArgCount > 0 && u.bindingOf(scope.ClassCell) == scope.Free {
		return call
	}
	return nil
}

func (u *unit) loadSuperAttribute(e *ast.Attribute, call *ast.Call, method int) {
	const explicitArguments = 2
	u.expression(call.Func)
	flags := method
	if len(call.Args) > 0 {
		u.expressions(call.Args)
		flags |= explicitArguments
	} else {
		u.load(call.Span, scope.ClassCell)
		u.load(call.Span, u.locals.List[0])
	}
	u.arg(e.Span, bc.LoadSuperAttr, u.nameIndex(e.Attr)<<2|flags)
	u.op(attributeSpan(e.Span, e), bc.Nop)
}

// inlineConsumer writes any, all or tuple of a generator expression as a loop, to be used when the
// function on top of the stack is indeed that builtin. It returns the block where the loop's result
// joins that of the ordinary call, or nil.
func (u *unit) inlineConsumer(e *ast.Call) (end *flow.Block) {
	name, ok := e.Func.(*ast.Name)
	if !ok || len(e.Args) != 1 || len(e.Keywords) > 0 {
		return nil
	}
	builtin := slices.Index([]string{bc.CommonTuple: "tuple", bc.CommonAll: "all", bc.CommonAny: "any"}, name.ID)
	generator, ok := e.Args[0].(*ast.GeneratorExp)
	// The generator is compiled twice, so nested ones would double the code at each level.
	if !ok || builtin < bc.CommonTuple || u.table.Of(generator, scope.OfBody).Coroutine || u.inConsumer >= maxNestedConsumers {
		return nil
	}
	at, ordinary, exhausted, end := name.Span, u.NewBlock(), u.NewBlock(), u.NewBlock()
	u.arg(at, bc.Copy, 1)
	u.arg(at, bc.LoadCommonConstant, builtin)
	u.arg(at, bc.IsOp, 0)
	u.jump(at, bc.PopJumpIfFalse, ordinary)
	u.op(at, bc.PopTop)
	if builtin == bc.CommonTuple {
		u.arg(at, bc.BuildList, 0)
	}
	u.inConsumer++
	u.expression(generator)
	u.inConsumer--
	loop := u.label()
	u.jump(at, bc.ForIter, exhausted)
	deciding := builtin == bc.CommonAny
	if builtin == bc.CommonTuple {
		u.arg(at, bc.ListAppend, 2)
		u.jump(at, bc.Jump, loop)
	} else {
		u.jumpIf(at, !deciding, loop)
		u.op(at, bc.PopIter)
		u.constant(at, deciding)
		u.jump(at, bc.Jump, end)
	}
	u.Place(exhausted)
	u.op(at, bc.EndFor, bc.PopIter)
	if builtin == bc.CommonTuple {
		u.arg(at, bc.CallIntrinsic1, bc.IntrinsicListToTuple)
	} else {
		u.constant(at, !deciding)
	}
	u.jump(at, bc.Jump, end)
	u.Place(ordinary)
	return end
}

const maxNestedConsumers = 3

package scope

import (
	"slices"

	ast "github.com/krait/krait/internal/syntax"
)

func (b *builder) function(s *ast.FunctionDef) {
	b.define(s.Name, Assigned, s.Span)
	b.expressions(s.Args.Defaults...)
	b.expressions(s.Args.KwDefaults...)
	b.expressions(s.DecoratorList...)
	if len(s.TypeParams) > 0 {
		b.enter(s.Name, TypeParameters, s, OfTypeParams)
		defer b.leave()
		b.define(Defaults, Parameter, s.Span)
		if HasKwDefaults(s.Args) {
			b.define(KwDefaults, Parameter, s.Span)
		}
		b.typeParams(s.TypeParams)
	}
	b.enter("__annotate__", Annotation, s, OfAnnotations)
	for param := range AnnotatedParams(s.Args) {
		b.expression(param.Annotation)
	}
	b.expression(s.Returns)
	b.leave()

	b.enter(s.Name, Function, s, OfBody).Coroutine = s.IsAsync
	b.parameters(s.Args)
	b.statements(s.Body)
	b.leave()
}

// HasKwDefaults reports whether a keyword-only parameter has a default.
func HasKwDefaults(args *ast.Arguments) bool {
	return slices.ContainsFunc(args.KwDefaults, func(e ast.Expr) bool { return e != nil })
}

// AnnotatedParams yields the parameters that have annotations, in the order of __annotations__.
func AnnotatedParams(args *ast.Arguments) func(yield func(*ast.Arg) bool) {
	return func(yield func(*ast.Arg) bool) {
		for _, group := range [...][]*ast.Arg{args.Args, args.PosOnlyArgs, {args.VarArg}, args.KwOnlyArgs, {args.KwArg}} {
			for _, param := range group {
				if param != nil && param.Annotation != nil && !yield(param) {
					return
				}
			}
		}
	}
}

func (b *builder) parameters(args *ast.Arguments) {
	for _, group := range [...][]*ast.Arg{args.PosOnlyArgs, args.Args, args.KwOnlyArgs, {args.VarArg, args.KwArg}} {
		for _, param := range group {
			if param != nil {
				b.define(param.Arg, Parameter, param.Span)
			}
		}
	}
}

func (b *builder) class(s *ast.ClassDef) {
	b.define(s.Name, Assigned, s.Span)
	b.expressions(s.DecoratorList...)
	generic := len(s.TypeParams) > 0
	if generic {
		params := b.enter(s.Name, TypeParameters, s, OfTypeParams)
		defer b.leave()
		params.private, params.mangleOnly = s.Name, &NameSet{}
		b.define(TypeParams, Assigned|Used, s.Span)
		b.define(GenericBase, Assigned|Used, s.Span)
		b.typeParams(s.TypeParams)
	}
	b.expressions(s.Bases...)
	b.keywords(s.Keywords)

	body := b.enter(s.Name, Class, s, OfBody)
	body.private, body.mangleOnly = s.Name, nil
	if generic {
		b.define("__type_params__", Assigned, s.Span)
		b.define(TypeParams, Used, s.Span)
	}
	b.statements(s.Body)
	b.leave()
}

func (b *builder) typeAlias(s *ast.TypeAlias) {
	b.expression(s.Name)
	name := s.Name.(*ast.Name).ID
	if len(s.TypeParams) > 0 {
		b.enter(name, TypeParameters, s, OfTypeParams)
		defer b.leave()
		b.typeParams(s.TypeParams)
	}
	b.enter(name, TypeAlias, s, OfBody)
	b.expression(s.Value)
	b.leave()
}

// TypeParamParts takes any kind of type parameter apart.
func TypeParamParts(param ast.TypeParam) (kind, name string, bound, defaultValue ast.Expr) {
	switch p := param.(type) {
	case *ast.ParamSpec:
		return "ParamSpec", p.Name, nil, p.DefaultValue
	case *ast.TypeVarTuple:
		return "TypeVarTuple", p.Name, nil, p.DefaultValue
	}
	p := param.(*ast.TypeVar)
	return "TypeVar", p.Name, p.Bound, p.DefaultValue
}

func (b *builder) typeParams(params []ast.TypeParam) {
	for _, param := range params {
		kind, name, bound, defaultValue := TypeParamParts(param)
		if name == ClassDict {
			Fail(param.Pos(), "reserved name '%s' cannot be used for type parameter", name)
		}
		b.define(name, TypeParameter|Assigned, param.Pos())
		lazily := func(value ast.Expr, role Role, what string) {
			if value != nil {
				s := b.enter(name, TypeVariable, param, role)
				s.Span, s.description = value.Pos(), "a "+kind+" "+what
				b.expression(value)
				b.leave()
			}
		}
		if _, isTuple := bound.(*ast.Tuple); isTuple {
			lazily(bound, OfBound, "constraint")
		} else {
			lazily(bound, OfBound, "bound")
		}
		lazily(defaultValue, OfDefault, "default")
	}
}

func (b *builder) annotatedAssignment(s *ast.AnnAssign) {
	if target, ok := s.Target.(*ast.Name); !ok {
		b.expression(s.Target)
	} else if s.Simple {
		if flags := b.current.FlagsOf(b.current.Mangle(target.ID)); b.current.Kind != Module {
			if flags&DeclaredGlobal != 0 {
				Fail(s.Span, "annotated name '%s' can't be global", target.ID)
			} else if flags&DeclaredNonlocal != 0 {
				Fail(s.Span, "annotated name '%s' can't be nonlocal", target.ID)
			}
		}
		b.define(target.ID, Assigned|Annotated, target.Span)
	} else if s.Value != nil {
		b.define(target.ID, Assigned, target.Span)
	}
	b.annotation(s.Annotation)
	b.expression(s.Value)
}

// annotation visits the annotation of an assignment, in the scope that all of them share.
func (b *builder) annotation(annotation ast.Expr) {
	owner := b.current
	if owner.Annotations == nil {
		owner.Annotations = b.enter("__annotate__", Annotation, annotation, OfAnnotations)
	}
	b.current = owner.Annotations
	// A module's annotations can be asked for before it has finished running.
	if owner.Kind == Module || owner.Kind == Class && owner.inConditional {
		owner.HasConditionalAnnotations = true
		owner.intern(ConditionalAnnotations).Flags |= Used
		if owner.Kind == Class {
			b.define(ConditionalAnnotations, Used, annotation.Pos())
		}
	}
	b.current.inUnevaluated = owner.Kind == Function
	b.expression(annotation)
	b.leave()
}

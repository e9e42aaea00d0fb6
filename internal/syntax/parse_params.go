package syntax

// A parameterList is the state of parsing the parameters of a function or a lambda.
type parameterList struct {
	*parser
	Arguments
	// closer is the ')' of a function or the ':' of a lambda, whose parameters have no annotations.
	closer            Kind
	sawSlash, sawStar bool
}

// parameters: (param [default] ',')* ['/' ','] (param [default] ',')* ['*' [param] ',' (param [default] ',')*] ['**' param [',']]
func (p *parser) parameters(closer Kind) *Arguments {
	list := parameterList{parser: p, closer: closer}
	for p.kind != closer {
		switch {
		case list.KwArg != nil:
			list.refuseAfterKwArg()
		case p.kind == slash:
			list.slash()
		case p.kind == star:
			list.star()
		case p.accept(doubleStar):
			list.KwArg = list.variadic("var-keyword", (*parser).expression)
		case p.kind == leftParen:
			list.refuseParentheses()
		default:
			list.named()
		}
	}
	args := list.Arguments
	return &args
}

// param: NAME [':' annotation]
func (l *parameterList) param(annotation func(*parser) Expr) *Arg {
	start := l.index
	arg := &Arg{Arg: l.identifier()}
	if l.closer != colon && l.accept(colon) {
		arg.Annotation = annotation(l.parser)
	}
	arg.Span = l.from(start)
	return arg
}

// separator parses the comma after a parameter, and its type comment.
func (l *parameterList) separator(arg *Arg) {
	more := l.accept(comma)
	if arg != nil && l.closer != colon {
		arg.TypeComment = l.optionalTypeComment()
	}
	if !more && l.kind != l.closer {
		l.mismatch()
	}
}

func (l *parameterList) named() {
	arg := l.param((*parser).expression)
	if next := l.kindAfter(); l.kind == equal && (next == comma || next == rightParen) {
		l.failHere("expected default value expression")
	}
	value := l.expressionAfter(equal)
	l.separator(arg)
	switch {
	case l.sawStar:
		l.KwOnlyArgs, l.KwDefaults = append(l.KwOnlyArgs, arg), append(l.KwDefaults, value)
		return
	case value != nil:
		l.Defaults = append(l.Defaults, value)
	case len(l.Defaults) > 0:
		l.failAt(arg, "parameter without a default follows parameter with a default")
	}
	l.Args = append(l.Args, arg)
}

func (l *parameterList) slash() {
	switch {
	case l.sawStar:
		l.failHere("/ must be ahead of *")
	case l.sawSlash:
		l.failHere("/ may appear only once")
	case len(l.Args) == 0 && l.kindAfter() == comma:
		l.failHere("at least one argument must precede /")
	case len(l.Args) == 0:
		l.mismatch()
	}
	if l.advance(); l.kind == star {
		l.failHere("expected comma between / and *")
	}
	l.needVersion(8, "Positional-only parameters are")
	l.sawSlash = true
	l.PosOnlyArgs, l.Args = l.Args, nil
	l.separator(nil)
}

func (l *parameterList) star() {
	marker := l.token()
	if l.sawStar {
		if next := l.kindAfter(); next == Identifier || next == comma {
			l.failHere("* argument may appear only once")
		}
		l.mismatch()
	}
	l.sawStar = true
	if l.advance(); l.kind == Identifier {
		l.VarArg = l.variadic("var-positional", (*parser).starExpression)
		return
	}
	switch l.separator(nil); l.kind {
	case typeComment:
		l.failHere("bare * has associated type comment")
	case l.closer, doubleStar:
		if l.closer == colon {
			marker = l.token()
		}
		l.failAt(marker, "named arguments must follow bare *")
	}
}

func (l *parameterList) variadic(what string, annotation func(*parser) Expr) *Arg {
	arg := l.param(annotation)
	if _, isStarred := arg.Annotation.(*Starred); l.kind == equal && !isStarred {
		l.failHere("%s argument cannot have default value", what)
	}
	l.separator(arg)
	return arg
}

func (l *parameterList) refuseAfterKwArg() {
	const msg = "arguments cannot follow var-keyword argument"
	if l.kind == star || l.kind == doubleStar || l.kind == slash {
		l.failHere(msg)
	}
	l.failAt(l.param((*parser).expression), msg)
}

// refuseParentheses explains the tuple parameters of Python 2.
func (l *parameterList) refuseParentheses() {
	end := l.index + 1
	for l.tokens[end].Kind == Identifier {
		if end++; l.tokens[end].Kind != comma {
			break
		}
		end++
	}
	if end == l.index+1 || l.tokens[end].Kind != rightParen || l.sawSlash || l.sawStar || len(l.Defaults) > 0 {
		l.mismatch()
	}
	owner := "Function"
	if l.closer == colon {
		owner = "Lambda expression"
	}
	l.failAt(l.token().To(l.tokens[end].Span), "%s parameters cannot be parenthesized", owner)
}

// type_params: ['[' ','.type_param+ [','] ']']
func (p *parser) typeParams() (params []TypeParam) {
	if !p.accept(leftBracket) {
		return nil
	}
	if p.kind == rightBracket {
		p.failAt(p.token().To(p.tokens[p.index+1].Span), "Type parameter list cannot be empty")
	}
	for more := true; more; more = p.accept(comma) && p.kind != rightBracket {
		params = append(params, p.typeParam())
	}
	p.expect(rightBracket)
	p.needVersion(12, "Type parameter lists are")
	return params
}

// type_param: NAME [':' expression] ['=' expression] | '*' NAME ['=' star_expression] | '**' NAME ['=' expression]
func (p *parser) typeParam() TypeParam {
	start := p.index
	switch {
	case p.accept(star):
		name := p.unboundedName("TypeVarTuple")
		value := p.typeParamDefault((*parser).starExpression)
		return &TypeVarTuple{Span: p.from(start), Name: name, DefaultValue: value}
	case p.accept(doubleStar):
		name := p.unboundedName("ParamSpec")
		value := p.typeParamDefault((*parser).expression)
		return &ParamSpec{Span: p.from(start), Name: name, DefaultValue: value}
	}
	name := p.identifier()
	bound := p.expressionAfter(colon)
	value := p.typeParamDefault((*parser).expression)
	return &TypeVar{Span: p.from(start), Name: name, Bound: bound, DefaultValue: value}
}

func (p *parser) unboundedName(what string) string {
	name := p.identifier()
	separator := p.token()
	switch p.expressionAfter(colon).(type) {
	case nil:
	case *Tuple:
		p.failFrom(separator, "cannot use constraints with %s", what)
	default:
		p.failFrom(separator, "cannot use bound with %s", what)
	}
	return name
}

func (p *parser) typeParamDefault(rule func(*parser) Expr) Expr {
	if !p.accept(equal) {
		return nil
	}
	value := rule(p)
	p.needVersion(13, "Type parameter defaults are")
	return value
}

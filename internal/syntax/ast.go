package syntax

// A Span is the extent of a node or token. Lines count from 1, columns are
// UTF-8 byte offsets from 0, and the end is exclusive.
type Span struct {
	Line, Col, EndLine, EndCol int32
}

// Pos returns the span itself, so that every node that embeds one is a [Node].
func (s Span) Pos() Span { return s }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span {
	return Span{s.Line, s.Col, last.EndLine, last.EndCol}
}

// A Node is a part of the tree that has a position.
type Node interface{ Pos() Span }

// A Mod is the root of a tree. Its type depends on the [Mode].
type Mod interface{ mod() }

type (
	// Module is a file of statements.
	Module struct {
		Body        []Stmt
		TypeIgnores []*TypeIgnore
	}
	// Interactive is one input to the interactive prompt.
	Interactive struct{ Body []Stmt }
	// Expression is the argument of eval.
	Expression struct{ Body Expr }
	// FunctionType is the signature in a function's type comment.
	FunctionType struct {
		ArgTypes []Expr
		Returns  Expr
	}
)

func (*Module) mod()       {}
func (*Interactive) mod()  {}
func (*Expression) mod()   {}
func (*FunctionType) mod() {}

// TypeIgnore is a "# type: ignore" comment; Tag is the text after it.
type TypeIgnore struct {
	Line int32
	Tag  string
}

// Arguments is the parameter list of a function or lambda.
type Arguments struct {
	PosOnlyArgs []*Arg
	Args        []*Arg
	VarArg      *Arg // or nil
	KwOnlyArgs  []*Arg
	KwDefaults  []Expr // parallel to KwOnlyArgs; nil where there is no default
	KwArg       *Arg   // or nil
	Defaults    []Expr // of the last positional parameters
}

// Arg is one parameter.
type Arg struct {
	Span
	Arg         string
	Annotation  Expr // or nil
	TypeComment string
}

// Keyword is "arg=value" in a call, or "**value" when Arg is empty.
type Keyword struct {
	Span
	Arg   string
	Value Expr
}

// Alias is "name as asname" in an import; AsName may be empty.
type Alias struct {
	Span
	Name   string
	AsName string
}

// WithItem is one context manager of a with statement.
type WithItem struct {
	ContextExpr  Expr
	OptionalVars Expr // or nil
}

// ExceptHandler is one except clause.
type ExceptHandler struct {
	Span
	Type Expr   // or nil
	Name string // or empty
	Body []Stmt
}

// Comprehension is one "for" clause of a comprehension, with its conditions.
type Comprehension struct {
	Target  Expr
	Iter    Expr
	Ifs     []Expr
	IsAsync bool
}

// MatchCase is one case of a match statement.
type MatchCase struct {
	Pattern Pattern
	Guard   Expr // or nil
	Body    []Stmt
}

// A TypeParam is an entry in the brackets of a generic function, class or alias.
type TypeParam interface {
	Node
	typeParam()
}

type (
	// TypeVar is "T: bound = default".
	TypeVar struct {
		Span
		Name         string
		Bound        Expr // or nil
		DefaultValue Expr // or nil
	}
	// ParamSpec is "**P = default".
	ParamSpec struct {
		Span
		Name         string
		DefaultValue Expr // or nil
	}
	// TypeVarTuple is "*Ts = default".
	TypeVarTuple struct {
		Span
		Name         string
		DefaultValue Expr // or nil
	}
)

func (*TypeVar) typeParam()      {}
func (*ParamSpec) typeParam()    {}
func (*TypeVarTuple) typeParam() {}

// A Pattern is what follows "case".
type Pattern interface {
	Node
	pattern()
}

type (
	// MatchValue compares with a literal or a dotted name.
	MatchValue struct {
		Span
		Value Expr
	}
	// MatchSingleton tests identity with nil (None), true or false.
	MatchSingleton struct {
		Span
		Value any
	}
	// MatchSequence is "[a, *b]".
	MatchSequence struct {
		Span
		Patterns []Pattern
	}
	// MatchMapping is "{key: pattern, **rest}".
	MatchMapping struct {
		Span
		Keys     []Expr
		Patterns []Pattern
		Rest     string // or empty
	}
	// MatchClass is "Cls(a, attr=b)".
	MatchClass struct {
		Span
		Cls         Expr
		Patterns    []Pattern
		KwdAttrs    []string
		KwdPatterns []Pattern
	}
	// MatchStar is "*name", or "*_" when Name is empty.
	MatchStar struct {
		Span
		Name string
	}
	// MatchAs is "pattern as name", a capture when Pattern is nil, and "_" when Name is empty too.
	MatchAs struct {
		Span
		Pattern Pattern
		Name    string
	}
	// MatchOr is "a | b".
	MatchOr struct {
		Span
		Patterns []Pattern
	}
)

func (*MatchValue) pattern()     {}
func (*MatchSingleton) pattern() {}
func (*MatchSequence) pattern()  {}
func (*MatchMapping) pattern()   {}
func (*MatchClass) pattern()     {}
func (*MatchStar) pattern()      {}
func (*MatchAs) pattern()        {}
func (*MatchOr) pattern()        {}

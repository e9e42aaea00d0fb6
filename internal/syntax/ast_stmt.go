package syntax

// A Stmt is a statement.
type Stmt interface {
	Node
	stmt()
}

type (
	// FunctionDef is "def", or ast.AsyncFunctionDef when IsAsync is set.
	// Its span starts after the decorators.
	FunctionDef struct {
		Span
		IsAsync       bool
		Name          string
		Args          *Arguments
		Body          []Stmt
		DecoratorList []Expr
		Returns       Expr // or nil
		TypeComment   string
		TypeParams    []TypeParam
	}
	// ClassDef is "class". Its span starts after the decorators.
	ClassDef struct {
		Span
		Name          string
		Bases         []Expr
		Keywords      []*Keyword
		Body          []Stmt
		DecoratorList []Expr
		TypeParams    []TypeParam
	}
	// Return is "return value".
	Return struct {
		Span
		Value Expr // or nil
	}
	// Delete is "del a, b".
	Delete struct {
		Span
		Targets []Expr
	}
	// Assign is "a = b = value".
	Assign struct {
		Span
		Targets     []Expr
		Value       Expr
		TypeComment string
	}
	// TypeAlias is "type Name[params] = value".
	TypeAlias struct {
		Span
		Name       Expr
		TypeParams []TypeParam
		Value      Expr
	}
	// AugAssign is "target += value".
	AugAssign struct {
		Span
		Target Expr
		Op     Operator
		Value  Expr
	}
	// AnnAssign is "target: annotation = value". It is Simple when the target is a name without parentheses.
	AnnAssign struct {
		Span
		Target     Expr
		Annotation Expr
		Value      Expr // or nil
		Simple     bool
	}
	// For is "for", or ast.AsyncFor when IsAsync is set.
	For struct {
		Span
		IsAsync     bool
		Target      Expr
		Iter        Expr
		Body        []Stmt
		OrElse      []Stmt
		TypeComment string
	}
	// While is "while".
	While struct {
		Span
		Test   Expr
		Body   []Stmt
		OrElse []Stmt
	}
	// If is "if"; an "elif" is an If alone in OrElse.
	If struct {
		Span
		Test   Expr
		Body   []Stmt
		OrElse []Stmt
	}
	// With is "with", or ast.AsyncWith when IsAsync is set.
	With struct {
		Span
		IsAsync     bool
		Items       []*WithItem
		Body        []Stmt
		TypeComment string
	}
	// Match is "match".
	Match struct {
		Span
		Subject Expr
		Cases   []*MatchCase
	}
	// Raise is "raise exc from cause".
	Raise struct {
		Span
		Exc   Expr // or nil
		Cause Expr // or nil
	}
	// Try is "try", or ast.TryStar when IsStar is set.
	Try struct {
		Span
		IsStar    bool
		Body      []Stmt
		Handlers  []*ExceptHandler
		OrElse    []Stmt
		FinalBody []Stmt
	}
	// Assert is "assert test, msg".
	Assert struct {
		Span
		Test Expr
		Msg  Expr // or nil
	}
	// Import is "import names".
	Import struct {
		Span
		Names []*Alias
	}
	// ImportFrom is "from module import names"; Level counts the leading dots.
	ImportFrom struct {
		Span
		Module string // or empty
		Names  []*Alias
		Level  int
	}
	// Global is "global names".
	Global struct {
		Span
		Names []string
	}
	// Nonlocal is "nonlocal names".
	Nonlocal struct {
		Span
		Names []string
	}
	// ExprStmt is an expression evaluated for its effect: ast.Expr.
	ExprStmt struct {
		Span
		Value Expr
	}
	// Pass is "pass".
	Pass struct{ Span }
	// Break is "break".
	Break struct{ Span }
	// Continue is "continue".
	Continue struct{ Span }
)

func (*FunctionDef) stmt() {}
func (*ClassDef) stmt()    {}
func (*Return) stmt()      {}
func (*Delete) stmt()      {}
func (*Assign) stmt()      {}
func (*TypeAlias) stmt()   {}
func (*AugAssign) stmt()   {}
func (*AnnAssign) stmt()   {}
func (*For) stmt()         {}
func (*While) stmt()       {}
func (*If) stmt()          {}
func (*With) stmt()        {}
func (*Match) stmt()       {}
func (*Raise) stmt()       {}
func (*Try) stmt()         {}
func (*Assert) stmt()      {}
func (*Import) stmt()      {}
func (*ImportFrom) stmt()  {}
func (*Global) stmt()      {}
func (*Nonlocal) stmt()    {}
func (*ExprStmt) stmt()    {}
func (*Pass) stmt()        {}
func (*Break) stmt()       {}
func (*Continue) stmt()    {}

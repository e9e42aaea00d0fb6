// Package stages shows a program at each stage of its way from text to machine code, as plain rows that are
// tied to its lines. `krait --show` and the playground both print these.
//
// The stages up to registers need only the source. The later ones are specialised for what the program
// did, so it must first run, after [Program.Watch]. No stage runs machine code, so all work on any system.
package stages

import (
	"fmt"
	"slices"

	"github.com/krait/krait/internal/compile/flow"
	"github.com/krait/krait/internal/jit"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/syntax"
)

// A Section is the listing of one function, pass or way into machine code.
type Section struct {
	Title string `json:"title"`
	Line  int    `json:"line"` // where its subject starts, or 0
	Rows  []Row  `json:"rows"`
}

// A Row is one line of a listing.
type Row struct {
	Line   int    `json:"line"`   // of the source, or 0 if it has none
	Change string `json:"change"` // in a diff, "+" or "-"
	Label  string `json:"label"`  // its position in the listing, which other rows may refer to
	Depth  int    `json:"depth"`  // of nesting
	Op     string `json:"op"`     // the kind of token, node or instruction
	Text   string `json:"text"`   // its operands
	Note   string `json:"note"`   // a remark
}

// A Stage is one form of the program.
type Stage struct {
	Name, Summary string
	NeedsRun      bool // it is empty until the program has run

	list func(*Program) ([]Section, error)
}

// All lists the stages in order.
func All() []Stage {
	return []Stage{
		{"tokens", "the words and signs of the source", false, (*Program).tokens},
		{"ast", "the syntax tree", false, (*Program).tree},
		{"passes", "what each pass of the optimiser changes in the bytecode", false, (*Program).passes},
		{"bytecode", "the optimised bytecode", false, (*Program).bytecode},
		{"registers", "the register code that the interpreter runs", false, (*Program).registers},
		{"ssa", "the JIT's optimised form of what ran", true, (*Program).ssa},
		{"asm", "the amd64 machine code for what ran", true, (*Program).assembly},
	}
}

// A Pass is an optimisation that can be switched off.
type Pass struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

// BytecodePasses lists the compiler's passes in the order that they run.
func BytecodePasses() (passes []Pass) {
	for _, pass := range flow.Passes() {
		passes = append(passes, Pass{pass.Name, pass.Summary})
	}
	return passes
}

// JITPasses lists the JIT's passes in the order that they first run.
func JITPasses() (passes []Pass) {
	for name, summary := range jit.Passes {
		passes = append(passes, Pass{name, summary})
	}
	return passes
}

// A Program is a source text on its way through the stages. Errors are Python exceptions, such as SyntaxError.
type Program struct {
	// JITWithout names the JIT's passes to leave out. It may change between listings, with no new run.
	JITWithout []string

	t        *object.Thread
	source   string
	filename *object.Str
	disabled flow.PassSet
	code     *object.Code
	preview  *jit.Preview
	journal  *jit.Journal
}

// New prepares to show a source with the named passes, of either kind, switched off. So are the bytecode
// passes that the interpreter's settings switch off.
func New(t *object.Thread, source, filename string, without ...string) *Program {
	p := &Program{t: t, source: source, filename: object.NewStr(filename), disabled: t.Interp.Config.DisabledPasses, JITWithout: without}
	for _, name := range without {
		p.disabled |= flow.PassNamed(name)
	}
	return p
}

// On returns the program, which from now on works on another thread.
func (p *Program) On(t *object.Thread) *Program {
	p.t = t
	return p
}

// Code compiles the program. Each call gives the same code, so that its listings show what running it has changed.
func (p *Program) Code() (_ *object.Code, err error) {
	if p.code == nil {
		p.code, err = p.compile(p.disabled, false)
	}
	return p.code, err
}

func (p *Program) job(quiet bool) *pycompile.Job {
	job := pycompile.NewJob(p.t, p.filename, syntax.Exec, 0)
	job.Quiet = quiet
	return job
}

func (p *Program) compile(disabled flow.PassSet, quiet bool) (*object.Code, error) {
	job := p.job(quiet)
	job.Disabled = disabled
	tree, err := job.ParseText(p.source)
	if err != nil {
		return nil, err
	}
	return job.Compile(tree)
}

// Watch gathers feedback from whatever runs from now on, in place of the JIT, which must not have compiled
// anything. The caller then runs [Program.Code] in any way that it likes, and may stop it early.
func (p *Program) Watch() { p.preview = jit.StartPreview(p.t) }

// WatchJIT is the alternative to Watch that leaves the JIT at work, for the [Report].
func (p *Program) WatchJIT() { p.journal = jit.StartJournal(p.t) }

// Show lists the stage with the given name, or the [Report].
func (p *Program) Show(name string) ([]Section, error) {
	if name == Report {
		return p.report()
	}
	stages := All()
	i := slices.IndexFunc(stages, func(s Stage) bool { return s.Name == name })
	if i < 0 {
		return nil, object.ValueError.Errorf("there is no stage named %q", name)
	}
	return stages[i].list(p)
}

// eachCode makes a section of each code object in the program.
func (p *Program) eachCode(list func(*object.Code) ([]Row, error)) (sections []Section, err error) {
	top, err := p.Code()
	if err != nil {
		return nil, err
	}
	for _, code := range withNested(top, nil) {
		rows, err := list(code)
		if err != nil {
			return nil, err
		}
		sections = append(sections, Section{code.QualName.Text(), code.FirstLine, rows})
	}
	return sections, nil
}

// withNested appends a code object and all those inside it.
func withNested(code *object.Code, all []*object.Code) []*object.Code {
	all = append(all, code)
	for _, constant := range code.Consts.Items() {
		if constant.Is(object.CodeType) {
			all = withNested(object.Cast[object.Code](constant), all)
		}
	}
	return all
}

// literal spells a constant briefly, and the same way in every run.
func (p *Program) literal(v object.Value) string {
	if v.Is(object.CodeType) {
		return fmt.Sprintf("<code %s>", object.Cast[object.Code](v).QualName)
	}
	repr, err := p.t.Repr(v)
	if err != nil { // an int with too many digits
		return "<" + v.TypeName() + ">"
	}
	return shorten(repr.Text())
}

func shorten(text string) string {
	const longest = 60
	if short := fmt.Sprintf("%.*s", longest, text); short != text {
		return short + "..."
	}
	return text
}

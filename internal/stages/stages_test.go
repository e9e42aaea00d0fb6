package stages_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/interp"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/stages"
)

const source = `class Point:
    def __init__(self, x):
        self.x = x

def double(n):
    return n * (1 + 1)

def total(n):
    result = 0
    for i in range(n):
        result += double(Point(i).x)
    return result

def countdown(n):
    while n not in {0, -1}:
        yield n
        n -= 1

for k in countdown(50):
    total(k)
`

// ran returns the program after a run without the given passes.
func ran(t *testing.T, source string, without ...string) *stages.Program {
	settings := config.Default()
	settings.JIT = config.JITOff
	thread, err := interp.New(host.Unrestricted(), settings)
	if err != nil {
		t.Fatal(err)
	}
	p := stages.New(thread, source, "example.py", without...)
	p.Watch()
	code, err := p.Code()
	if err == nil {
		err = importer.Execute(thread, code, object.NewDict())
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func show(t *testing.T, p *stages.Program, stage string) []stages.Section {
	sections, err := p.Show(stage)
	if err != nil {
		t.Fatal(err)
	}
	return sections
}

// count counts the rows of a line that contain some text, in the sections whose titles start with a prefix.
func count(sections []stages.Section, prefix string, line int, text string) (n int) {
	for _, section := range sections {
		for _, row := range section.Rows {
			whole := row.Change + row.Op + " " + row.Text + " # " + row.Note
			if strings.HasPrefix(section.Title, prefix) && row.Line == line && strings.Contains(whole, text) {
				n++
			}
		}
	}
	return n
}

func TestEachStageTiesItsRowsToLines(t *testing.T) {
	p := ran(t, source)
	for _, c := range []struct {
		stage, section string
		line           int
		text           string
	}{
		{"tokens", "", 6, "NAME 'return'"},
		{"ast", "", 6, "BinOp op=Mult"},
		{"passes", "constant-folding", 6, "-BINARY_OP +"},
		{"passes", "constant-folding", 6, "+LOAD_SMALL_INT 2"},
		{"passes", "iterated-literals", 15, "-BUILD_SET 2"},
		{"bytecode", "total", 11, "BINARY_OP +="},
		{"registers", "double", 6, "multiply n, 2 -> t0 # form with a constant; saw int, int"},
		{"registers", "total", 11, "cache: slot 0 of Point"},
		{"ssa", "total", 6, "mul"}, // inlined
		{"ssa", "countdown (resuming at line 16)", 17, "sub"},
		{"ssa", "<module> (loop at line 19)", 20, "guard"},
		{"asm", "total", 11, "add "},
	} {
		if sections := show(t, p, c.stage); count(sections, c.section, c.line, c.text) == 0 {
			t.Errorf("%s has no %q for line %d:\n%s", c.stage, c.text, c.line, stages.Format(sections, source, false))
		}
	}
}

func TestSwitchingPassesOff(t *testing.T) {
	p := ran(t, source, "constant-folding", "inline")
	if count(show(t, p, "bytecode"), "double", 6, "BINARY_OP +") != 1 || count(show(t, p, "passes"), "constant-folding", 0, "switched off") != 1 {
		t.Error("constants were folded")
	}
	if count(show(t, p, "ssa"), "total", 6, "") != 0 {
		t.Error("double was inlined")
	}
	p.JITWithout = nil
	optimised := show(t, p, "ssa")
	if !reflect.DeepEqual(optimised, show(t, p, "ssa")) {
		t.Error("two listings differ")
	}
	p.JITWithout = []string{"escape"}
	if count(optimised, "total", 11, "alloc") != 0 || count(show(t, p, "ssa"), "total", 11, "alloc") == 0 {
		t.Error("the Point should be made only without escape analysis")
	}
	for _, pass := range stages.JITPasses() {
		if p.JITWithout = []string{pass.Name}; count(show(t, p, "asm"), "total", 12, "ret") == 0 {
			t.Errorf("without %s, total does not return", pass.Name)
		}
	}
}

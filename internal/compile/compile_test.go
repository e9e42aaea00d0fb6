package compile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/compile/constant"
	"github.com/krait/krait/internal/compile/flow"
	ast "github.com/krait/krait/internal/syntax"
)

func compileSource(source string, options Options) (*bc.Code, error) {
	tree, err := ast.Parse(source, ast.Options{})
	if err != nil {
		return nil, err
	}
	return Compile(tree, options)
}

// listing shows the instructions of a function with the given body.
func listing(t *testing.T, body string, disabled flow.PassSet) string {
	t.Helper()
	module, err := compileSource("def f(a, b):\n "+body, Options{Disabled: disabled})
	if err != nil {
		t.Fatal(err)
	}
	code := module.Consts[0].(*bc.Code)
	var words []string
	for in := range bc.Instructions(code.Instructions) {
		if words = append(words, in.Op.String()); in.Op.HasConst() {
			words = append(words, constant.Repr(code.Consts[in.Arg]))
		}
	}
	return strings.Join(append(words, fmt.Sprint(len(code.Consts), " constants")), " ")
}

func TestEachPassHasItsEffect(t *testing.T) {
	cases := map[string]struct{ body, with, without string }{
		"inline-exits":         {"if a: b()\n else: a()\n return a", "POP_TOP LOAD_FAST RETURN_VALUE LOAD_FAST", "JUMP_FORWARD"},
		"constant-folding":     {"return ~1", "LOAD_CONST -2", "UNARY_INVERT"},
		"constant-tuples":      {"return 1, -2", "LOAD_CONST (1, -2)", "BUILD_TUPLE"},
		"iterated-literals":    {"return a in {1, 2}", "LOAD_CONST frozenset({1, 2})", "BUILD_SET"},
		"constant-collections": {"return [1, 2, 3]", "LOAD_CONST (1, 2, 3) LIST_EXTEND", "LOAD_SMALL_INT BUILD_LIST"},
		"constant-branches":    {"if 1: return a", "RESUME LOAD_FAST RETURN_VALUE", "POP_JUMP_IF_FALSE"},
		"truth-tests":          {"if a is None: b()", "POP_JUMP_IF_NOT_NONE", "IS_OP TO_BOOL"},
		"merge-not":            {"return not (a is b)", "IS_OP RETURN_VALUE", "UNARY_NOT"},
		"swaps":                {"a, b = b, a", "LOAD_FAST STORE_FAST STORE_FAST", "UNPACK_SEQUENCE"},
		"jump-threading":       {"return [x for x in a if x]", "NOT_TAKEN JUMP_BACKWARD", "NOT_TAKEN LOAD_FAST LIST_APPEND"},
		"unreachable-code":     {"return a; print(b)", "LOAD_FAST RETURN_VALUE 1 constants", "LOAD_GLOBAL"},
		"cold-blocks":          {"try: a()\n except: pass\n return b(1, 2)", "CALL RETURN_VALUE PUSH_EXC_INFO", "RERAISE LOAD_FAST"},
		"nops":                 {"pass; return a", "RESUME LOAD_FAST", "NOP"},
		"unused-constants":     {"return 300 + 400", "2 constants", "4 constants"},
	}
	for _, pass := range flow.Passes() {
		c := cases[pass.Name]
		with, without := listing(t, c.body, 0), listing(t, c.body, flow.PassNamed(pass.Name))
		if !strings.Contains(with, c.with) || strings.Contains(with, c.without) || !strings.Contains(without, c.without) {
			t.Errorf("%s\nwith:    %s\nwithout: %s", pass.Name, with, without)
		}
	}
}

func TestFolding(t *testing.T) {
	for source, want := range map[string]string{
		"-7 // 2 * 100": "-400", "-7 % 300": "293", "2 ** 64": "18446744073709551616", "1 / 4": "0.25", "True & True": "True",
		"'ab' * 2": "'abab'", "'né'[1]": "'é'", "(1, 2) + (3,)": "(1, 2, 3)", "1 - 2j": "(1-2j)", "(0.0, -0.0)": "(0.0, -0.0)",
		"2 ** -2": "0.25", "'néx'[1:9]": "'éx'", "-7.0 // 2": "-4.0", "10.0 ** 400": "", "0 ** -1": "",
		"1 / 0": "", "'x' * 10 ** 9": "", "2 ** 1000": "", "1 << -1": "", "'a'[1]": "", "1e999 - 1e999": "",
	} {
		got := listing(t, "return "+source, 0)
		if want == "" && !strings.Contains(got, "BINARY_OP") || want != "" && !strings.Contains(got, "RESUME LOAD_CONST "+want+" RETURN") {
			t.Errorf("%s: %s", source, got)
		}
	}
}

func TestUnboundLocalsAreChecked(t *testing.T) {
	var many strings.Builder
	for i := range 100 {
		fmt.Fprintf(&many, "v%d = ", i)
	}
	for body, want := range map[string]bool{
		"x = 1; return x":                                false,
		"if a: x = 1\n return x":                         true,
		"while b:\n  a()\n  del a":                       true,
		"try: x = a()\n except: return x":                true,
		"try: a()\n except E as b: pass\n return b":      true,
		many.String() + "1; return v99":                  false,
		many.String() + "1\n if a: del v99\n return v99": true,
	} {
		if got := listing(t, body, 0); strings.Contains(got, "LOAD_FAST_CHECK") != want {
			t.Errorf("%q: %s", body, got)
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"def f(a, a): pass":                       "1:10: duplicate argument 'a' in function definition",
		"def f():\n nonlocal x":                   "2:2: no binding for nonlocal 'x' found",
		"def f():\n x = 1\n global x":             "3:2: name 'x' is assigned to before global declaration",
		"[i := 0 for i in a]":                     "1:2: assignment expression cannot rebind comprehension iteration variable 'i'",
		"def f(): await x":                        "1:10: 'await' outside async function",
		"type A = (yield)":                        "1:11: yield expression cannot be used within a type alias",
		"break":                                   "1:1: 'break' outside loop",
		"f(a=1, a=2)":                             "1:8: keyword argument repeated: a",
		"*a, *b = c":                              "1:1: multiple starred expressions in assignment",
		"x = 1\nfrom __future__ import division":  "2:1: from __future__ imports must occur at the beginning of the file",
		"match a:\n case x: pass\n case 1: pass":  "2:7: name capture 'x' makes remaining patterns unreachable",
		"match a:\n case {1: _, 1.0: _}: pass":    "2:7: mapping pattern checks duplicate key (1.0)",
		"def f():\n try: a\n except* E: return 1": "3:20: 'break', 'continue' and 'return' cannot appear in an except* block",
	} {
		var fault *ast.Error
		if _, err := compileSource(source, Options{}); !errors.As(err, &fault) || fault.Error() != want {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestWarningsAreGivenOnce(t *testing.T) {
	var got []string
	_, err := compileSource("def f():\n try: pass\n finally: return a is 1", Options{Warn: func(w *ast.Error) error {
		got = append(got, w.Msg)
		return nil
	}})
	want := []string{"'return' in a 'finally' block", `"is" with 'int' literal. Did you mean "=="?`}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestUnparseIsStable(t *testing.T) {
	for _, source := range []string{
		"(a + b) * -c ** d", "(a, b)", "x[a:b, ::c]", "lambda a, /, b=1, *, c: (yield)", "a if (b if c else d) else e",
		"f(x for x in y if z)", "{**a, 1: [*b]}", "1 .real", "f'{a!r:>{b}}{{'", "not a < b and (c or d)", "1e309",
	} {
		tree, err := ast.Parse(source, ast.Options{Mode: ast.Eval})
		if err != nil {
			t.Fatal(err)
		}
		if got := unparse(tree.(*ast.Expression).Body); got != source {
			t.Errorf("got %s, want %s", got, source)
		}
	}
}

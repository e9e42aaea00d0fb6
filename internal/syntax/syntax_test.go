package syntax

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func mustParse(t *testing.T, source string, options Options) Mod {
	t.Helper()
	tree, err := Parse(source, options)
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return tree
}

func mustFail(t *testing.T, source string, options Options) *Error {
	t.Helper()
	_, err := Parse(source, options)
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("%.80q: got %v, want an error", source, err)
	}
	return fault
}

func TestExpressions(t *testing.T) {
	for source, want := range map[string]string{
		`a - b - c * d`:           `(BinOp (BinOp (Name "a") Sub (Name "b")) Sub (BinOp (Name "c") Mult (Name "d")))`,
		`-a ** -b`:                `(UnaryOp USub (BinOp (Name "a") Pow (UnaryOp USub (Name "b"))))`,
		`not a is not b < c`:      `(UnaryOp Not (Compare (Name "a") [IsNot Lt] [(Name "b") (Name "c")]))`,
		`a[*b]`:                   `(Subscript (Name "a") (Tuple [(Starred (Name "b"))]))`,
		`f(a for a in b)`:         `(Call (Name "f") [(GeneratorExp (Name "a") [(Comprehension (Name "a" Store) (Name "b"))])])`,
		`{**a, 1: 2}`:             `(Dict [nil (Constant 1)] [(Name "a") (Constant 2)])`,
		`0x_ff, 0_0, 1e3, 2j`:     `(Tuple [(Constant 255) (Constant 0) (Constant 1000) (Constant (0+2i))])`,
		`9223372036854775808`:     `(Constant 9223372036854775808)`,
		`"\101\x42\u00e9" r"\n"`:  `(Constant "ABé\\n")`,
		`"\N{DEGREE SIGN}\ud800"`: `(Constant "°\xed\xa0\x80")`,
		`b"\xff\u1"`:              `(Constant "\xff\\u1")`,
		`ﬁ`:                       `(Name "fi")`,
		`"a" f"{{{b = }"`:         `(JoinedStr [(Constant "a{b = ") (FormattedValue (Name "b") 114)])`,
		`t"{a!s:>{w}}"`:           `(TemplateStr [(Interpolation (Name "a") "a" 115 (JoinedStr [(Constant ">") (FormattedValue (Name "w") -1)]))])`,
	} {
		if got := dump(mustParse(t, source, Options{Mode: Eval}).(*Expression).Body, false); got != want {
			t.Errorf("%s:\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestStatements(t *testing.T) {
	for source, want := range map[string]string{
		"match(a)":                   `(ExprStmt (Call (Name "match") [(Name "a")]))`,
		"match (a):\n case [*_]: b":  `(Match (Name "a") [(MatchCase (MatchSequence [(MatchStar)]) [(ExprStmt (Name "b"))])])`,
		"with (a, b): pass":          `(With [(WithItem (Name "a")) (WithItem (Name "b"))] [(Pass)])`,
		"with (a, b) as c: pass":     `(With [(WithItem (Tuple [(Name "a") (Name "b")]) (Name "c" Store))] [(Pass)])`,
		"type = 1":                   `(Assign [(Name "type" Store)] (Constant 1))`,
		"type A[*T] = b":             `(TypeAlias (Name "A" Store) [(TypeVarTuple "T")] (Name "b"))`,
		"from ....a import (b as c)": `(ImportFrom "a" [(Alias "b" "c")] 4)`,
		"if a:\r\n\f  \\\r\n b\r":    `(If (Name "a") [(ExprStmt (Name "b"))])`,
		"a = 1 # type: int":          `(Assign [(Name "a" Store)] (Constant 1) "int")`,
	} {
		if got := dump(mustParse(t, source, Options{TypeComments: true}).(*Module).Body[0], false); got != want {
			t.Errorf("%q:\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestSpansCountBytes(t *testing.T) {
	const want = `(Module [(If@1:0-2:10 (Name@1:3-1:5 "é") [(ExprStmt@2:2-2:9 (BinOp@2:2-2:9 (Name@2:3-2:4 "a") Add (Constant@2:8-2:9 1)))])])`
	if got := dump(mustParse(t, "if é:\n  (a) + 1;\n\n", Options{}), true); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

// TestErrors reads chunks in which "### offset message" marks the line at fault.
func TestErrors(t *testing.T) {
	data, err := os.ReadFile("testdata/errors.txt")
	if err != nil {
		t.Fatal(err)
	}
	for chunk := range strings.SplitSeq(string(data), "---\n") {
		before, rest, _ := strings.Cut(chunk, "  ### ")
		expectation, after, _ := strings.Cut(rest, "\n")
		fault := mustFail(t, before+"\n"+after, Options{})
		want := fmt.Sprintf("%d %s", strings.Count(before, "\n")+1, expectation)
		if got := fmt.Sprintf("%d %d %s", fault.Line, fault.Offset, fault.Msg); got != want {
			t.Errorf("%s got %s", chunk, got)
		}
	}
}

func TestIncompleteInput(t *testing.T) {
	options := Options{Mode: Single, AllowIncomplete: true, DontImplyDedent: true}
	for source, incomplete := range map[string]bool{
		"if a:\n": true, "if a:\n  b": true, "f(a,\n": true, "'''a\n": true, "a = \\\n": true, "@a\n": true,
		"a +\n": false, "'a\n": false, "f(a]\n": false,
	} {
		if fault := mustFail(t, source, options); (fault.Kind == IncompleteInput) != incomplete {
			t.Errorf("%q: got %v", source, fault)
		}
	}
	mustParse(t, "if a:\n  b\n", options)
	mustParse(t, "a\t\n  # b\n  ", options)
	if fault := mustFail(t, "a\nb\n", options); !strings.HasPrefix(fault.Msg, "multiple statements") {
		t.Errorf("got %v", fault)
	}
}

func TestNestingIsCapped(t *testing.T) {
	const n = 100_000
	for source, want := range map[string]ErrorKind{
		"1" + strings.Repeat("+x", n):                                     TooDeep,
		"a" + strings.Repeat(".b()", n):                                   TooDeep,
		"((a" + strings.Repeat(strings.Repeat("+x", maxLinks/2+1)+")", 2): TooDeep,
		strings.Repeat("-", n) + "1":                                      TooComplex,
		strings.Repeat("2**", n) + "1":                                    TooComplex,
		strings.Repeat("lambda:", n) + "1":                                TooComplex,
		"if a: b\n" + strings.Repeat("elif a: b\n", maxDepth):             TooComplex,
		strings.Repeat("(", n):                                            SyntaxError,
	} {
		if fault := mustFail(t, source, Options{}); fault.Kind != want {
			t.Errorf("%.20q: got %v", source, fault)
		}
	}
	mustParse(t, "["+strings.Repeat("a.b+c,", n)+"]", Options{})
}

func TestConstantsCannotBeSpeltAsNames(t *testing.T) {
	if fault := mustFail(t, "Tru\u1d49 = 1", Options{}); fault.Kind != ConstantAsName {
		t.Errorf("got %v", fault)
	}
}

func TestWarnings(t *testing.T) {
	var got []string
	warn := func(w *Error) error {
		got = append(got, fmt.Sprintf("%d:%d %.15s", w.Line, w.Offset, w.Msg))
		return nil
	}
	mustParse(t, "1if a else 2\nwith ('\\d\\e') as a: '''\n\\400'''", Options{Warn: warn})
	if want := `[1:1 invalid decimal 2:8 "\d" is an inva 3:1 "\400" is an in]`; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestDecode(t *testing.T) {
	named := func(encoding string, _ []byte) (string, error) { return encoding, nil }
	for source, want := range map[string]string{
		"\xef\xbb\xbfa":                  "a",
		"#!x\n# -*- coding: Latin_1 -*-": "iso-8859-1",
		"a\n# coding: cp1251":            "a\n# coding: cp1251",
		"\xef\xbb\xbf# coding=koi8-r":    "1:0: encoding problem: koi8-r with BOM",
		"\n'\xff'":                       `2:2: Non-UTF-8 code starting with '\xff' on line 2`,
	} {
		got, err := Decode([]byte(source), "", named)
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), ",")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestTokenizerReadsLazily(t *testing.T) {
	lines, read := []string{"if a: # b\r\n", " f'{c}'", ""}, 0
	tokenizer := NewTokenizer(func() (string, error) {
		read++
		return lines[read-1], nil
	}, true)
	var got []string
	for token := (Token{Kind: Op}); token.Kind != EndMarker; {
		var err error
		if token, err = tokenizer.Next(); err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprint(read, tokenizer.Source()[token.Start:token.End]))
	}
	if want := "1if|1a|1:|1# b|1\r\n|2 |2f'|2{|2c|2}|2'|2\n|3|3"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", strings.Join(got, "|"), want)
	}
}

// TestTokenSoup checks that any input gives either a tree or an error, and never a panic.
func TestTokenSoup(t *testing.T) {
	pieces := strings.Split(`a|print|match|case|type|_|1|0x|.|,|:|=|:=|+=|*|**|-|/|!|@|->|(|)|[|]|{|}|f"|t'''|"|'''|"s"|\|#|if|else|for|in|not|lambda|`+
		"def|class|with|as|async|try|except|import|from|yield|del|\n|\n |\n\t|é|# type: a", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		var source strings.Builder
		for range random.IntN(10) {
			source.WriteString(pieces[random.IntN(len(pieces))] + " "[random.IntN(2):])
		}
		options := Options{Mode: Mode(random.IntN(4)), TypeComments: random.IntN(2) == 0}
		if tree, err := Parse(source.String(), options); (tree == nil) == (err == nil) {
			t.Fatalf("%q: got %v and %v", source.String(), tree, err)
		}
	}
}

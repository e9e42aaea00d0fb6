package regex

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// These helpers lay out codes as re._compiler does. The tests in tests/re go through the compiler itself.
type codes = []uint32

func literals(s string) (c codes) {
	for _, r := range s {
		c = append(c, codeLiteral, uint32(r))
	}
	return c
}

func block(op uint32, parts ...codes) codes {
	body := slices.Concat(parts...)
	return append(codes{op, uint32(len(body) + 1)}, body...)
}

func group(n uint32, parts ...codes) codes {
	return slices.Concat(codes{codeMark, 2*n - 2}, slices.Concat(parts...), codes{codeMark, 2*n - 1})
}

func run(op, least uint32, char codes) codes {
	return block(op, codes{least, MaxRepeat}, char, codes{codeSuccess})
}

func loop(least, most uint32, body codes) codes {
	return append(block(codeRepeat, codes{least, most}, body), codeMaxUntil)
}

func either(arms ...codes) codes {
	tail := codes{0}
	for _, arm := range slices.Backward(arms) {
		tail = slices.Concat(codes{uint32(len(arm) + 3)}, arm, codes{codeJump, uint32(len(tail) + 1)}, tail)
	}
	return append(codes{codeBranch}, tail...)
}

func pattern(parts ...codes) codes { return append(slices.Concat(parts...), codeSuccess) }

var word = block(codeIn, codes{codeCategory, uint32(categoryUnicodeWord), codeFailure})

var searches = []struct {
	name    string
	code    codes
	subject string
	want    []int // the bounds of group 0 and group 1
}{
	{`(\w+)@x`, pattern(group(1, run(codeRepeatOne, 1, word)), literals("@x")), "a@y né@x", []int{4, 9, 4, 7}},
	{`(.*)é`, pattern(group(1, run(codeRepeatOne, 0, codes{codeAny})), literals("é")), "aébéc", []int{0, 6, 0, 4}},
	{`(.*?)é`, pattern(group(1, run(codeMinRepeatOne, 0, codes{codeAny})), literals("é")), "aébéc", []int{0, 3, 0, 1}},
	{`(a|ab|c){2}d`, pattern(loop(2, 2, group(1, either(literals("a"), literals("ab"), literals("c")))), literals("d")), "cabcd", []int{1, 5, 3, 4}},
	{`(a*)*b`, pattern(loop(0, MaxRepeat, group(1, run(codeRepeatOne, 0, literals("a")))), literals("b")), "aab", []int{0, 3, 2, 2}},
	{`(ab€|cd€)\w`, pattern(group(1, either(literals("ab€"), literals("cd€"))), word), "ad€x cd€ ab€é", []int{13, 20, 13, 18}},
	{`(\w)\1`, pattern(group(1, word), codes{codeGroupRef, 0}), "aжжb", []int{1, 5, 1, 3}},
	{`(?<=€b)c`, pattern(block(codeAssert, codes{2}, literals("€b"), codes{codeSuccess}), literals("c")), "bc€bc", []int{6, 7, -1, -1}},
	{`(?!(a)b)a`, pattern(block(codeAssertNot, codes{0}, group(1, literals("a")), literals("b"), codes{codeSuccess}), literals("a")), "abac", []int{2, 3, -1, -1}},
	{`(?>a|ab)c`, pattern(block(codeAtomicGroup, either(literals("a"), literals("ab")), codes{codeSuccess}), literals("c")), "abc", nil},
	{`(a)?(?(1)b|c)`, pattern(loop(0, 1, group(1, literals("a"))), codes{codeGroupRefExists, 0, 6}, literals("b"), codes{codeJump, 3}, literals("c")), "ac", []int{1, 2, -1, -1}},
}

var errLimit = errors.New("limit reached")

type limits struct{ polls, bytes int }

func (l *limits) Poll() error {
	if l.polls--; l.polls < 0 {
		return errLimit
	}
	return nil
}

func (l *limits) Reserve(bytes int) error {
	if bytes > l.bytes {
		return errLimit
	}
	return nil
}

func program(t *testing.T, code codes) *Program {
	r, err := Compile(code, 1)
	if err != nil {
		t.Fatal(err)
	}
	return r.Program(UTF8)
}

func TestSearch(t *testing.T) {
	m := Matcher{Host: &limits{100, 1 << 20}}
	for _, c := range searches {
		t.Run(c.name, func(t *testing.T) {
			p := program(t, c.code)
			var found bool
			var err error
			if allocations := testing.AllocsPerRun(3, func() { found, err = m.Search(p, c.subject, 0, 0) }); allocations > 0 {
				t.Errorf("%v allocations", allocations)
			}
			var got []int
			if found {
				start, end := m.Group(1)
				got = []int{m.Start, m.End, start, end}
			}
			if err != nil || !slices.Equal(got, c.want) {
				t.Errorf("got %v, %v; want %v", got, err, c.want)
			}
		})
	}
}

func TestHostEndsRunawayMatches(t *testing.T) {
	for name, code := range map[string]codes{
		"time":   pattern(loop(1, MaxRepeat, run(codeRepeatOne, 1, word)), codes{codeAt, uint32(atEnd)}),
		"memory": pattern(loop(1<<30, MaxRepeat, nil)),
	} {
		m := Matcher{Host: &limits{20, 1 << 16}}
		if _, err := m.Match(program(t, code), strings.Repeat("a", 60)+"!", 0, 0); !errors.Is(err, errLimit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestDamagedCodeIsRefusedOrSafe(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	refused := 0
	for range 10000 {
		c := searches[random.IntN(len(searches))]
		code := slices.Clone(c.code)
		code[random.IntN(len(code))] = random.Uint32N(46) - 1
		r, err := Compile(code, 1)
		if err != nil {
			refused++
			continue
		}
		m := Matcher{Host: &limits{5, 1 << 16}}
		if found, _ := m.Search(r.Program(UTF8), c.subject, 0, 0); found && (m.Start > m.End || m.End > len(c.subject)) {
			t.Fatalf("%v matched %d:%d", code, m.Start, m.End)
		}
	}
	if refused == 0 {
		t.Error("nothing was refused")
	}
}

// Package randomprog writes random Python programs, for comparing one way of running them with another.
//
// A program always ends and prints only what it computed. Its functions run hot on
// mostly well-typed values, and then their arguments, globals and classes change.
package randomprog

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const driver = `def drive(function):
    global LIMIT, blend
    digest = 0
    for turn in range(120):
        a, x = turn * 37 %% 101 - 30, turn / 8 - 3
        if turn == 70: %s
        if turn == 90: %s
        if turn > 100: a, x = %s
        try:
            result = repr(function(a, x, Heavy if turn > 60 and turn %% 3 == 0 else Point))
        except Exception as error:
            result = repr((error, lines(error)))
        for char in result[::7]:
            digest = (digest * 31 + ord(char)) %% 1000003
        if turn %% 40 == 39:
            print(function.__name__, turn, digest, len(result), result[:300])
`

type writer struct {
	*rand.Rand
	out    strings.Builder
	indent int
	loops  int
}

// Generate returns the program for a seed.
func Generate(seed uint64) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	w.out.WriteString(prelude)
	change := func() string {
		return w.pick("LIMIT += 1", "Point.scale += 1", "Point.scale = 1.5", "blend = lambda a, b=4, k=2: a - b + k",
			"Point.weight = lambda self: self.y", "blend.__defaults__ = (9,)", "Heavy.total = 5", "pass")
	}
	fmt.Fprintf(&w.out, driver, change(), change(), w.pick("a << 58, x", "x, a", "a > 0, x * 1e300", "a, math.nan", "a << 70, -0.0", "a, None"))
	for i := range 4 {
		w.function(fmt.Sprint("f", i))
	}
	return w.out.String()
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *writer) line(template string) {
	w.out.WriteString(strings.Repeat("    ", w.indent) + w.expand(template, 2) + "\n")
}

func (w *writer) function(name string) {
	w.line("def " + name + "(a, x, kind):")
	w.indent++
	w.line("global counter")
	w.line("b, c, y, s, shared = a + 1, 5, x * 0.5, 'ab', 0")
	w.line("items, table, pair, p, log = [1, a, 3, 4], {0: 1, 'k': 2}, (a, 2), kind(a, 2), []")
	w.line("source = upto(5)")
	w.line("def bump(n): nonlocal shared; shared += n; return shared")
	for range 3 + w.IntN(5) {
		w.statement(3)
	}
	w.line("return a, b, c, x, y, s, shared, items, table, pair, p, log, counter")
	w.indent--
	w.line("drive(" + name + ")")
}

// In a template, $i is an int expression, $f a float, $b a condition, $s a str, $z a complex and
// $p a Point; $I and $F are variables. Stores are masked so that nothing grows without bound.
var simpleStatements = []string{
	"$I = $i % 1000003", "$I = $i & 0xFFFFFFFFFFFFFFFF", "$I += $i % 97", "$I -= 1", "$I ^= $i & 0xFFFF", "$F = $f", "$F += $f", "$F *= 0.5",
	"a, b = b, a", "b, c = c, (b + c) % 9973", "$I, $I = pair", "pair = ($i % 999, $I)", "$I, *rest = items", "s = ($s)[:20]", "s += 'é'",
	"items.append($i % 500)", "items[$i % 4] = $i % 500", "items[-1] += 1", "items[0], items[1] = items[1], items[0]", "items = items[::-1][:8]",
	"items[1:2] = [$I]", "items = [v + $I % 9 for v in items[:6] if v != $I] + [1, 2, 3, 4]", "if len(items) > 5: items.pop()",
	"table[$i % 5] = $I", "table[s] = table.get(s, 0) + 1", "table.pop($i % 5, None)", "p = $p; p.x %= 5003", "p.x = $i % 5003", "p.y += 1",
	"counter = (counter + 1) % 1000", "bump($i % 7)", "log.append(peek('b'))", "if $b and $b: raise ValueError($I)", "if $b and $b and $b: return $i",
	"if $b and $b: raise Refused($I) from None", "assert $b or $b, $I", "checked($i)", "del table[$i % 7]", "table.setdefault('k', 2)",
	"log.append(type(sys.exception()))", "p.extra = $I; del p.extra", "$I = next(source)", "pair = Span($i % 99, high=$I)", "stepper = Stepper(1); stepper += $I", "source = careful($i % 4)",
}

var expressions = map[byte]struct{ leaves, forms []string }{
	'I': {leaves: []string{"a", "b", "c"}},
	'F': {leaves: []string{"x", "y"}},
	'i': {
		[]string{"$I", "$I", "$I", "1", "3", "-2", "255", "LIMIT", "shared", "p.x", "pair[0]", "items[1]", "len(items)", "2305843009213693951", "0x9E3779B97F4A7C15"},
		[]string{
			"($i + $i)", "($i - $i)", "($i * $i)", "($i // ($i | 1))", "($i % ($i | 1))", "($i // 4)", "($i % 8)", "($i & $i)", "($i | $i)", "($i ^ $i)",
			"($i << ($i & 63))", "($i >> ($i & 63))", "($i >> 3)", "(-$i)", "(~$i)", "abs($i)", "min($i, $i)", "max($i, $i)", "($i if $b else $i)", "($i or $i)",
			"(($i * $i) & 0xFFFFFFFFFFFFFFFF)", "int($b)", "($b + 1)", "items[$i % 4]", "items[$i % 7 - 2]", "table.get($i % 5, 0)", "table['k']", "len($s)", "ord(s[0])",
			"$p.weight()", "$p.total", "blend($i)", "blend($i, k=$i)", "blend(*pair)", "countdown($i % 5)", "sum(upto($i % 6))", "sum(v * $I for v in items)",
			"(lambda v: v + c)($i)", "divmod($i, 7)[1]", "int($f % 100.0)", "($i // $I)", "($I ** 2)",
			"tolerant(table, $i % 3)", "translated($i)", "table[$i % 2]", "collatz($i % 30, 0)", "spiral($i, $i % 6, (1, $I))", "(($i * $i) % 2**64)", "twice($i)", "twice($i, k=$I)", "twice(*pair)", "twice.calls",
			"added($i, $i)", "added(*items[:3], $I)", "partial(blend, k=$I)($i)", "reduce(blend, items[:4])", "sum(map(abs, pair))", "sum(v for v in items[$i % 3:])", "Point.weight($p)", "sum(relay($i % 5))",
			"len(Stepper($i % 4))", "Stepper($i).other", "classify($p)", "classify($i)", "classify(pair)", "Span($i, $I).high", "next((v for v in items if v > $I), 0)",
			"max($i, $i, $i)", "hash(($i, $I))", "getattr($p, 'z', 1)", "min(items, key=lambda v: v * x)",
			"min(v + $I for v in items)", "max(items, key=lambda v: v % 7)", "max(v for v in items if v > $I)", "sorted(items, key=lambda v: -v)[0]",
		},
	},
	'f': {
		[]string{"$F", "$F", "0.5", "-1.25", "3.0", "1e-40", "1e39"},
		[]string{
			"($f + $f)", "($f - $f)", "($f * $f)", "($f / 3.0)", "($f / $F)", "($f + $i)", "($i / 7)", "($i * $f)", "float($i)", "abs($f)", "(-$f)",
			"math.sqrt(abs($f))", "($f % 2.5)", "($f // 2)", "max($f, $f)", "($f if $b else $i)", "($F ** 2)", "math.sin($f)", "abs($z)", "$z.real", "$z.imag", "math.log($i)", "max(0, $f)", "max(v * $F for v in items)",
		},
	},
	'b': {
		[]string{"($I < $I)", "($I % 3 == 0)", "($F > 0)", "(s == 'ab')", "($I & 1 != 0)"},
		[]string{
			"($i < $i)", "($i == $i)", "($i >= $i)", "($f <= $f)", "($f != $f)", "($i < $f)", "($i < $i <= $i)", "(not $b)", "($b and $b)", "($b or $b)", "bool($i)",
			"($i in items)", "($i not in table)", "isinstance($p, Heavy)", "(table.get($i) is None)", "any(v > $I for v in items)", "($s < $s)", "(pair < ($i, $i))",
			"(($i, $f) >= ($i, $I))", "($i in Stepper(3))", "($p == $I)", "(Level($i) != Level($i))", "(($i, $I) < (3, 1))", "((p if $b else s) != $s)", "(not Stepper($i % 4))", "(kind in (Heavy, None))",
		},
	},
	'z': {[]string{"complex($F, $I)", "1j", "complex(-0.0, y)"}, []string{"($z * $z)", "($z + $f)", "($f - $z)", "($z - $z)", "($I * $z)", "($z * $f)"}},
	's': {[]string{"s", "'k'", "s[-1]"}, []string{"($s + $s)", "str($i)", "f'{$i}:{$f:.2f}'", "$s.upper()", "'-'.join(str(v) for v in pair)", "chr(97 + $i % 26)"}},
	'p': {[]string{"p"}, []string{"Point($i)", "kind($i, y=$I)", "$p.moved($i)", "($p + $p)"}},
}

func (w *writer) expand(template string, depth int) string {
	before, after, found := strings.Cut(template, "$")
	if !found {
		return template
	}
	kind := expressions[after[0]]
	choices := kind.forms
	if depth <= 0 || len(choices) == 0 || w.IntN(4) == 0 {
		choices = kind.leaves
	}
	return before + w.expand(w.pick(choices...), depth-1) + w.expand(after[1:], depth)
}

func (w *writer) block(header string, depth int) {
	w.line(header)
	w.indent++
	for range 1 + w.IntN(3) {
		w.statement(depth - 1)
	}
	w.indent--
}

func (w *writer) statement(depth int) {
	switch choice := w.IntN(15); {
	case choice == 0 && w.loops > 0:
		w.line("if $b: " + w.pick("break", "continue"))
	case depth == 0 || choice < 7:
		w.line(w.pick(simpleStatements...))
	case choice < 10:
		w.loops++
		w.block(w.pick("for c in range($i % 9):", "for c in range(6, 0, -2):", "for c in items[:5]:", "for c in upto(4):",
			"for b, c in enumerate(items[:4]):", "for b, c in zip(pair, items):", "for s in s[:3]:", "for c in list(table.values())[:4]:",
			"for c in Stepper($i % 8):", "for c in reversed(range(1, $i % 9, 2)):", "for c in items[1:4][::-1]:", "for c in range(3):", "for c in (a, 2, b):", "for b, c in ((1, 2), (3, 4)):", "for c in careful($i % 4):", "for c in relay(4):"), depth)
		w.loops--
	case choice == 10:
		w.block("if $b:", depth)
		w.block("else:", depth)
	case choice == 11:
		w.block(w.pick("with Note(log) as c:", "with noted(log) as c:", "with suppress(LookupError, StopIteration):"), depth)
	default:
		w.tryStatement(depth)
	}
}

func (w *writer) tryStatement(depth int) {
	w.block("try:", depth)
	if w.IntN(4) == 0 {
		w.line("except Refused as error: " + w.pick("log.append(lines(error))", "$I = error.n", "log.append(error.args)", "raise", "again()", "raise KeyError($I)"))
	}
	w.block(w.pick("except (ArithmeticError, LookupError, ValueError):", "except Exception:", "except (KeyError, StopIteration):"), depth)
	switch w.IntN(6) {
	case 0:
		w.line("finally: log.append(b)")
	case 1:
		w.block("finally:", depth)
	case 2:
		w.block("else:", depth)
	}
}

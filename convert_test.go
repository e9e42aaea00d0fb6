package krait_test

import (
	"context"
	"errors"
	"io"
	"iter"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/krait/krait"
)

type Audit struct{ CreatedBy string }

type order struct {
	Audit
	UserID  int
	ItemIDs []uint16
	Price   float64 `py:"cost"`
	Secret  string  `py:"-"`
	Next    *order
}

func roundTrip[T any](py session, x T, repr string) {
	py.t.Helper()
	py.set("x", x)
	py.expect("repr(x)", repr)
	if back, err := krait.As[T](py.eval("x")); err != nil || !reflect.DeepEqual(back, x) {
		py.t.Errorf("%#v came back as %#v, %v", x, back, err)
	}
}

func TestValuesSurviveARoundTrip(t *testing.T) {
	py := start(t, krait.Config{})
	roundTrip(py, true, "True")
	roundTrip(py, math.MinInt64, "-9223372036854775808")
	roundTrip(py, uint64(math.MaxUint64), "18446744073709551615")
	roundTrip(py, 1e300, "1e+300")
	roundTrip(py, 1+2i, "(1+2j)")
	roundTrip(py, "é\xff", `'é\udcff'`)
	roundTrip(py, []byte("a\x00"), `b'a\x00'`)
	roundTrip(py, [2][]int{{1}, {}}, "[[1], []]")
	roundTrip(py, map[[2]int]bool{{1, 2}: true}, "{(1, 2): True}")
	roundTrip(py, map[string]any{"b": []any{1, 2.5, nil}, "a": map[any]any{1: "x"}}, "{'a': {1: 'x'}, 'b': [1, 2.5, None]}")
	roundTrip(py, new(big.Int).Lsh(big.NewInt(-1), 200), "-1606938044258990275541962092341162602522202993782792835301376")
	roundTrip(py, -90*time.Second, "datetime.timedelta(days=-1, seconds=86310)")
	roundTrip(py, time.Date(2026, 3, 4, 5, 6, 7, 8000, time.FixedZone("", 3600)),
		"datetime.datetime(2026, 3, 4, 5, 6, 7, 8, tzinfo=datetime.timezone(datetime.timedelta(seconds=3600)))")
	roundTrip(py, order{Audit{"me"}, 7, []uint16{1}, 2.5, "", nil}, "{'created_by': 'me', 'user_id': 7, 'item_ids': [1], 'cost': 2.5, 'next': None}")
}

func refusal[T any](py session, source, want string) {
	py.t.Helper()
	_, err := krait.As[T](py.eval(source))
	expectError(py.t, err, want)
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	py := start(t, krait.Config{})
	refusal[int](py, "1.5", "TypeError: cannot convert 'float' object to Go's int")
	refusal[int8](py, "128", "OverflowError")
	refusal[uint](py, "-1", "OverflowError")
	refusal[bool](py, "1", "TypeError")
	refusal[[]string](py, "'abc'", "TypeError")
	refusal[[2]int](py, "[1]", "ValueError")
	refusal[order](py, "3", "TypeError")
	refusal[io.Reader](py, "3", "TypeError")
	refusal[time.Duration](py, "__import__('datetime').timedelta.max", "OverflowError")
	refusal[any](py, "(x := [], x.append(x))", "RecursionError")
	loop := &order{}
	loop.Next = loop
	expectError(t, py.Set("x", loop), "RecursionError")
	expectError(t, py.Set("x", make(chan int)), "cannot convert Go's chan int")
	_, err := krait.As[int](krait.Value{})
	expectError(t, err, "zero Value")
}

func TestStructsComeFromAttributes(t *testing.T) {
	py := start(t, krait.Config{})
	py.exec("class Order:\n    user_id = 3\n    item_ids = range(2)\n    next = {'cost': 1}\n    @property\n    def cost(self): return 0.5")
	got, err := krait.As[order](py.eval("Order()"))
	if want := (order{UserID: 3, ItemIDs: []uint16{0, 1}, Price: 0.5, Next: &order{Price: 1}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestGoIteratorsAreLazyAndCleanUp(t *testing.T) {
	py, cleaned := start(t, krait.Config{}), false
	py.set("naturals", iter.Seq[int](func(yield func(int) bool) {
		defer func() { cleaned = true }()
		for n := 0; yield(n); n++ {
		}
	}))
	py.set("pairs", maps.All(map[string]int{"a": 1}))
	py.set("failing", iter.Seq2[int, error](func(yield func(int, error) bool) { _ = yield(1, nil) && yield(0, io.EOF) }))
	py.expect("next(naturals), next(naturals), dict(pairs), next(failing)", "(0, 1, {'a': 1}, 1)")
	if err := py.Exec(t.Context(), "next(failing)"); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
	if py.check(py.Close()); !cleaned {
		t.Error("the sequence was left suspended")
	}
}

func TestPythonIteratorsBecomeSequences(t *testing.T) {
	py := start(t, krait.Config{})
	squares, err := krait.As[iter.Seq[int]](py.eval("(n * n for n in range(4))"))
	if py.check(err); !slices.Equal(slices.Collect(squares), []int{0, 1, 4, 9}) {
		t.Error("wrong squares")
	}
	pairs, err := krait.As[iter.Seq2[int, string]](py.eval("enumerate('ab')"))
	if py.check(err); !maps.Equal(maps.Collect(pairs), map[int]string{0: "a", 1: "b"}) {
		t.Error("wrong pairs")
	}
	quotients, err := krait.As[iter.Seq2[int, error]](py.eval("(6 // n for n in (2, 0, 1))"))
	py.check(err)
	var got []int
	for n, failure := range quotients {
		got, err = append(got, n), failure
	}
	if expectError(t, err, "ZeroDivisionError"); !slices.Equal(got, []int{3, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestFunctionsCrossBothWays(t *testing.T) {
	py := start(t, krait.Config{})
	py.set("tools", map[string]any{"split": func(n int, more ...int) (int, int) { return n, len(more) }})
	py.expect("tools['split'](1, 2, 3), tools['split'].__name__", "((1, 2), 'split')")
	divide, err := krait.As[func(context.Context, ...int) (int, int, error)](py.eval("divmod"))
	py.check(err)
	if quotient, rest, err := divide(t.Context(), 7, 2); quotient != 3 || rest != 1 || err != nil {
		t.Errorf("got %d, %d, %v", quotient, rest, err)
	}
	_, _, err = divide(t.Context(), 7, 0)
	expectError(t, err, "ZeroDivisionError")
	v, err := py.eval("sorted").Call(t.Context(), []int{1, 3, 2}, krait.Keywords{"reverse": true})
	if py.check(err); v.String() != "[3, 2, 1]" {
		t.Errorf("got %v", v)
	}
}

func TestTypedCallsConvertLikeTheRestAndDoNotAllocate(t *testing.T) {
	py := start(t, krait.Config{})
	py.set("add", krait.Func2(func(a, b int) (int, error) { return a + b, nil }))
	py.set("zero", krait.Func0(func() ([]string, error) { return nil, io.EOF }))
	py.set("pick", krait.Func3(func(all []string, i int, loud bool) (map[string]bool, error) {
		return map[string]bool{all[i]: loud}, nil
	}))
	py.expect("pick(('a', 'b'), 1, True), add(1 << 62, 1)", "({'b': True}, 4611686018427387905)")
	_, err := krait.Call0[any](t.Context(), py.eval("zero"))
	expectError(t, err, "RuntimeError: EOF")
	_, err = krait.Call3[any](t.Context(), py.eval("pick"), []string{}, 0, false)
	expectError(t, err, "RuntimeError: panic: runtime error: index out of range")
	_, err = krait.Call2[int](t.Context(), py.eval("add"), 1, "2")
	expectError(t, err, "TypeError")

	next, n := py.eval("lambda n: add(n, 1)"), 1000
	allocations := testing.AllocsPerRun(50_000, func() { n, err = krait.Call1[int](t.Context(), next, n) })
	if allocations != 0 || n != 51_001 || err != nil {
		t.Errorf("%v allocations a call reached %d, %v", allocations, n, err)
	}
}

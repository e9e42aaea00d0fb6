"""Adjacent instructions that run together give what they would give one at a time."""
import gc
import itertools
import operator
import sys

from support import raises

MASK = (1 << 64) - 1
BOUNDS = [None, -30, -3, 0, 1, 4, 30]
SAMPLES = [[], [7], list(range(6)), list(range(20)), [str(n) for n in range(20)]]


def part(items, *parts):
    return [items[i] for i in range(len(items))[slice(*parts)]]


def test_slices_of_slices():
    for items, a, b in itertools.product(SAMPLES, BOUNDS, BOUNDS):
        forwards, backwards = part(items, a, b), part(items, None, None, -1)
        assert items[a:b][::-1] == part(forwards, None, None, -1)
        assert items[::-1][a:b] == part(backwards, a, b)
        assert items[::-1][a:b][::-1] == part(part(backwards, a, b), None, None, -1)
        assert items[a:b][1:][:-1] == part(forwards, 1, -1)
        assert items[a:b][::2] == part(forwards, None, None, 2)
        assert items[a:b:None][b:a:-1] == part(forwards, b, a, -1)
        assert items[::-1][::-1] is not items


def test_assigned_slices():
    for items, a, b in itertools.product(SAMPLES, BOUNDS, BOUNDS):
        expected, flipped = list(items), list(items)
        expected[slice(a, b)] = part(part(items, a, b), None, None, -1)
        flipped[a:b] = flipped[a:b][::-1]
        assert flipped == expected
        for source in SAMPLES:
            expected, target = list(items), list(items)
            expected[slice(a, b)] = part(part(source, a, b), None, None, -1)
            target[a:b] = source[a:b][::-1]
            assert target == expected
            expected[slice(a, b)] = part(source, a, b)
            target[a:b] = source[a:b]
            assert target == expected


def test_overlapping_assignments():
    for size in 6, 40:
        items, low, high = list(range(size)), 1, size - 1
        items[low:] = items[:high]
        assert items == [0, *range(high)]
        items[:high] = items[low:][::-1]
        assert items == [*reversed(range(high)), high - 1]


def test_pointers_assigned_among_numbers_stay_alive():
    numbers, n = list(range(40)), 20
    words = [str(i) * 50 for i in range(n)]
    numbers[:n] = words[::-1]
    del words
    gc.collect()
    assert numbers[:n] == [str(i) * 50 for i in reversed(range(n))]


def test_a_slice_that_is_kept_is_made():
    items, n = [1, 2, 3], 2
    items[:n] = kept = items[:n][::-1]
    assert (items, kept) == ([2, 1, 3], [2, 1])
    assert (kept := items[:n])[::-1] == [1, 2] and kept == [2, 1]
    assert sum(kept := items[1:]) == 4 and kept == [1, 3]
    assert items[(key := slice(n, None))] == [3] and key.start == 2
    with raises(TypeError):
        _ = items[n:]["a":]
    with raises(ValueError):
        _ = items[n:][::0]


def test_joined_slices():
    for items, a, b in itertools.product(SAMPLES, BOUNDS, BOUNDS):
        assert items[a:] + items[:b] == [*part(items, a, None), *part(items, None, b)]
        assert items[::-1] + items[a:b] == [*part(items, None, None, -1), *part(items, a, b)]
        assert items[:3] + items[::-1] == [*part(items, 3), *part(items, None, None, -1)]
    items, text = [1, 2], "ab"
    assert items[1:] + (kept := items[:1]) == [2, 1] and kept == [1]
    with raises(TypeError):
        _ = items[1:] + text[:1]


def test_unpacked_zips():
    a, b, c = [1, 2, None, 4], [5, 6, 7, 8, 9], [0, None, 0]
    assert [[x, y, z] for x, y, z in zip(a, b, c)] == [[1, 5, 0], [2, 6, None], [None, 7, 0]]
    assert [[i, x, y] for i, (x, y) in enumerate(zip(a, b), 1)] == [[1, 1, 5], [2, 2, 6], [3, None, 7], [4, 4, 8]]
    assert [x for x, (x, _) in enumerate(zip(b, b))] == b
    assert [x for x, x in enumerate(b)] == [x for x, x in zip(a + a, b)] == b
    assert [i for i, _ in enumerate(a, 2**61 - 2)] == list(range(2**61 - 2, 2**61 + 2))
    for x, y in zip(b, a):
        pass
    assert (x, y) == (8, 4)
    for i, pair in enumerate(zip(b, a)):
        x, y = pair
    assert (i, pair) == (3, (8, 4))
    with raises(ValueError):
        _ = [x for x, _ in zip(a, b, c)]
    with raises(ValueError):
        _ = [x for x, _ in zip(a, b, strict=True)]


def test_unpacked_splits():
    results = []
    for _ in range(3):
        a, b, c = "a b c".split()
        results.append("d,e".split(","))
        d, e = kept = "f g".split()
        results.append(kept)
        with raises(ValueError):
            d, e = "1 2 3 4".split()
        results.append("h".split())
        results[-1].append("i")
        assert [a, b, c, d, e] == list("abcfg")
    assert results == [["d", "e"], ["f", "g"], ["h", "i"]] * 3


def test_comparisons_as_values():
    for x, y in itertools.product([-(2**61), -7, 0, 7, 2**61 - 1], repeat=2):
        expected = [getattr(x, f"__{name}__")(y) for name in "lt le eq ne gt ge".split()]
        assert [x < y, x <= y, x == y, x != y, x > y, x >= y] == expected


def test_added_strs():
    class Reflects(str):
        def __radd__(self, other):
            return f"<{other}>"

    for a, b, c in itertools.product(["", "a", "é", "\ud83d", "\ude00", "x" * 47, "y" * 96], repeat=3):
        joined = a + b + "-" + c + c
        assert joined == "".join([a, b, "-", c, c]) and len(joined) == len(a) + len(b) + 1 + 2 * len(c)
        assert a + b + c == "".join([a, b, c])
        assert (kept := a + b) + kept + c == "".join([a, b, a, b, c])
    a, reflects = "a", Reflects()
    assert a + a + a + reflects + a == "<aaa>a"
    with raises(TypeError):
        _ = a + a + a + 1


def test_floats_over_ints():
    for x, n in itertools.product([0.0, 1.0, -3.5, 1e-37, float("inf")], [1, -3, 2**53 + 1, 2**61 - 1]):
        assert repr(x / n) == repr(x.__truediv__(n))
    with raises(ZeroDivisionError):
        _ = x / (n - n)


def test_operators_follow_their_class():
    class Left:
        def __add__(self, other):
            return 1

    class Derived(Left):
        pass

    def add(a, b):
        return a + b

    left, derived = Left(), Derived()
    left.__add__ = None
    assert [add(v, 0) for v in (left, left, derived, derived)] == [1] * 4
    Left.__add__ = lambda self, other: 2
    assert add(derived, 0) == 2
    Derived.__add__ = lambda self, other: 3
    assert (add(derived, 0), add(left, 0)) == (3, 2)
    del Left.__add__
    with raises(TypeError):
        add(left, 0)


def test_sums():
    def total(items, start, add=sum):
        return add(items[start:])

    assert total([1, 2, 3], 1) == 5 and total([1], 5) == 0
    assert total([0, *[2**61 - 1] * 9], 1) == 9 * (2**61 - 1)
    assert total([1, 2, 0.5, True], 1) == 3.5
    assert total([1, 2, 3], 1, max) == 3
    with raises(TypeError):
        _ = total([1, "a"], 0)


def test_wide_ints():
    numbers = [0, 1, -1, 63, 2**61, -(2**61) - 1, MASK, -MASK, 2**127, 2**128 - 1, -(2**128), True]
    for x, y, z in itertools.product(numbers, repeat=3):
        assert (x ^ y) * z & MASK == operator.and_(operator.mul(operator.xor(x, y), z), MASK)
        assert z - (x + y) == operator.sub(z, operator.add(x, y))
        assert MASK - (x * y | z) == operator.sub(MASK, operator.or_(operator.mul(x, y), z))
        assert (x << 7) + y >> 3 == operator.rshift(operator.add(operator.lshift(x, 7), y), 3)
        assert (kept := x * y) + kept == 2 * operator.mul(x, y) == 2 * kept
        if z:
            assert (x + y) % z == operator.mod(operator.add(x, y), z)
    x = MASK
    assert (x + 1) * 0.5 == 2.0**63 and (x + 1) / 2 == 2.0**63
    with raises(ZeroDivisionError):
        _ = (x + 1) % 0
    with raises(ValueError):
        _ = (x + 1) << -1
    with raises(NameError):
        _ = (x + 1) & undefined  # noqa: F821


def test_a_tracer_sees_every_line():
    def chained(items, x):
        return (
            items[x:]
            [::-1]
        )

    def tracer(frame, event, _):
        lines.add(frame.f_lineno - chained.__code__.co_firstlineno)
        return tracer

    lines = set()
    sys.settrace(tracer)
    result = chained([1, 2, 3], 1)
    sys.settrace(None)
    assert result == [3, 2] and {2, 3} <= lines


def test_tuples_of_static_items_survive_collections():
    class Node:
        def __del__(self):
            finalised.append(self.label)

    finalised = []
    for n in range(20):
        node = Node()
        node.cycle, node.label = node, (n, None, None)
    del node
    gc.collect()
    assert sorted(finalised) == [(n, None, None) for n in range(20)]


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()

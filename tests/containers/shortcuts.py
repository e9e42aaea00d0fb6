"""The edges of the quick ways to make dicts, intersect sets, step iterators and build strings."""
import bisect
import heapq
import random

from support import raises


def test_dicts_from_one_display_are_independent():
    def make(n):
        return {"a": n, "b": None, "c": [n], "d": 1, "e": 2, "f": 3, "g": 4, "h": 5, "i": 6, "j": -n}

    def repeats(n):
        return {"a": 0, "b": 1, "a": n}  # noqa: F601

    for n in range(10):
        d = make(n)
        assert list(d) == list("abcdefghij") and (d["a"], d["b"], d["c"], d["j"]) == (n, None, [n], -n)
        del d["a"]
        d.update(dict.fromkeys(range(n * 3)))
        assert len(d) == 9 + n * 3 and "a" not in d
        assert list(repeats(n).items()) == [("a", n), ("b", 1)]


def test_zipping_a_header_with_rows():
    headers = [list("abcdefghijklmnopqrstuvwxyz"[:n]) for n in (1, 3, 8, 9, 15, 26)] + [["a", "a", "b"], ["a", 1], ("x", "y")]
    for header in headers:
        for extra in [0] * 5 + [2, -1, 0]:
            row = list(range(len(header) + extra))
            values = iter(row)
            d = dict(zip(header, values))
            assert list(d.items()) == list({key: value for key, value in zip(header, row)}.items())
            assert all(key in d for key in header[:len(row)]) and "?" not in d
            assert list(values) == row[len(header):]
            d["?"] = d.pop(header[0], None)
        with raises(ValueError):
            dict(zip(header, [0] * 30, strict=True))
    header = ["a", "b"]
    for n in range(12):
        header[1] = "bc"[n // 6]
        assert dict(zip(header, (n, n))) == {"a": n, "bc"[n // 6]: n}
        assert dict(zip(*[iter(header)] * 2)) == {"a": header[1]}


def test_zip_of_lists():
    shared = iter([1, 2, 3, 4, 5])
    assert [a * b for a, b in zip(shared, shared)] == [2, 12]
    assert [(a, b) for a, b in zip([1, None, 3], [None, 2])] == [(1, None), (None, 2)]
    longer = iter([1, 2, 3])
    assert [a for a, _ in zip(longer, [0])] == [1] and list(longer) == [3]


def test_sifting_sets():
    rng = random.Random(1)
    kinds = [int, str, float, lambda n: n << 20, lambda n: (n, str(n)), lambda n: -n]
    for size in 3, 30, 700:
        for make in kinds:
            a, b = ({make(rng.randrange(2 * size)) for _ in range(size)} for _ in "ab")
            for item in list(b)[::3]:
                b.remove(item)
            assert sorted(a & b) == sorted(item for item in a if item in b)
            assert sorted(a - b) == sorted(item for item in a if item not in b)
    assert set(range(100)) & {float(n) for n in range(50)} == set(range(50))


def test_pairs_hash_as_other_tuples_do():
    for pair in (0, 1), (5, 2**61 - 2), (2**61 - 1, 1), (-1, 3), ("a", 2), ("", "b"), (1.0, 2):
        assert pair in {type("Pair", (tuple,), {})(pair): None}
        assert pair in {type("Pair", (tuple,), {})(pair)}


def test_heap_of_mixed_keys():
    rng = random.Random(2)
    items = [(rng.choice([int, float])(rng.randrange(9)), n) for n in range(200)]
    heap = list(items)
    heapq.heapify(heap)
    assert [heapq.heappop(heap) for _ in items] == sorted(items)


def test_bisecting_ints():
    items = [-(2**61), -5, 0, 0, 3, 2**61 - 1, 2**61 - 1]
    for n in [*items, -6, 1, 4]:
        assert bisect.bisect_left(items, n) == sum(item < n for item in items)
        assert bisect.bisect_right(items, n) == sum(item <= n for item in items)


def test_empty_constructors():
    assert (int(), set(), dict(), dict(a=1)) == (0, set(), {}, {"a": 1})
    assert set() is not set() and dict() is not dict()
    with raises(TypeError):
        set(a=1)


def test_bytes():
    for data in b"ab", bytearray(b"ab"):
        assert [data[i] for i in range(-2, 2)] == [97, 98, 97, 98] and [byte for byte in data] == [97, 98]
        for i in -3, 2:
            with raises(IndexError):
                data[i]


def test_built_strings():
    for size in 0, 1, 150, 159, 160, 161, 400:
        for text in "a" * size, "é" * (size // 2):
            built = f"{text}{size}{text}{size:→>5}{1e300}"
            expected = "".join([text, str(size), text, str(size).rjust(5, "→"), "1e+300"])
            assert built == expected and len(built) == len(expected)
            assert len(f"{text}{size:→>5}{0.5:·<200}") == len(text) + 205


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()

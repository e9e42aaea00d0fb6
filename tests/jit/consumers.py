"""Generators, key functions and spread arguments give the same when they are inlined, wherever that ends."""

from functools import Placeholder, partial

from support import raises

TURNS = 1500


def summary(values, odd):
    return (
        min(v * 2 for v in values),
        max((v / 2 for v in values if v > 2), default=None),
        "".join(str(v) for v in values),
        list(v + odd for v in values),  # noqa: C400
        sorted((v + odd for v in values), key=lambda v: -v),
    )


for i in range(TURNS):
    assert summary([3, 1, i + 3], 0) == (2, (i + 3) / 2, f"31{i + 3}", [3, 1, i + 3], [i + 3, 3, 1])
assert summary([2, 1.5, 1], 0) == (2, None, "21.51", [2, 1.5, 1], [2, 1.5, 1])
assert summary([1 << 70, 3], 0.5) == (6, 2.0**69, f"{1 << 70}3", [2.0**70, 3.5], [2.0**70, 3.5])
with raises(ValueError, "min() iterable argument is empty"):
    summary([], 0)


def farthest(points, origin, calls):
    def distance(point):
        calls.append(point)
        if point == "grow":
            points.append(50)
            return 0
        return abs(point - origin)

    return max(points, key=distance), min(points, key=distance)


for i in range(TURNS):
    assert farthest([1, 9, 5, -1], 4, []) == (9, 5)
calls = []
assert farthest([1, 9.5, 5, 1 << 70, 3], 4, calls) == (1 << 70, 5) and calls == [1, 9.5, 5, 1 << 70, 3] * 2
for _ in range(TURNS):
    assert farthest([1.0, "grow", 2.0], 1.5, []) == (50, "grow")
with raises(TypeError):
    farthest([1, None], 4, [])
with raises(ValueError):
    farthest([], 4, [])


def show(*args, **kwargs):
    return args, kwargs


def forward(items, defaults, overrides):
    return show(0, *items, *items, **{**defaults, **overrides})


for i in range(TURNS):
    assert forward([i, 1], {"a": 1, "b": 2}, {"b": i}) == ((0, i, 1, i, 1), {"a": 1, "b": i})
assert forward((1,), {"b": 1, "a": 2}, {}) == ((0, 1, 1), {"b": 1, "a": 2})
assert list(forward("xy", {"b": 1, "a": 2}, {"b": 3})[1].items()) == [("b", 3), ("a", 2)]
with raises(TypeError):
    forward([1, 2], {"a": 1, "b": 2}, {3: 4})


def apply(function, i):
    return function(i, b=i)


bound = partial(show, 1, a=2, b=3)
for i in range(TURNS):
    assert apply(bound, i) == ((1, i), {"a": 2, "b": i})
bound.keywords["a"] = 4
assert apply(bound, 0) == ((1, 0), {"a": 4, "b": 0})
bound.keywords["c"] = 5
assert apply(bound, 0) == ((1, 0), {"a": 4, "b": 0, "c": 5})
for i in range(TURNS):
    assert apply(partial(show, 1 if i < TURNS - 1 else Placeholder, 7), i)[0] == ((1, 7, i) if i < TURNS - 1 else (i, 7))


def leaves(tree):
    if isinstance(tree, list):
        for child in tree:
            yield from leaves(child)
    else:
        yield tree


kept = []
for i in range(TURNS // 5):
    walk = leaves([[1, 2], [3, [4]], i])
    assert next(walk) == 1
    if i % 7 == 0:
        kept.append(walk.gi_yieldfrom)  # which must never be reused for another
    assert list(walk) == [2, 3, 4, i] and all(inner.gi_frame is None for inner in kept)
assert len(set(map(id, kept))) == len(kept)


class Sparse:
    shared = 5


def probe(thing):
    return getattr(thing, "own", None), hasattr(thing, "shared"), hasattr(thing, "later")


plain, filled = Sparse(), Sparse()
filled.own = 1
for _ in range(TURNS):
    assert probe(plain) == (None, True, False) and probe(filled) == (1, True, False)
Sparse.later = 2
assert probe(plain) == (None, True, True)
Sparse.__getattr__ = lambda self, name: name
assert probe(plain) == ("own", True, True)


def total_of(items):
    return sum(item for item in items)


for items in [[1, 2, 3], [0.1] * 10, [1, 2**53, 0.5, 1, 1e16, 1, -1e16], []] * TURNS + [[1, 2**70, 0.5], [0.5, True, 2**70], [2**60] * 9 + [1.0]]:
    assert repr(total_of(items)) == repr(sum(items))

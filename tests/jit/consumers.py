"""Generators, key functions and spread arguments give the same when they are inlined, wherever that ends."""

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

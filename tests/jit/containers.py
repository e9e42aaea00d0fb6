"""The fast paths for sequences and calls give way when hot code meets something else."""
from collections import namedtuple

from support import raises

HOT = 2500


def hot(function, *args):
    for _ in range(HOT):
        function(*args)
    return function


item = hot(lambda sequence, i: sequence[i], [1, 2, 3], 1)
assert [item([1, 2], -1), item("aé", 1), item(b"ab", True), item({5: 6}, 5)] == [2, "é", 98, 6]
with raises(IndexError):
    item([1], 1)


def flip(deck, count):
    deck[:count] = deck[:count][::-1]
    return sum(deck[count:][:2])


hot(flip, list(range(10)), 4)
for size in (0, 5, 50):
    for count in (0, 3, -2, 99, None):
        deck, expected = [*range(size), 0.5], [*range(size), 0.5]
        expected[slice(count)] = reversed(expected[slice(count)])
        assert flip(deck, count) == sum(list(expected[slice(count, None)])[:2]) and deck == expected


def fill(target, values):
    for i, value in enumerate(values):
        target[i] = value
        target.append(value)
    return [target.pop() for _ in values]


hot(fill, [0] * 20, [1, 2.5])
numbers, mixed = [0] * 20, [1, True, 2**80, 1e300, "text", [1]]
assert fill(numbers, mixed) == mixed[::-1] and numbers[:6] == mixed and len(numbers) == 20


def grows_while_walked(items, others):
    pairs = []
    for i, (a, b) in enumerate(zip(items, others), 5):
        if len(items) < 4:
            items.append(a + 1)
        pairs.append((i, a, b))
    return pairs


for _ in range(HOT):
    assert grows_while_walked([1], "abcde") == [(5, 1, "a"), (6, 2, "b"), (7, 3, "c"), (8, 4, "d")]
assert grows_while_walked([1], "aé") == [(5, 1, "a"), (6, 2, "é")]

classify = hot(lambda c: (c.isalpha(), c in "0123", c in ("a", "bc"), "0" <= c <= "9", c == "_"), "a")
assert [classify(c) for c in ("é", "12", "bc", "")] == [
    (True, False, False, False, False), (False, True, False, True, False),
    (True, False, True, False, False), (False, True, False, False, False)]

steps = hot(lambda *args: [i for i in range(args[0], args[1], args[2])], 0, 5, 2)
assert [steps(5, 0, -2), steps(3, 3, 1), steps(2**61 - 1, 2**61 + 1, 1)] == [[5, 3, 1], [], [2**61 - 1, 2**61]]

Pair = namedtuple("Pair", "left right")
right = hot(lambda pair: pair.right, Pair(1, 2))
with raises(IndexError):
    right(tuple.__new__(Pair, [1]))


def bump(record):
    record["count"] += 1
    return record["count"]


hot(bump, {"name": "", "count": 0})
emptied = {"name": "", "count": 0}
del emptied["count"]
assert [bump({"count": 5}), bump({"a": 1, "count": 2.5})] == [6, 3.5]
with raises(KeyError):
    bump(emptied)
count = 0
assert [(bump(globals()), count) for _ in range(HOT)][-1] == (HOT, HOT)


def forwarding(function):
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)
    return wrapper


@forwarding
@forwarding
def describe(a, b=2, *rest, c=3, **others):
    others["touched"] = True
    return a, b, rest, c, others


call = hot(lambda x: (describe(x, c=x), describe(x, 5, 6, d=x)), 1)
assert call("x") == (("x", 2, (), "x", {"touched": True}), ("x", 5, (6,), 3, {"d": "x", "touched": True}))
options = {"d": 4}
assert hot(lambda: describe(1, **options))() == (1, 2, (), 3, {"d": 4, "touched": True}) and options == {"d": 4}


def with_defaults(defaults, *args, **kwargs):
    return describe(*args, **{**defaults, **kwargs})


merged = hot(lambda defaults: with_defaults(defaults, 1, c=5), {"b": 3, "c": 4})
assert [merged({"b": 3, "c": 4})[:4], merged({"c": 4, "b": 6})[:4], merged({})[:4]] == [(1, 3, (), 5), (1, 6, (), 5), (1, 2, (), 5)]
with raises(TypeError, "keywords must be strings"):
    merged({1: 2})


class Picky:
    def __init__(self, result=None):
        return result

    def __add__(self, other):
        return NotImplemented if other is self else 1

    def __rmul__(self, other):
        return NotImplemented if other < 0 else 2


picky = Picky()
with raises(TypeError, "__init__() should return None, not 'int'"):
    hot(lambda result: Picky(result), None)(1)
with raises(TypeError, "unsupported operand type(s) for +: 'Picky' and 'Picky'"):
    hot(lambda other: picky + other, Picky())(picky)
with raises(TypeError, "unsupported operand type(s) for *: 'int' and 'Picky'"):
    hot(lambda n: n * picky, 1)(-1)


chain = hot(lambda a, b: a + "<" + (b + a) + ">" + b, "a", "b")
assert [chain("é", ""), chain("x" * 200, "é")] == ["é<é>", "x" * 200 + "<é" + "x" * 200 + ">é"]
with raises(TypeError, 'can only concatenate str (not "int") to str'):
    hot(lambda a, b: a + "<" + a + b, "a", "b")("a", 1)


class Made:
    def __new__(cls, kind):
        return object.__new__(kind)


class Finished(Made):
    def __init__(self, kind):
        self.kind = kind


make = hot(lambda kind: Made(kind), Made)
assert make(Finished).kind is Finished and not hasattr(make(Picky), "kind")

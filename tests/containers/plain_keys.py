"""Keys and items that are hashed, compared, searched and ordered without Python code, beside those that only look alike."""
import bisect
import enum
import functools
import itertools
import operator
from collections import OrderedDict, deque, namedtuple

from support import raises

Point = namedtuple("Point", "x y")


class Anything(tuple):
    __hash__ = tuple.__hash__

    def __eq__(self, other):
        return True


class Blunt(int):
    __eq__ = object.__eq__
    __hash__ = int.__hash__


Op, Color = enum.IntEnum("Op", "LOAD STORE"), enum.StrEnum("Color", "a b")
NODES = [object(), object()]
ATOMS = [*Op, *Color, frozenset(NODES), frozenset(NODES[::-1]), frozenset(NODES[:1] + [1]), int("9" * 19), int("9" * 19), 1 << 62,
         0, -0.0, 0.0, 1, 1.0, True, Blunt(1), -1, -2, 2.5, 1 << 70, "", "a", "a" * 300, None, object(), len, (), Point(0, 1), (0, 1), (0, 1.0),
         frozenset(), frozenset("ab"), frozenset("ba"), frozenset("ac"), frozenset([1]), frozenset([1.0]), frozenset(range(20))]
KEYS = ATOMS + [(atom, 1) for atom in ATOMS] + [((((atom,),),),) for atom in ATOMS[:8]] + [(tuple(range(20)), n) for n in (1, 1.0, 2)]
for a, b in itertools.product(KEYS, repeat=2):
    equal = a is b or bool(a == b)
    assert (a in [b], a in {b}, a in {b: 1}, [a] == [b], len({a, b})) == (equal, equal, equal, equal, 2 - equal), (a, b)
assert Anything((0, 1)) in [(5, 6)] and (5, 6) in [Anything()] and {Point(0, 1): 1}[0, 1] == 1
assert [(n, 0) for n in range(600)].index((599, 0.0)) == 599 and [] in [[1], []] and [1] not in [[2], []] and max(Point(1, 2)) == 2


# What is hashed by its address is not the same key as its equal, and keeps its place if its class changes.
class Unique(tuple):
    __hash__ = object.__hash__


class Node:
    pass


assert len({*[Unique("ab") for _ in range(2000)], ("a", "b")}) == 2001
nodes = {Node() for _ in range(50)}
Node.__hash__ = None
assert len(nodes | set(range(500)) | {0.5}) == 551
assert hash(Point(*"ab")) == hash(("a", "b")) and hash(namedtuple("Wide", list("abcdefghijklmnopq"))(*range(17))) == hash(tuple(range(17)))
assert ["ab", "", "b", 1, "bb"].index("bb") == 4 and [1, 2, 2.0, 2].count(2) == 3 and (1, 2, 3).index(3, 1, 9) == 2


def members(items, wanted):
    return sum(item in items for item in wanted)


for items, wanted in ((set(), range(50)), (set(range(0, 80, 8)), range(50)), (set("abc"), "abcxyz" * 9)):
    for _ in range(20):
        assert members(items, wanted) == len([item for item in wanted if item in list(items)])
        assert len({item: 0 for item in wanted}) == len(set(wanted)) and len({item: 0 for item in wanted if item in items}) <= len(items)

# A set takes a list's items in batches, and an iterator's one at a time.
seen = set()
seen.update(n % 40 for n in range(100) if n % 40 + 1 not in seen)
assert len(seen) == 40 and not {1}.issuperset([2, []]) and {1}.intersection([1, []]) == {1}
with raises(TypeError, "cannot use 'list' as a set element (unhashable type: 'list')"):
    seen.update([*range(40, 90), []])
assert len(seen) == 90 and set(range(1 << 70, (1 << 70) + 3)) == {(1 << 70) + n for n in range(3)}
with raises(TypeError, "cannot use 'list' as a dict key (unhashable type: 'list')"):
    dict.fromkeys([1, []])
words = [str(n % 1500) for n in range(4000)]
assert list(dict.fromkeys(words)) == words[:1500] == list(dict(zip(words, words))) and sorted(set(words)) == sorted(words[:1500])

scores = dict.fromkeys("abcd", 1) | {"b": 2.5}
assert (sum(scores.values()), max(scores.values()), min(scores.values())) == (5.5, 2.5, 1)
del scores["b"]
assert sum(scores.values()) == 3 and tuple(scores) == ("a", "c", "d") and scores == dict(reversed(scores.items())) != {"a": 1, "c": 1, "e": 1}
assert (sum(b"\1\xff"), max({3, 1.5}), min(deque([2, 1])), sum(set()), max({1: 0, 1 << 70: 0})) == (256, 3, 1, 0, 1 << 70)
with raises(RuntimeError, "dictionary changed size during iteration"):
    max(scores.values(), key=lambda _: scores.popitem()[1])

for numbers in ([-1.5, -0.0, 0.0, 0.0, 2.0, float("inf")], [-3, 0, 0.0, 0.5, 1, 1e300]):
    for x in (*numbers, -float("inf"), 0, 1.0):
        assert bisect.bisect_left(numbers, x) == sum(n < x for n in numbers) and bisect.bisect(numbers, x) == sum(n <= x for n in numbers)
assert sorted("bAaB", key=str.lower) == list("AabB") and sorted("bAaB", key=str.lower, reverse=True) == list("bBAa")
assert sorted([3, 1, 2], key=lambda n: n if n > 1 else 9.5) == [2, 3, 1]
assert list(itertools.accumulate([(1 << 61) - 1, 1, 0.5, 3e38, 6e38]))[1::3] == [1 << 61, 3e38 + 6e38]
assert list(itertools.starmap(operator.sub, zip([5, 7], [1, 2]))) == [4, 5] and list(itertools.starmap(max, zip([1], [3], [2]))) == [3]

queue = deque(range(6), maxlen=7)
queue.rotate(2)
queue.extend([6, 7, 8])
assert list(queue) == [0, 1, 2, 3, 6, 7, 8] and list(deque(list(range(50)), 2)) == [48, 49] and not deque([1, 2], 0)

ordered = OrderedDict.fromkeys(range(50))
copy = ordered.copy()
copy.move_to_end(49, last=False)
assert type(copy) is OrderedDict and list(ordered) == list(range(50)) and list(copy) == [49, *range(49)]

cached = functools.lru_cache(2)(lambda *args: args)
assert [cached(*args) for args in ((1, 2), (3, 4), (1.0, 2), (5, 6), (True, 2), (3.0, 4))] == [(1, 2), (3, 4), (1, 2), (5, 6), (1, 2), (3, 4)]
assert cached.cache_info()[:2] == (2, 4)


class Backwards(itertools.product):
    def __next__(self):
        return super().__next__()[::-1]


assert [a + b for a, b in Backwards("ab", "c")] == ["ca", "cb"] and dict(itertools.combinations("abc", 2)) == {"a": "c", "b": "c"}
assert [b for a, b in OrderedDict(xy=1)] == ["y"] and dict(OrderedDict(xy=1).items()) == {"xy": 1}
with raises(ValueError, "too many values to unpack (expected 2, got 3)"):
    [a for a, b in itertools.permutations("abc")]
assert [operator.itemgetter(key)(row) for key, row in ((-1, [1, 2]), (0, [None]), ("a", {"a": 3}), (1.0, {1: 4}))] == [2, None, 3, 4]

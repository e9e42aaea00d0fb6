"""Lists and tuples: subscripts against a model, both kinds of storage, and comparisons that fight back."""
import itertools
import pickle

from support import raises

BOUNDS = [None, -40, -7, -1, 0, 3, 19, 40]
for base in (list(range(20)), [str(n) for n in range(20)], [1.5] * 3):
    for parts in itertools.product(BOUNDS, BOUNDS, [None, -3, -1, 2, 1 << 70]):
        span = slice(*parts)
        chosen = range(*span.indices(len(base)))
        assert base[span] == [base[i] for i in chosen]
        assert tuple(base)[span] == tuple(base[span])
        items = base.copy()
        del items[span]
        assert items == [item for i, item in enumerate(base) if i not in chosen]
        items = base.copy()
        items[span] = ["new"] * len(chosen)
        assert items == ["new" if i in chosen else item for i, item in enumerate(base)]

# A list of numbers takes other objects at any time.
items = [0] * 100
items[50] = "text"
items += [None]
items.insert(0, ())
assert (len(items), items.count(0), items.index("text"), items.pop(), items.pop(0)) == (102, 99, 51, None, ())
assert [1, "a"] * 20 == list(itertools.islice(itertools.cycle([1, "a"]), 40))
assert (1, 2) * 3 + (3,) == (1, 2, 1, 2, 1, 2, 3)
assert [1, 1.0, True, "1"].count(1) == 3

items = [1, 2, 3]
items[1:2] = items
items.extend(items)
assert items == [1, 1, 2, 3, 3] * 2
items[::-1] = items
assert items[:5] == [3, 3, 2, 1, 1]
items[:] = [items, (items,)]
assert repr(items) == "[[...], ([...],)]"


class Clearing:
    def __eq__(self, other):
        items.clear()
        return False


items = [Clearing(), 1, 2]
assert 2 not in items and items == []

with raises(MemoryError):
    [0] * (1 << 62)
with raises(TypeError, "list indices must be integers or slices, not str"):
    items["a"]
with raises(ValueError, "attempt to assign sequence of size 1 to extended slice of size 2"):
    [1, 2, 3][::2] = [1]
with raises(IndexError, "pop index out of range"):
    [1].pop(1)


class Tagged(tuple):
    def __init__(self, items, tag):
        self.tag = tag


assert Tagged([1], tag=2).tag == 2

for source in ([1, 2, 3], (1, 2, 3), range(3), range(1 << 70, (1 << 70) + 3), {1: 2, 3: 4}.items()):
    for walk in (iter, reversed):
        iterator = walk(source)
        next(iterator)
        assert list(pickle.loads(pickle.dumps(iterator))) == list(iterator) == list(walk(source))[1:]


class FaultyLength:
    def __iter__(self):
        return iter(range(3))

    def __len__(self):
        raise KeyError


with raises(KeyError):
    list(FaultyLength())

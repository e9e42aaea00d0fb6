"""Every shortcut of list.sort gives the order that comparing would."""
import random
from collections import namedtuple

from support import raises


class Opaque:
    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        return self.value < other.value


rng = random.Random(1)
Row = namedtuple("Row", "a b")
MAKERS = [
    lambda: rng.randrange(-5, 5),
    lambda: rng.randrange(-1 << 62, 1 << 62),
    lambda: rng.choice([0.0, -0.0, 0, 1, True, 1.5, -1e300, float("inf")]),
    lambda: rng.choice([2.0**53, 2**53 + 1, 2**53]),
    lambda: "".join(rng.choices(["", "a", "\0", "common prefix", "é", "\ud800", "\U0001f600"], k=3)),
    lambda: (rng.choice("ab"), rng.choice([1, 1.0, 2]), (rng.randrange(3),))[: rng.randrange(4)],
    lambda: Row(rng.randrange(3), rng.random()),
]
for make in MAKERS:
    for size in (2, 9, 400):
        keys = [make() for _ in range(size)]
        for reverse in (False, True):
            quick = sorted(range(size), key=keys.__getitem__, reverse=reverse)
            assert quick == sorted(range(size), key=lambda i: Opaque(keys[i]), reverse=reverse)

assert sorted(["bb", "a", "cc", "d"], key=len, reverse=True) == ["bb", "cc", "a", "d"]

items = [(1, n) for n in range(50)] + [(1, "x")]
with raises(TypeError):
    items.sort()
assert len(set(items)) == 51

items = [3, 1, 2]
with raises(ValueError, "list modified during sort"):
    items.sort(key=lambda item: items.append(0) or item)
assert items == [1, 2, 3]

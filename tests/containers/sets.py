"""Sets: the algebra, and the order in which CPython prints numbers and tuples."""
import random

from support import raises

assert repr(set([100, 1, 50, 8, 16, -1, 2.5])) == "{1, 2.5, 100, 8, 16, 50, -1}"
assert repr({(x, y) for x in range(3) for y in range(2)}) == "{(0, 1), (2, 1), (0, 0), (1, 1), (2, 0), (1, 0)}"
assert repr(set(range(0, 100, 9)) ^ set(range(0, 100, 18))) == "{99, 9, 45, 81, 27, 63}"
assert repr(frozenset(range(0, 70, 7)) & set([63, 14, 35, 1])) == "frozenset({35, 14, 63})"
assert hash(frozenset([1, 2, 3])) == -272375401224217160

rng = random.Random(2)
for _ in range(200):
    a, b = ([rng.randrange(60) for _ in range(rng.choice([0, 3, 50]))] for _ in range(2))
    everything = range(60)
    for other in (set(b), b, dict.fromkeys(b)):
        assert sorted(set(a).union(other)) == [n for n in everything if n in a or n in b]
        assert sorted(set(a).intersection(other)) == [n for n in everything if n in a and n in b]
        assert sorted(set(a).difference(other)) == [n for n in everything if n in a and n not in b]
        assert sorted(set(a).symmetric_difference(other)) == [n for n in everything if (n in a) != (n in b)]
        assert set(a).issubset(other) == all(n in b for n in a)
        assert set(a).isdisjoint(other) == (not any(n in b for n in a))

assert type(frozenset() | set()) is frozenset and type(set() - frozenset()) is set
assert {1} in {frozenset([1])}
with raises(TypeError, "cannot use 'list' as a set element (unhashable type: 'list')"):
    set().add([])

members = {1, 2}
with raises(RuntimeError, "Set changed size during iteration"):
    for member in members:
        members.add(member + 10)


class Clearing:
    def __hash__(self):
        return 0

    def __eq__(self, other):
        members.clear()
        return False


members = {Clearing()}
members.add(Clearing())
assert len(members) == len(list(members)) == 1

# A set that was emptied takes another's order, as a new one does.
for _ in range(50):
    source, emptied = {rng.randrange(60) for _ in range(9)}, {1}
    emptied.pop()
    emptied.update(source)
    assert list(emptied) == list(source.copy())

"""The itertools module."""
import itertools as it
import operator

from support import raises

for n in range(5):
    for r in range(5):
        tuples = list(it.product(range(n), repeat=r))
        assert len(tuples) == n**r and tuples == sorted(set(tuples))
        assert list(it.permutations(range(n), r)) == [t for t in tuples if len(set(t)) == r]
        assert list(it.combinations(range(n), r)) == [t for t in tuples if sorted(set(t)) == list(t)]
        assert list(it.combinations_with_replacement(range(n), r)) == [t for t in tuples if sorted(t) == list(t)]

for parts in it.product([None, 0, 3, 20], [None, 0, 5, 20], [None, 3]):
    assert list(it.islice(range(10), *parts)) == list(range(10))[slice(*parts)]
source = iter(range(10))
assert list(it.islice(source, 1, 5, 3)) == [1, 4] and next(source) == 5

assert list(it.islice(it.count((1 << 61) - 1), 2)) == [(1 << 61) - 1, 1 << 61]
assert repr(it.count(2, 0.5)) == "count(2, 0.5)" and repr(it.repeat("a", -1)) == "repeat('a', 0)"
assert list(it.accumulate([1, 2, 3], operator.mul, initial=2)) == [2, 2, 4, 12]
assert list(it.chain.from_iterable(["ab", "", "c"])) == list(it.compress("axbc", [1, 0, 1, 1]))
assert list(it.takewhile(bool, [1, 0, 1])) + list(it.dropwhile(bool, [1, 0, 1])) == [1, 0, 1]
assert list(it.filterfalse(None, [1, 0, ""])) == [0, ""] and list(it.starmap(pow, [(2, 3)])) == [8]
assert list(it.zip_longest("ab", "c", fillvalue="-")) == [("a", "c"), ("b", "-")]
assert list(it.pairwise("abc")) == [("a", "b"), ("b", "c")] and list(it.batched("abc", 2)) == [("a", "b"), ("c",)]
assert [(key, "".join(group)) for key, group in it.groupby("aAbcC", str.lower)] == [("a", "aA"), ("b", "b"), ("c", "cC")]
assert [list(group) for _, group in list(it.groupby("aab"))] == [[], []]

first, second = it.tee(range(100))
assert list(it.islice(first, 70)) == list(range(70)) and list(second) == list(range(100)) and next(first) == 70

with raises(ValueError, "batched(): incomplete batch"):
    list(it.batched("abc", 2, strict=True))

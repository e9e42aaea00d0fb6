"""The builtins that make and consume iterators."""
import copy

from support import raises

assert list(enumerate("ab", 2**61 - 1)) == [(2**61 - 1, "a"), (2**61, "b")]
assert [a + b for a, b in zip([1, 2, 3], range(2))] == [1, 3] and list(zip()) == []
assert list(map(pow, (2, 3), (3, 2, 1))) == [8, 9] and list(filter(None, [0, 1, "", "x"])) == [1, "x"]
with raises(ValueError, "zip() argument 3 is shorter than arguments 1-2"):
    list(zip("a", "b", "", strict=True))
with raises(ValueError, "map() argument 2 is longer than argument 1"):
    list(map(max, "a", "bc", strict=True))


class Squares:
    def __len__(self):
        return 3

    def __getitem__(self, i):
        return [0, 1, 4][i]


assert list(Squares()) == [0, 1, 4] and list(reversed(Squares())) == [4, 1, 0]
backwards = reversed("abc")
next(backwards)
assert list(copy.copy(backwards)) == ["b", "a"]
assert list(iter([3, 2, 1].pop, 3)) == [1, 2] and next(iter(()), "end") == "end"

assert sum([2**61 - 1] * 9) == 9 * (2**61 - 1) and sum([True, 2, 0.5]) == 3.5 and sum([[1], [2]], []) == [1, 2]
assert sum([0.1] * 10) == 1 and sum([1e100, 1, -1e100]) == 1 and sum([0.1j] * 10) == 1j
assert min(3, 1.0, 1) == 1 and type(min(3, 1.0, 1)) is float and max([1, 5, 2.5, 4]) == 5
assert str(max([-0.0, 0.0, -1.5])) == "-0.0" and min([2.5, 0.5, 1]) == 0.5
assert max("a", "bb", "cc", key=len) == "bb" and min([], default=None) is None
with raises(ValueError, "max() iterable argument is empty"):
    max(())
assert sorted("bCa", key=str.lower, reverse=True) == ["C", "b", "a"] and any(x > 1 for x in (1, 2)) and all([])


async def letters():
    yield "a"


async def first_two():
    source = aiter(letters())
    return [await anext(source), await anext(source, "none")]


with raises(StopIteration) as finished:
    first_two().send(None)
assert finished.exception.value == ["a", "none"]

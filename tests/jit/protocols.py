"""Special methods that machine code inlines and checks, and operations on tuples that it never makes."""
import itertools
import operator
import sys

from support import raises

HOT = 2500


def hot(function, *args):
    for _ in range(HOT):
        function(*args)
    return function


class Echo:
    """Each special method answers with what the object holds, after looking at its caller if asked to."""

    def __init__(self, answer, peeks=False):
        self.answer, self.peeks = answer, peeks

    def reply(self):
        if self.peeks:
            assert sys._getframe(2).f_code.co_name == "<lambda>"
        return self.answer

    def __len__(self):
        return self.reply()

    def __hash__(self):
        return self.reply()

    def __contains__(self, item):
        return self.reply()


class Judge(Echo):
    def __bool__(self):
        return self.reply()


for peeks in (False, True):
    length, digest = hot(lambda x: len(x), Echo(3)), hot(lambda x: hash(x), Echo(3))
    negate, lacks, judge = hot(lambda x: not x, Echo(3)), hot(lambda x: 1 not in x, Echo(True)), hot(lambda x: 1 if x else 2, Judge(True))
    assert type(length(Echo(True, peeks))) is int
    assert [digest(Echo(n, peeks)) for n in (-1, -5, 2**70)] == [-2, -5, hash(2**70)]
    assert [negate(Echo(n, peeks)) for n in (0, 2)] == [True, False]
    assert [lacks(Echo(answer, peeks)) for answer in ([], "yes", False)] == [True, False, True]
    assert judge(Judge(False, peeks)) == 2
    for function, answer, error in ((length, -1, ValueError), (negate, -1, ValueError), (length, 2**70, OverflowError), (digest, "", TypeError)):
        with raises(error):
            function(Echo(answer, peeks))
    with raises(TypeError, "__bool__ should return bool, returned int"):
        judge(Judge(1, peeks))

nan = float("nan")
VALUES = [0, 1, -1, 2**61, 1.0, 0.0, -0.0, 1e300, nan, True]
for sign, compare in (("<", operator.lt), (">=", operator.ge), ("==", operator.eq), ("!=", operator.ne)):
    pairs = hot(eval(f"lambda a, b, c, d: (a, b) {sign} (c, d)"), 1, 2.0, 1, 3.0)
    for a, b, c, d in itertools.product(VALUES, VALUES[:2], VALUES, (0, nan)):
        assert pairs(a, b, c, d) == compare([a, b], [c, d])
    assert pairs("a", 1, "b", 0) == compare("a", "b")
assert hot(lambda a, b: hash((a, b)), 1, "x")(2.5, None) == hash(tuple([2.5, None]))

split = hot(lambda a, b: divmod(a, b), 17, 5)
assert [split(-17, 5), split(17, -5), split(1.5, 1)] == [(-4, 3), (-4, -3), (1.0, 0.5)]
with raises(ZeroDivisionError):
    split(1, 0)

record = hot(lambda a: {"a": a, "b": [a]}, 1)
assert record(2) == {"a": 2, "b": [2]} and record(2) is not record(2)

is_scalar = hot(lambda x: isinstance(x, int | str | None), 1)
assert [is_scalar(x) for x in (True, "", None, 1.0)] == [True, True, True, False]


class Stack(list):
    pass


def backwards(items, doomed):
    seen = []
    for item in reversed(items):
        seen.append(item)
        del items[doomed:]
    return seen, [item for item in items]


for kind in (list, Stack):
    hot(backwards, kind("abc"), 9)
    assert backwards(kind("abcd"), 9) == (list("dcba"), list("abcd"))
    assert backwards(kind("abcd"), 1) == (["d"], ["a"])


def counts_then_returns(n):
    yield from range(n)
    return "done"


for _ in range(30):
    assert sum(counts_then_returns(100)) == 4950 and list(counts_then_returns(3)) == [0, 1, 2]
with raises(StopIteration, "done"):
    next(counts_then_returns(0))

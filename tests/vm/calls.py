"""Binding arguments, and each kind of callable."""
import sys

from support import raises


def full(a, b=2, /, c=3, *rest, d, e=5, **extra):
    return a, b, c, rest, d, e, extra


assert full(1, d=4) == (1, 2, 3, (), 4, 5, {})
assert full(1, 6, 7, 8, 9, d=4, a=0) == (1, 6, 7, (8, 9), 4, 5, {"a": 0})
assert full(*[1, 2], **{"c": 0, "d": 1}, z=2) == (1, 2, 0, (), 1, 5, {"z": 2})


def three(a, b, c, *, key=None):
    return a, b, c, key


for call, message in [
    (lambda: three(), "three() missing 3 required positional arguments: 'a', 'b', and 'c'"),
    (lambda: three(1), "three() missing 2 required positional arguments: 'b' and 'c'"),
    (lambda: three(1, 2, 3, 4), "three() takes 3 positional arguments but 4 were given"),
    (lambda: three(1, 2, 3, a=1), "three() got multiple values for argument 'a'"),
    (lambda: three(1, 2, 3, keys=1), "three() got an unexpected keyword argument 'keys'. Did you mean 'key'?"),
    (lambda: full(1), "full() missing 1 required keyword-only argument: 'd'"),
    (lambda: three(**{1: 2}), "keywords must be strings"),
    (lambda: three(**1), "__main__.three() argument after ** must be a mapping, not int"),
    (lambda: three(a=1, **{"a": 2}), "__main__.three() got multiple values for keyword argument 'a'"),
]:
    with raises(TypeError, message):
        call()


class Point:
    def __init__(self, x, y=0):
        self.x, self.y = x, y
        self = None  # the call still returns the instance

    def collect(*args):
        return args

    @classmethod
    def origin(cls):
        return cls(0)

    @staticmethod
    def double(n):
        return 2 * n


for i in range(300):
    point = Point(i, y=1)
    assert (point.x, point.y) == (i, 1) and point.collect(2) == (point, 2)
    assert Point.origin().x == point.origin().x == 0 and Point.double(i) == point.double(i) == 2 * i


class Returns:
    def __init__(self):
        return 1


with raises(TypeError, "__init__() should return None, not 'int'"):
    Returns()


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


with raises(RecursionError):
    depth(5000)
sys.setrecursionlimit(200_000)
assert depth(150_000) == 150_000


def changed(a=1):
    return a


assert [changed() for _ in range(300)][-1] == 1
changed.__defaults__ = (2,)
assert changed() == 2
changed.__code__ = (lambda a: -a).__code__
assert changed() == -2 and changed.__name__ == "changed"

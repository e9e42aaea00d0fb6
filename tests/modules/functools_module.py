import copy
import functools
from functools import Placeholder, cmp_to_key, lru_cache, partial, reduce

from support import raises


def echo(*args, **kwargs):
    return args, kwargs


bound = partial(partial(echo, Placeholder, 2, a=1), 1, b=2)
assert (bound.func, bound.args, bound.keywords) == (echo, (1, 2), {"a": 1, "b": 2})
assert copy.copy(bound)(3, a=4) == ((1, 2, 3), {"a": 4, "b": 2})
assert repr(partial(len, Placeholder, 1, k="v")) == "functools.partial(<built-in function len>, Placeholder, 1, k='v')"
with raises(TypeError, "missing positional arguments in 'partial' call; expected at least 1, got 0"):
    partial(echo, Placeholder, 1)()

assert reduce(lambda a, b: a * 10 + b, [1, 2, 3]) == 123 and reduce(max, [], initial=4) == 4
assert sorted("bca", key=cmp_to_key(lambda a, b: ord(b) - ord(a))) == ["c", "b", "a"]

calls = []


@lru_cache(maxsize=2)
def record(*args, **kwargs):
    calls.append(args)


for argument in 1, 2, 1, 3, 1, 2:
    record(argument)
assert calls == [(1,), (2,), (3,), (2,)] and record.cache_info() == (2, 4, 2, 2)
record(1, a=2)
record(1, "a", 2)
assert record.cache_info().misses == 6
record.cache_clear()
assert record.cache_info() == (0, 0, 2, 0)


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


assert fibonacci(100) == 354224848179261915075 and fibonacci.__name__ == "fibonacci"
typed = lru_cache(typed=True)(echo)
assert type(typed(1, 1)[0][0]) is int and type(typed(1.0, 1)[0][0]) is float

named = partial(lambda *args, **keywords: (args, keywords), 1, a=1)
assert named(2) == named(2) == ((1, 2), {"a": 1})
named.keywords["b"] = named.keywords.pop("a")
assert named() == named() == ((1,), {"b": 1})
named.keywords.update(b=5, c=6)
assert named() == ((1,), {"b": 5, "c": 6})
named.keywords[7] = 8
with raises(TypeError, "keywords must be strings"):
    named()

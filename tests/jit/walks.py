"""Iteration of dicts and sets in machine code, and items of arrays."""
from array import array
from collections import defaultdict

from support import raises


def walk(d):
    return [key for key in d], [value for value in d.values()], [item for item in d.items()], [(k, v) for k, v in d.items()]


def members(s):
    return [(i, item) for i, item in enumerate(s)]


for size in (0, 3, 9, 200) * 3:
    for d in ({n * 7: str(n) for n in range(size)}, defaultdict(list, {str(n): n for n in range(size)})):
        s = set(d)
        for doomed in (slice(0), slice(0, None, 3), slice(-2, None), slice(None)):
            for key in list(d)[doomed]:
                del d[key]
                s.remove(key)
            assert walk(d) == (list(d), list(d.values()), list(d.items()), list(d.items()))
            assert members(s) == list(enumerate(list(s)))


def disturb(container, at, change):
    for i, _ in enumerate(container):
        if i == at:
            change(container)


def swap_a_key(d):
    del d[0]
    d["new"] = 0


for _ in range(10):
    disturb(dict.fromkeys(range(300)), -1, None)
    disturb(set(range(300)), -1, None)
with raises(RuntimeError, "dictionary changed size during iteration"):
    disturb(dict.fromkeys(range(300)), 299, dict.popitem)
with raises(RuntimeError, "dictionary keys changed during iteration"):
    disturb(dict.fromkeys(range(300)), 5, swap_a_key)
with raises(RuntimeError, "Set changed size during iteration"):
    disturb(set(range(300)), 5, set.pop)


def pair_up(iterator):
    return [pair for pair in zip(iterator, iterator)]


for _ in range(10):
    keys = dict.fromkeys(range(301))
    iterator = iter(keys)
    assert pair_up(iterator) == [(n, n + 1) for n in range(0, 300, 2)]
    keys["late"] = 0
    assert list(iterator) == []


def refill(s, n):
    for i in range(n):
        s.discard(i % 40 * 8)
        s.add(i % 33 * 8)
    return list(s)


expected = set()
for i in range(2000):
    expected.discard(i % 40 * 8)
    expected.update([i % 33 * 8])
assert refill(set(), 2000) == list(expected)

ROTATE = """
def rotate(items, values):
    for i, value in enumerate(values):
        items[i % len(items)] = value
        assert items[i % len(items)] == value and items[-1] == items.tolist()[-1]
"""
for code in "bBhHiIlLd":
    bits = 8 * array(code).itemsize
    low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if code.islower() else (0, 2**bits - 1)
    namespace = {}
    exec(ROTATE, namespace)
    rotate, items = namespace["rotate"], array(code, [0] * 3)
    if code == "d":
        rotate(items, [0.5, -1e300, 3] * 500)
    else:
        rotate(items, [max(low, -(2**40)), 0, min(high, 2**40)] * 500)
        rotate(items, [low, high, high])
        for outside in (low - 1, high + 1):
            with raises(OverflowError):
                rotate(items, [outside])
    rotate(array("f", [0]), [0.5])


def copy_bytes(source, target):
    for byte in source:
        target.append(byte)
    return target


assert copy_bytes(bytearray(range(256)) * 8, bytearray()) == bytes(range(256)) * 8
with raises(ValueError):
    copy_bytes([256], bytearray())
lent = copy_bytes(b"abc", bytearray())
with memoryview(lent), raises(BufferError):
    copy_bytes(b"d", lent)


def grow_words(data):
    word, seen = b"", {}
    for i in range(len(data)):
        word = word[-2:] + data[i : i + 1]
        seen[word] = seen.get(word, 0) + 1
    return seen


assert grow_words(b"abc" * 600) == {b"a": 1, b"ab": 1, b"abc": 600, b"bca": 599, b"cab": 599}

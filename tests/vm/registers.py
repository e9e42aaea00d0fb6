"""Operands stand for values that were loaded earlier, whatever is stored meanwhile."""
from support import raises


def swaps(a, b, c):
    a, b = b, a
    a, b, c = c, a + b, a
    return a, b, c, a + (a := 100) + a


def unpacks(pair, items):
    a, a = pair
    first, *middle, last = items
    [(x, y), z] = pair, a
    pair, items = pair
    return a, first, middle, last, x, y, z, pair, items


def keeps_value_when_failing(n):
    try:
        n = 1 // (n - n)
    except ZeroDivisionError:
        pass
    a = b = 0
    try:
        a, b = iter([1, 2, 3])
    except ValueError:
        pass
    return n, a, b


def comprehension_scope(x):
    squares = [x * x for x in range(x)]
    try:
        [1 // x for x in (1, 0)]
    except ZeroDivisionError:
        pass
    return x, squares


def chains(a, b, c):
    return a < b <= c, a and b or c, (a if b else c, not a), max(a, b if a else c, c)


def pairs(table):
    total = 0
    for key, value in table.items():
        total += key * value
    for i, (key, value) in enumerate(zip(table, table.values())):
        total += i + key + value
    return total


for _ in range(300):
    assert swaps(1, 2, 3) == (3, 3, 2, 203)
    assert unpacks((1, 2), "abcd") == (2, "a", ["b", "c"], "d", 1, 2, 2, 1, 2)
    assert keeps_value_when_failing(7) == (7, 0, 0)
    assert comprehension_scope(3) == (3, [0, 1, 4])
    assert chains(0, 1, 2) == (True, 2, (0, True), 2)
    assert pairs({1: 2, 3: 4}) == 25


def unbound(flag):
    if flag:
        x = 1
    return x


with raises(UnboundLocalError, "cannot access local variable 'x' where it is not associated with a value"):
    unbound(False)

EDGE = 1 << 61
for a in (EDGE - 1, -EDGE, 3, -7, 1 << 31):
    for b in (EDGE - 1, -EDGE, 1, -1, 5):
        assert a + b - b == a and a - b + b == a and a * b // b == a
        assert a // b * b + a % b == a and (a % b == 0 or (a % b < 0) == (b < 0))
nan = float("nan")
assert not nan < 1.0 and not nan >= 1.0 and nan != nan and 2**53 + 1 > float(2**53)

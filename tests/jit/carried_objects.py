"""An object that a loop carries from turn to turn keeps its fields and its identity, whether or not it is ever made."""


class Vector:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)


def accumulate(n, step):
    total = Vector(0, 0)
    for _ in range(n):
        total = total + step
    return total.x, total.y


def pairs(n):
    state = (0, 1)
    for _ in range(n):
        state = (state[1], (state[0] + state[1]) % 1_000_003)
    return state


def remembers_the_first(n):
    first = total = Vector(n, 0)
    for _ in range(n):
        total.y += 1
        total = Vector(total.x + first.y, total.y)
    return first.y, total.x, total.y, total is first


def remembers_the_last(n):
    last = total = Vector(n, 0)
    for _ in range(n):
        last, total = total, Vector(total.x + 1, last.x)
    return last.x, total.x, total.y, last is total


def changes_kind(n):
    total = Vector(n, n)
    for i in range(n):
        total = Vector(total.x + (0.5 if i == n - 3 else 1), total.y * (2**70 if i == n - 2 else 1))
    return total.x, total.y


def fails(n):
    total = Vector(n, n)
    try:
        while True:
            total = Vector(total.x - 1, total.y + 0 // total.x)
    except ZeroDivisionError:
        return total.x, total.y


def fibonacci(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, (a + b) % 1_000_003
    return a, b


for n in [60_000, *[3, 4, 9] * 700]:
    assert accumulate(n, Vector(1, 0.5)) == (n, n / 2)
    assert pairs(n) == fibonacci(n)
    assert remembers_the_first(n) == (1, 2 * n, n, False)
    assert remembers_the_last(n) == (2 * n - 1, 2 * n, 2 * n - 2, False)
    assert changes_kind(n) == (2 * n - 0.5, n * 2**70)
    assert fails(n) == (0, n)
assert accumulate(0, None) == (0, 0) and remembers_the_first(0) == (0, 0, 0, True) and remembers_the_last(0) == (0, 0, 0, True)

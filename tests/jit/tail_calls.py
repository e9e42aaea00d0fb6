"""Calls that the pass "tail" does away with are there for whoever looks."""

import sys

from support import raises

DEPTH = 3000
sys.setrecursionlimit(DEPTH + 100)


def stack(name, *variables):
    frame, found = sys._getframe(1), []
    while frame.f_code.co_name == name:
        found.append(tuple(frame.f_locals.get(variable) for variable in variables))
        frame = frame.f_back
    return found[::-1]


STEP = 3
calls = 0


def total(n, acc, end):
    global calls
    if n == 0:
        return end(acc)
    calls += 1
    if n % 2:
        odd = n * STEP
        return total(n - 1, acc + odd, end)
    return total(n - 1, end=end, acc=max(acc - 1, 0))


def expected(n, step=3):
    frames, acc = [], 0
    for left in range(n, 0, -1):
        frames.append((left, acc, left * step if left % 2 else None))
        acc = acc + left * step if left % 2 else max(acc - 1, 0)
    return [*frames, (0, acc, None)]


def look(_):
    global STEP
    STEP += 1  # a replay must use the value that the calls saw
    frame, found = sys._getframe(1), []
    while frame.f_code is total.__code__:
        found.append((frame.f_locals["n"], frame.f_locals["acc"], frame.f_locals.get("odd")))
        frame = frame.f_back
    return found[::-1]


def fail(acc):
    raise ValueError(acc)


for _ in range(20):
    assert total(DEPTH, 0, abs) == expected(DEPTH)[-1][1]
try:
    total(DEPTH, 0, fail)
except ValueError as error:
    frames, tb = [], error.__traceback__.tb_next
    while tb.tb_next:
        assert tb.tb_next.tb_frame.f_back is tb.tb_frame
        frames.append((tb.tb_frame.f_locals["n"], tb.tb_lineno - total.__code__.co_firstlineno))
        tb = tb.tb_next
    assert frames == [(n, 7 if n % 2 else 8) for n in range(DEPTH, 0, -1)] + [(0, 3)]
assert total(DEPTH, 0, look) == expected(DEPTH)
assert calls == 22 * DEPTH


def deepest(n):
    global calls
    calls = n
    return deepest(n + 1)


reached = set()
for _ in range(5):
    with raises(RecursionError):
        deepest(0)
    reached.add(calls)
assert len(reached) == 1 and DEPTH < calls < DEPTH + 100


class Counter:
    def down(self, n, text):
        if n == 0:
            return stack("down", "n", "text") if text[0] == "?" else text
        return self.down(n - 1, text[1:] + text[0])


for _ in range(20):
    assert Counter().down(DEPTH, "a?") == "a?"
assert Counter().down(DEPTH, "?a") == [(n, "a?" if n % 2 else "?a") for n in range(DEPTH, -1, -1)]


def product(n, acc):
    return acc if n == 0 else product(n - 1, acc * 3)


for i in range(2000):
    assert product(i % 70, 1) == 3 ** (i % 70)


def traced(n, events):
    if n == 0:
        return events is not None and sys.setprofile(lambda frame, event, _: events.append((event, frame.f_locals.get("n"))))
    return traced(n - 1, events)


for _ in range(5):
    traced(DEPTH, None)
events = []
traced(DEPTH, events)
sys.setprofile(None)
assert [n for event, n in events if event == "return"] == list(range(DEPTH + 1))


def stepping(weights, look):
    step = 2

    def go(n, acc, modulus=2**64):
        nonlocal step
        if n == 0:
            step = 0
            return stack("go", "n", "acc") if look else acc
        return go(n - 1, (acc * 6364136223846793005 + step * weights[n % len(weights)]) % 2**64, modulus)

    return go(DEPTH, 0)


def with_default(n, acc, modulus=97):
    if n == 0:
        return stack("with_default", "acc", "modulus") if modulus == acc else acc
    return with_default(n - 1, (acc + 1) % modulus if n > 1 else 97 * (acc == 3))


frames, acc = [], 0
for n in range(DEPTH, -1, -1):
    frames.append((n, acc))
    acc = (acc * 6364136223846793005 + 2 * (5, 7)[n % 2]) % 2**64
for _ in range(10):
    assert stepping((5, 7), False) == frames[-1][1]
    assert with_default(DEPTH, 0) == 0
assert stepping((5, 7), True) == frames
assert with_default(2000, 41) == [((41 + i) % 97, 97) for i in range(2000)] + [(97, 97)]

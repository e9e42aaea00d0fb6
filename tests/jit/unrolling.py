"""A loop that is written out can be left, or handed to the interpreter, at any turn."""

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def neighbours(x, y, wall):
    found = []
    for dx, dy in STEPS:
        if (x + dx, y + dy) == wall:
            continue
        if x + dx < 0:
            break
        found.append(x + dx + y + dy)
    else:
        found.append(None)
    return found, dx


def triangle(weights):
    total = 0
    for i in range(3):
        for j in range(i + 1, 4):
            total += weights[j] * i
    return total, i, j


def add(*values):
    total = 0
    for value in values:
        try:
            total += 12 // value
        except ZeroDivisionError:
            total -= 1
    return total


def pairs(values, changes):
    """The slice is not copied at first."""
    total = 0
    for value in values[1:]:
        total += value
        if changes:
            values[-1] = 0
    return total


def run(i, odd):
    assert pairs([1, 2, odd, i], i > 1200) == 2 + odd + i
    assert neighbours(i + 1, 0, (i + 2, 0)) == ([i + 2, i, i, None], -1)
    assert triangle([1, 2, odd, 4]) == (odd + 12, 2, 3)
    assert add(1, i % 2, odd, 4) == 15 + (12 if i % 2 else -1) + 12 // odd
    assert add() == 0


for i in range(1500):
    run(i, 3)
run(1, 1.5)
run(0, 1 << 70)
assert neighbours(0, 0, None) == ([1, 1, -1], -1)

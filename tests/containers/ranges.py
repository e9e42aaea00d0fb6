"""A range behaves as the list of its items, at any magnitude."""
import itertools

from support import raises

for origin in (0, (1 << 61) - 4, -(1 << 61), 1 << 80):
    for start, stop, step in itertools.product([-5, 0, 7], [-6, 0, 9], [-4, -1, 1, 3]):
        span = range(origin + start, origin + stop, step)
        items = [origin + n for n in range(start, stop, step)]
        assert list(span) == items and len(span) == len(items) and list(reversed(span)) == items[::-1]
        assert list(span[1::2]) == items[1::2] and list(span[::-2]) == items[::-2]
        for value in range(origin - 8, origin + 10):
            assert (value in span) == (value in items)
        for i, value in enumerate(items):
            assert span[i] == span[i - len(items)] == value and span.index(value) == i

assert range(0) == range(5, 1) and hash(range(1, 2, 7)) == hash(range(1, 2)) and 2.0 in range(3)
assert repr(range(1, 9, 2)) == "range(1, 9, 2)" and repr(slice(3)) == "slice(None, 3, None)"
assert slice(None, None, -1).indices(1 << 70) == ((1 << 70) - 1, -1, -1)
with raises(OverflowError):
    len(range(1 << 70))
with raises(ValueError, "range() arg 3 must not be zero"):
    range(1, 2, 0)

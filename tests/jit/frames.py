"""Calls that machine code has inlined, and objects that it never made, are there for whoever looks."""
import sys
import traceback

from support import raises

HOT = 6000


class Point:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)


def look():
    inner = sys._getframe(1)
    return [(f.f_code.co_name, f.f_lineno - f.f_code.co_firstlineno, dict(f.f_locals)) for f in (inner, inner.f_back)]


def leaf(point, action):
    twin = point
    half = point.x / 2
    return action() if twin.x == HOT - 1 else half


def root(action):
    for i in range(HOT):
        moved = Point(i, 1.5) + Point(0, 1.0)
        result = leaf(moved, action)
    return result


(name, line, inner), (outer_name, outer_line, outer) = root(look)
assert (name, line, outer_name, outer_line) == ("leaf", 3, "root", 3)
assert inner["point"] is inner["twin"] is outer["moved"] and vars(inner["point"]) == {"x": HOT - 1, "y": 2.5}
assert inner["half"] == (HOT - 1) / 2 and outer["i"] == HOT - 1 and outer["result"] == (HOT - 2) / 2

with raises(ZeroDivisionError) as caught:
    root(lambda: 1 / 0)
frames = [frame for frame, _ in traceback.walk_tb(caught.exception.__traceback__)]
assert [frame.f_code.co_name for frame in frames] == ["<module>", "root", "leaf", "<lambda>"]
assert frames[2].f_locals["half"] == (HOT - 1) / 2
assert [frame.f_back for frame in frames[1:]] == frames[:-1]


def meddle(i):
    if i == HOT - 2:
        sys._getframe(1).f_locals["step"] = 1000


def is_meddled_with():
    total, step = 0, 1
    for i in range(HOT):
        meddle(i)
        total += step
    return total


assert is_meddled_with() == HOT - 2 + 2000


def starts_tracing(i, tracer):
    if i == HOT - 3:
        sys.setprofile(tracer)
    meddle(0)


def is_traced():
    calls = []

    def tracer(frame, event, argument):
        if event == "call":
            calls.append(frame.f_code.co_name)

    for i in range(HOT):
        starts_tracing(i, tracer)
    sys.setprofile(None)
    return calls


assert is_traced() == ["meddle", "starts_tracing", "meddle", "starts_tracing", "meddle"]


def either_point(i):
    if i % 3:
        return Point(i, 0.5)
    return Point(-i, None)


def keeps_identity():
    for i in range(HOT):
        first = either_point(i)
        second = first if i % 2 else Point(1, 2)
        second.x += 1
        if i == HOT - 1:
            return locals()


variables = keeps_identity()
assert variables["first"] is variables["second"] and vars(variables["first"]) == {"x": HOT, "y": 0.5}


def leaves_temporaries(count):
    for i in range(count):
        if i % 2:
            odd = i / 2
        square = i * i
    return locals()


assert leaves_temporaries(HOT) == {"count": HOT, "i": HOT - 1, "odd": (HOT - 1) / 2, "square": (HOT - 1) ** 2}
assert leaves_temporaries(1) == {"count": 1, "i": 0, "square": 0}


def depth_reached(n):
    try:
        return depth_reached(n + 1)
    except RecursionError:
        return n


assert len({depth_reached(0) for _ in range(20)}) == 1


def sum_to(n):
    return n and n + sum_to(n - 1)


sys.setrecursionlimit(30000)
assert sum_to(25000) == sum_to(25000) == 25000 * 25001 // 2
with raises(RecursionError):
    sum_to(30000)


def twins(x, last):
    first = x - x
    second = first
    return last and [first] == [second]


assert not any(twins(float("inf") if i == HOT - 1 else 1.0, False) for i in range(HOT))
assert twins(float("inf"), True)


def where():
    frame = sys._getframe(1)
    return frame.f_back.f_code.co_name, frame.f_back.f_lineno - frame.f_back.f_code.co_firstlineno, frame.f_back


def report():
    return where()


def reporting_loop():
    for i in range(5000):
        assert report()[:2] == ("reporting_loop", 2)
        name, line, frame = report()
        assert line == 3 and frame.f_lineno - frame.f_code.co_firstlineno == 4
        if i % 1000 == 999:
            assert frame.f_locals["i"] == i
        assert globals() is frame.f_globals and eval("1", {}) == 1


reporting_loop()

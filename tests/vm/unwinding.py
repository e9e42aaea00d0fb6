"""Tracebacks, chaining, groups and the frames that outlive their calls."""
import sys

from support import raises


def fail(n):
    marker = n * 10
    if n == 0:
        raise KeyError(marker)
    try:
        fail(n - 1)
    finally:
        marker += 1


for _ in range(100):
    with raises(KeyError) as caught:
        fail(2)
    frames, tb = [], caught.exception.__traceback__
    while tb:
        if tb.tb_frame.f_code is fail.__code__:
            frames.append((tb.tb_lineno - fail.__code__.co_firstlineno, tb.tb_frame.f_locals["marker"]))
        tb = tb.tb_next
    assert frames == [(5, 21), (5, 11), (3, 0)]

with raises(ZeroDivisionError) as caught:
    try:
        int("x")
    except ValueError:
        _ = 1 / 0
assert isinstance(caught.exception.__context__, ValueError) and sys.exception() is None

with raises(ExceptionGroup) as caught:
    try:
        raise ExceptionGroup("all", [KeyError(1), ExceptionGroup("inner", [ValueError(2), OSError(3)])])
    except* ValueError:
        raise
    except* KeyError:
        pass
assert repr(caught.exception) == "ExceptionGroup('all', [ExceptionGroup('inner', [ValueError(2), OSError(3)])])"


def writes_through():
    x = 1
    sys._getframe().f_locals["x"] = 2
    return x, locals()


assert writes_through() == (2, {"x": 2})

import ctypes as c
import errno
import gc
import pathlib
import sys
import threading
import time

from support import c_library, raises

lib = c_library(pathlib.Path(__file__).with_suffix(".c").read_text())


class Point(c.Structure):
    _fields_ = [("x", c.c_double), ("y", c.c_double)]


class Polygon(c.Structure):
    _fields_ = [("name", c.c_char_p), ("count", c.c_int), ("corners", c.POINTER(Point))]


lib.midpoint.argtypes, lib.midpoint.restype = (Point, Point), Point
middle = lib.midpoint(Point(0, 1), Point(3, 2))
assert (middle.x, middle.y, c.c_int.in_dll(lib, "calls").value) == (1.5, 1.5, 1)
with raises(c.ArgumentError, "argument 2: TypeError: expected Point instance instead of int"):
    lib.midpoint(middle, 1)
with raises(TypeError, "this function takes at least 2 arguments (1 given)"):
    lib.midpoint(middle)

Measure = c.CFUNCTYPE(c.c_double, Point, c.c_char_p)
lib.sum_over.restype = c.c_double
triangle = Polygon(b"triangle", 3, (Point * 3)((1, 2), (3, 4), (5, 6)))


@Measure
def area(corner, name):
    gc.collect()
    assert sys._getframe(1).f_globals is globals()
    return corner.x * corner.y + len(name)


assert lib.sum_over(c.byref(triangle), area) == 44 + 3 * 8

failures = []
sys.unraisablehook = lambda failure: failures.append(failure.exc_type)
lib.sum_over(c.byref(triangle), Measure(lambda corner, name: 1 / 0))
assert failures == [ZeroDivisionError] * 3

lib.weigh.argtypes, lib.weigh.restype = [c.c_int], c.c_double
assert lib.weigh(12, *[item for i in range(12) for item in (-i, c.c_double(i / 2))]) == -253
with raises(c.ArgumentError, "argument 2: TypeError: Don't know how to convert parameter 2"):
    lib.weigh(1, 0.5)


def check(result, function, args):
    if result:
        raise OSError(c.get_errno(), "failed")
    return args


Divide = c.CFUNCTYPE(c.c_int, c.c_int, c.c_int, c.POINTER(c.c_int), c.POINTER(c.c_int), use_errno=True)
divide = Divide(("divide", lib), ((1, "x"), (1, "y", 10), (2,), (2,)))
divide.errcheck = check
assert (divide(47), divide(y=5, x=47)) == ((4, 7), (9, 2))
with raises(OSError, f"[Errno {errno.EDOM}] failed"):
    divide(1, 0)

# C may keep the address of a bytes object for as long as the program keeps the object.
text = b"kept" * 30
lib.remember(text)
gc.collect()
litter = [bytearray(b"x" * 121) for _ in range(5000)]
lib.recall.restype = c.c_char_p
assert lib.recall() == text

counts = []


def count():
    for _ in range(20):
        time.sleep(0.0001)
        last = lib.count_on_this_thread()
    counts.append(last)


threads = [threading.Thread(target=count) for _ in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert counts == [20] * 4

Run = c.CFUNCTYPE(c.c_void_p, c.c_void_p)
here = threading.get_ident()
lib.on_new_thread.argtypes, lib.on_new_thread.restype = (Run, c.c_void_p), c.c_void_p
assert lib.on_new_thread(Run(lambda n: n + (threading.get_ident() != here)), 41) == 42

Number = c.CFUNCTYPE(c.c_int)
assert [f() for f in [Number(lambda i=i: i) for i in range(2500)]] == list(range(2500))

with raises(AttributeError):
    lib.absent()

"""A generator that only a loop knows is closed the moment that loop is left, however hot the code."""
import gc
import sys

log = []


def rows(name="rows"):
    try:
        yield from range(3)
    finally:
        log.append(name)


class Table:
    def __iter__(self):
        try:
            yield 1
        finally:
            log.append("iter")

    def rows(self):
        yield from rows("delegate")


def breaks():
    for _ in rows():
        break
    log.append("after")


def returns():
    for _ in rows("outer"):
        for item in rows(name="inner"):
            return item


def leaves_a_handler():
    for _ in rows():
        try:
            raise KeyError
        except KeyError:
            break


def iterates():
    for _ in Table():
        break
    for _ in Table().rows():
        break


def keeps(kept):
    def same():
        return kept

    for source in (kept, same(), iter(kept)):
        for _ in source:
            break
    for _ in same():
        break


for function, expected in [
    (breaks, ["rows", "after"]),
    (returns, ["inner", "outer"]),
    (leaves_a_handler, ["rows"]),
    (iterates, ["iter", "delegate"]),
]:
    for _ in range(5000):
        function()
        assert log == expected, (function, log)
        log.clear()


# A generator that anything else knows is left alone.
def endless():
    try:
        while True:
            yield
    finally:
        log.append("endless")


kept = endless()
for _ in range(3000):
    keeps(kept)
assert log == [] and kept.gi_suspended


def tells():
    try:
        yield sys._getframe()
    finally:
        log.append("tells")


for _ in tells():
    found = [item for item in gc.get_objects() if type(item) is type(kept) and item.__name__ == "tells"]
    break
for frame in tells():
    found.append(frame.f_generator)
    break
assert log == [] and [generator.gi_suspended for generator in found] == [True, True]


# An error in the finally clause has nowhere to go.
def fails():
    try:
        yield
    finally:
        raise KeyError


errors = []
sys.unraisablehook = lambda report: errors.append(report.exc_type)
for _ in fails():
    break
assert errors == [KeyError]

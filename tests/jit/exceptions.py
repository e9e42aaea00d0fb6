"""Handlers in machine code leave the same tracebacks, frames and contexts as the interpreter."""

import sys
from contextlib import contextmanager, suppress

TURNS = 1500


def path(error):
    found, tb = [], error.__traceback__
    while tb:
        found.append((tb.tb_frame.f_code.co_name, tb.tb_lineno - tb.tb_frame.f_code.co_firstlineno))
        tb = tb.tb_next
    return found


class Refused(Exception):
    def __init__(self, amount):
        super().__init__(f"refused {amount}")
        self.amount = amount


def check(amount):
    doubled = amount * 2
    if amount % 3 == 0:
        raise Refused(doubled)
    return doubled


def guarded(amount, log):
    step = 1
    try:
        return check(amount)
    finally:
        step = 2
        log.append(step)


def keep_errors():
    errors, log = [], []
    for i in range(TURNS):
        try:
            guarded(i, log)
        except Refused as error:
            errors.append(error)
    return errors, log


errors, log = keep_errors()
assert log == [2] * TURNS
for i, error in enumerate(errors):
    assert error.args == (f"refused {6 * i}",) and error.amount == 6 * i
    assert path(error) == [("keep_errors", 4), ("guarded", 3), ("check", 3)], path(error)
    outer = error.__traceback__
    middle, inner = outer.tb_next.tb_frame, outer.tb_next.tb_next.tb_frame
    assert inner.f_locals == {"amount": 3 * i, "doubled": 6 * i}
    assert middle.f_locals["step"] == 2 and middle.f_lineno - middle.f_code.co_firstlineno == 6
    assert inner.f_back is middle and middle.f_back is outer.tb_frame
    assert outer.tb_frame is errors[0].__traceback__.tb_frame and outer.tb_frame.f_locals["i"] == TURNS - 1


def own_frame(table, key, looks):
    seen = None
    try:
        table[key]
    except KeyError as error:
        seen = error
    later = key + 1
    if looks:
        assert seen.__traceback__.tb_frame is sys._getframe()
        assert seen.__traceback__.tb_frame.f_locals["later"] == later
    return seen


for i in range(TURNS):
    error = own_frame({}, i, i % 500 == 499)
    assert error.args == (i,) and error.__context__ is None and sys.exception() is None
    assert error.__traceback__.tb_frame.f_locals["later"] == i + 1


def current():
    return sys.exception()


def chained(text, cause):
    try:
        try:
            return int(text)
        except ValueError as error:
            assert current() is error
            if cause == 0:
                raise
            if cause == 1:
                raise KeyError(text) from error
            if cause == 2:
                raise KeyError from None
            return {}[text]
    except LookupError as error:
        assert current() is error
        return error


for i in range(TURNS):
    cause = i % 4
    try:
        error = chained("x" if i % 5 else "7", cause)
    except ValueError as again:
        assert cause == 0 and path(again)[1:] == [("chained", 3)], path(again)
        continue
    assert sys.exception() is None
    if i % 5:
        assert type(error.__context__) is ValueError
        assert (error.__cause__ is error.__context__) == (cause == 1) and error.__suppress_context__ == (cause != 3)


def nested(i):
    try:
        raise Refused(i)
    except Refused as outer:
        try:
            check(i)
        except Refused:
            pass
        return current() is outer


assert all(nested(i) for i in range(TURNS))


def unseen_then_seen(table, key, misses):
    """The guard in the handler fails while the exception exists nowhere."""
    try:
        return table[key]
    except KeyError:
        misses += 1
        if misses == 0.5:
            return current()
    return misses


for i in range(TURNS):
    assert unseen_then_seen({}, i, 0) == 1
error = unseen_then_seen({}, "k", -0.5)
assert error.args == ("k",) and path(error) == [("unseen_then_seen", 3)]
assert error.__traceback__.tb_frame.f_locals["misses"] == 0.5 and sys.exception() is None


@contextmanager
def recorded(log):
    try:
        yield len(log)
    except Refused:
        log.append("refused")
        raise
    finally:
        log.append("done")


def managed(i, table):
    log = []
    with suppress(Refused, KeyError), recorded(log):
        check(i)
        del table[i % 2]
        log.append("deleted")
    return log


for i in range(TURNS):
    expected = ["refused"] if i % 3 == 0 else ["deleted"] if i % 2 else []
    assert managed(i, {1: 1}) == [*expected, "done"]


def handling_generator():
    while True:
        try:
            raise Refused(1)
        except Refused as error:
            yield current() is error
            if error.amount:
                yield current() is error
            assert current() is error
        yield current() is None


generator = handling_generator()
for _ in range(TURNS):
    assert next(generator) and sys.exception() is None


def drain(source):
    count = 0
    while True:
        try:
            count += next(source)
        except StopIteration as stop:
            return count, stop.value


def two(result):
    yield 1
    yield 1
    return result


for i in range(TURNS):
    result = i if i > TURNS - 5 else None
    assert drain(two(result)) == (2, result)


def descend(depth):
    if depth == 0:
        raise IndexError
    return descend(depth - 1) + 1


for _ in range(TURNS // 5):
    try:
        descend(5)
    except IndexError as error:
        assert path(error)[1:] == [("descend", 3)] * 5 + [("descend", 2)]
        tb = error.__traceback__
        while tb.tb_next:
            assert tb.tb_next.tb_frame.f_back is tb.tb_frame
            tb = tb.tb_next


def refuse(depth, last):
    if depth == 0 and last:
        raise KeyError
    return depth and refuse(depth - 1, last) + 1


def catch_then_call(last):
    """Its frame already has an object when an exception makes it leave machine code."""
    try:
        check(3)
    except Refused as error:
        assert error.amount == 6
    return refuse(4, last)


try:
    list(map(lambda last: eval("catch_then_call(last)"), [False] * TURNS + [True]))  # noqa: C417
except KeyError as error:
    tb = error.__traceback__.tb_next
    while tb.tb_next:
        assert tb.tb_next.tb_frame.f_back is tb.tb_frame
        tb = tb.tb_next

"""Generators, coroutines and the exceptions that pass through them."""
import sys

from support import raises

log = []


def inner():
    try:
        received = yield 1
        yield received
    except KeyError:
        return "caught"
    finally:
        log.append("closed")


def outer():
    yield (yield from inner())


g = outer()
assert next(g) == 1 and g.gi_yieldfrom.gi_suspended and g.send("x") == "x"
assert g.throw(KeyError()) == "caught" and list(g) == [] and g.gi_frame is None
g = outer()
next(g)
g.close()
assert log == ["closed", "closed"]


def handling():
    try:
        raise KeyError
    except KeyError:
        yield sys.exception()
        yield sys.exception()
    yield sys.exception()


g = handling()
assert isinstance(next(g), KeyError) and sys.exception() is None
try:
    raise ValueError
except ValueError as error:
    assert isinstance(next(g), KeyError) and next(g) is error


def stray():
    yield next(iter(()))


with raises(RuntimeError, "generator raised StopIteration"):
    list(stray())


def reentrant():
    yield next(g)


g = reentrant()
with raises(ValueError, "generator already executing"):
    next(g)


class Pause:
    def __await__(self):
        return (yield "paused")


async def numbers():
    try:
        yield await Pause()
        yield 2
    finally:
        log.append("async closed")


async def total():
    stream = numbers()
    first = await anext(stream)
    await stream.aclose()
    return first + sum([n async for n in stream])


task = total()
assert task.send(None) == "paused"
with raises(StopIteration) as stop:
    task.send(40)
assert stop.exception.value == 40 and log[-1] == "async closed"
with raises(RuntimeError, "cannot reuse already awaited coroutine"):
    task.send(None)

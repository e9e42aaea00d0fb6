"""A generator is finalised even though its frame has an object, which points back at it."""
import asyncio
import gc
import sys

closed = []


def looks_at_itself():
    try:
        sys._getframe()
        yield
    finally:
        closed.append("frame")


def keeps_an_error():
    try:
        raise ValueError
    except ValueError as error:
        kept = error
    try:
        yield
    finally:
        closed.append(type(kept).__name__)


def abandon():
    for function in looks_at_itself, keeps_an_error:
        next(function())


abandon()
gc.collect()
assert sorted(closed) == ["ValueError", "frame"]


async def forgotten():
    await asyncio.Future()


async def main():
    reports = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: reports.append(context["message"]))
    asyncio.create_task(forgotten())
    await asyncio.sleep(0)
    gc.collect()
    assert reports == ["Task was destroyed but it is pending!"]


asyncio.run(main(), debug=True)

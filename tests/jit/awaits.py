"""The coroutine of `await f()` is reused once it returns, which a program must never be able to tell."""
import gc
import sys
import types
import warnings

from support import raises


@types.coroutine
def pause(value=None):
    return (yield value)


def finish(coroutine):
    try:
        while True:
            coroutine.send(None)
    except StopIteration as stop:
        return stop.value


async def double(x):
    await pause()
    return 2 * x


async def fail(x):
    await pause()
    raise LookupError(x)


async def own_frame():
    return sys._getframe()


async def total(n):
    result = 0
    for i in range(n):
        result += await double(i) + await double(x=await double(*[1]))
        try:
            await fail(i)
        except LookupError as error:
            assert error.__traceback__.tb_next.tb_frame.f_locals == {"x": i}
    return result


async def outer(function, *args):
    return await function(*args)


assert finish(total(1500)) == 1500 * 1499 + 4 * 1500

# Interleaved callers each keep their own.
for _ in range(30):
    running = [outer(double, i) for i in range(300)]
    for coroutine in running:
        coroutine.send(None)
    assert [finish(coroutine) for coroutine in reversed(running)] == list(range(598, -1, -2))

# One that has been seen stays finished.
seen, frames = [], []
for i in range(1500):
    coroutine = outer(double, i)
    coroutine.send(None)
    seen.append(coroutine.cr_await)
    assert finish(coroutine) == 2 * i
    frames.append(finish(outer(own_frame)))
waiting = outer(double, 1)
waiting.send(None)
assert len(set(seen)) == 1500 and all(inner.cr_frame is None and inner.__name__ == "double" for inner in seen)
assert all(frame.f_generator is None and frame.f_code is own_frame.__code__ for frame in frames)
with raises(RuntimeError, "coroutine is being awaited already"):
    finish(outer(lambda: waiting.cr_await))
waiting.close()

# Dropping the outermost closes them all.
closed = []


async def guarded():
    try:
        await pause()
    finally:
        closed.append(True)


outer(outer, guarded).send(None)
gc.collect()
assert closed == [True]

# One that is not awaited still warns, and origins are recorded by code that was compiled without them.
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    for i in range(1500):
        coroutine = double(i)
        if i < 1499:
            finish(coroutine)
    del coroutine
    gc.collect()
assert [str(warning.message) for warning in caught] == ["coroutine 'double' was never awaited"]

for i in range(1500):
    sys.set_coroutine_origin_tracking_depth(i == 1499)
    coroutine = outer(double, i)
    coroutine.send(None)
    origin = coroutine.cr_await.cr_origin
    coroutine.close()
assert origin[0][2] == "outer"

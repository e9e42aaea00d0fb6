import asyncio
import contextvars

from support import raises

variable = contextvars.ContextVar("variable", default="unset")


async def fail():
    await asyncio.sleep(0)
    raise LookupError


async def change():
    variable.set("changed")
    return (variable.get(),)


async def echo(reader, writer):
    writer.write(await reader.read(100))
    writer.close()


async def main():
    error, value = await asyncio.gather(fail(), change(), return_exceptions=True)
    assert type(error) is LookupError and value == ("changed",) and variable.get() == "unset"

    future = asyncio.get_running_loop().create_future()
    waiter = asyncio.create_task(asyncio.wait_for(future, None), name="waiter")
    await asyncio.sleep(0)
    assert asyncio.all_tasks() == {waiter, asyncio.current_task()}
    assert waiter.cancel("enough")
    with raises(asyncio.CancelledError, "enough"):
        await waiter
    assert future.cancelled() and waiter.cancelled() and asyncio.all_tasks() == {asyncio.current_task()}

    with raises(TimeoutError):
        async with asyncio.timeout(0):
            await asyncio.sleep(1000)
    assert asyncio.current_task().cancelling() == 0
    assert asyncio.create_task(change(), eager_start=True).result() == ("changed",)

    async with await asyncio.start_server(echo, "127.0.0.1", 0) as server:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        writer.write(b"hello")
        assert await reader.read() == b"hello"
        writer.close()


asyncio.run(main())


# A task's steps skip call_soon only while nothing would notice.
def count_steps(prepare):
    steps = []

    def counting(method):
        def counted(*args, **kwargs):
            steps.append(args)
            return method(*args, **kwargs)

        return counted

    async def main():
        await asyncio.sleep(0)
        prepare(counting)
        for _ in range(5):
            await asyncio.sleep(0)
        return len(steps)

    return asyncio.run(main())


def patch_loop(counting):
    loop = asyncio.get_running_loop()
    loop.call_soon = counting(loop.call_soon)


run_handle = asyncio.Handle._run
assert count_steps(patch_loop) == count_steps(lambda counting: setattr(asyncio.Handle, "_run", counting(run_handle))) == 5
asyncio.Handle._run = run_handle


# Steps and callbacks keep their order, and an error in a step reaches the loop's handler.
async def ordered():
    loop, order = asyncio.get_running_loop(), []

    async def step(name):
        order.append(name)

    loop.call_soon(order.append, 1)
    task = loop.create_task(step(2))
    loop.call_soon(order.append, 3)
    await task
    assert order == [1, 2, 3]

    loop.set_exception_handler(lambda _, context: order.append(type(context["exception"])))
    task = loop.create_task(asyncio.sleep(0))
    await asyncio.sleep(0)
    asyncio.Future.cancel(task)
    await asyncio.sleep(0)
    assert order[3:] == [asyncio.InvalidStateError]


asyncio.run(ordered())

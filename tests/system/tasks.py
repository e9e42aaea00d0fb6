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

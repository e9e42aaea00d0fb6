import trio


async def produce(channel):
    async with channel:
        for n in range(4):
            await channel.send(await trio.to_thread.run_sync(pow, 2, n, thread_name="power"))


async def main():
    send, receive = trio.open_memory_channel(0)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(produce, send)
        print([power async for power in receive])
    with trio.move_on_after(0.01) as scope:
        await trio.sleep_forever()
    print(scope.cancelled_caught, (await trio.run_process(["echo", "child"], capture_stdout=True)).stdout)


trio.run(main)

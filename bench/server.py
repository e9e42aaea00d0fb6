"""Loads an asyncio server on loopback at a steady rate, and fails unless its memory stays flat.

    krait bench/server.py [--seconds 600] [--rate 100]

The server is a child process of the same Python. Half of the connections use TLS, and each makes a few
requests, some of which fail, time out or use a thread. One in ten is cut off in the middle of a request.
"""

import argparse
import asyncio
import itertools
import json
import ssl
import statistics
import sys
import time
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

IDENTITY = Path(__file__).resolve().parent.parent / "tests" / "testdata" / "localhost.pem"
REQUESTS_PER_CONNECTION = 8
SAMPLES = 60
ALLOWED_GROWTH = 1.1

request_number: ContextVar[int] = ContextVar("request_number")


async def look_up(part: int) -> list[str]:
    await asyncio.sleep(0.001)
    if request_number.get() % 7 == part == 0:
        raise LookupError(part)
    return [f"row {row}" for row in range(50)]


async def respond(number: int) -> object:
    request_number.set(number)
    if number % 11 == 0:
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.Event().wait(), 0.002)
    if number % 13 == 0:
        return await asyncio.to_thread(sorted, range(100), reverse=True)
    try:
        async with asyncio.TaskGroup() as group:
            parts = [group.create_task(look_up(part)) for part in range(3)]
    except ExceptionGroup as failures:
        return repr(failures)
    return [part.result() for part in parts]


async def handle(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError, asyncio.IncompleteReadError):
        while True:
            async with asyncio.timeout(60):
                number = int(await reader.readuntil())
            writer.write(json.dumps({"number": number, "answer": await respond(number)}).encode() + b"\n")
            await writer.drain()
    writer.close()


async def serve() -> None:
    """Print the plain port and the secure one, and serve until standard input ends."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(IDENTITY, password="secret")
    servers = [await asyncio.start_server(handle, "127.0.0.1", 0, ssl=security) for security in (None, context)]
    print(*(server.sockets[0].getsockname()[1] for server in servers), flush=True)
    await asyncio.to_thread(sys.stdin.read)


async def visit(port: int, context: ssl.SSLContext | None, first: int, is_cut_off: bool) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port, ssl=context, server_hostname="localhost" if context else None)
    for number in range(first, first + REQUESTS_PER_CONNECTION):
        writer.write(b"%d\n" % number)
        if json.loads(await reader.readline())["number"] != number:
            raise ValueError(f"request {number} got another's answer")
    if is_cut_off:
        writer.write(b"0\n")
        writer.transport.abort()
    else:
        writer.close()
        await writer.wait_closed()


def resident_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


async def measure(seconds: float, rate: float) -> list[float]:
    """Return evenly spaced samples of the server's memory."""
    pipe = asyncio.subprocess.PIPE
    server = await asyncio.create_subprocess_exec(sys.executable, __file__, "--serve", stdin=pipe, stdout=pipe)
    assert server.stdout is not None
    ports = [int(port) for port in (await server.stdout.readline()).split()]
    contexts = [None, ssl.create_default_context(cafile=IDENTITY)]
    start = time.monotonic()
    samples: list[float] = []
    async with asyncio.TaskGroup() as visits:
        for count in itertools.count():
            requests = count * REQUESTS_PER_CONNECTION
            await asyncio.sleep(start + requests / rate - time.monotonic())
            if requests / rate >= seconds * (len(samples) + 1) / SAMPLES:
                samples.append(resident_megabytes(server.pid))
                descriptors = len(list(Path(f"/proc/{server.pid}/fd").iterdir()))
                print(f"{requests / rate:5.0f} s {requests:8} requests {samples[-1]:6.1f} MB {descriptors:4} descriptors", flush=True)
                if len(samples) == SAMPLES:
                    break
            visits.create_task(visit(ports[count % 2], contexts[count % 2], requests, count % 20 < 2))
    await server.communicate(b"")
    return samples


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--rate", type=float, default=100, help="requests a second")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        asyncio.run(serve())
        return 0
    samples = asyncio.run(measure(args.seconds, args.rate))
    # The first third is for the heap to reach its working size.
    _, middle, last = (statistics.median(third) for third in itertools.batched(samples, SAMPLES // 3))
    print(f"median memory: {middle:.1f} MB in the middle third, {last:.1f} MB in the last")
    return last > middle * ALLOWED_GROWTH


if __name__ == "__main__":
    sys.exit(main())

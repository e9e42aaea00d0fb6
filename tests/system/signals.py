import _queue
import _thread
import os
import select
import signal
import socket
import sys
import threading
import time

from support import raises


class Alarm(Exception):
    pass


def ring(number, frame):
    raise Alarm


signal.signal(signal.SIGALRM, ring)
reader, writer = os.pipe()
near, far = socket.socketpair()
lock = _thread.allocate_lock()
lock.acquire()


def spin():
    while True:
        pass


for wait in (
    spin,
    signal.pause,
    lock.acquire,
    _queue.SimpleQueue().get,
    select.epoll().poll,
    lambda: time.sleep(1000),
    lambda: os.read(reader, 1),
    lambda: open(reader, closefd=False).readline(),
    lambda: open(writer, "wb", closefd=False).write(bytes(1 << 20)),
    lambda: select.select([], [], []),
    lambda: near.recv(1),
    lambda: near.sendall(bytes(4 << 20)),
):
    with raises(Alarm):
        signal.setitimer(signal.ITIMER_REAL, 0.005)
        wait()

# A wait goes on after a handler that returns.
signal.signal(signal.SIGALRM, lambda *_: far.send(b"late"))
signal.setitimer(signal.ITIMER_REAL, 0.005)
assert near.recv(10) == b"late"

seen = []
signal.signal(signal.SIGUSR1, lambda number, _: seen.append(number))
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
signal.raise_signal(signal.SIGUSR1)
assert seen == [] and signal.sigpending() == {signal.SIGUSR1}
signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGUSR1])
assert seen == [signal.SIGUSR1]

signal.signal(signal.SIGINT, signal.default_int_handler)
with raises(KeyboardInterrupt):
    os.kill(os.getpid(), signal.SIGINT)
near.close()
far.close()


# A large write to a pipe is whole, however often the thread is woken meanwhile.
def drain(fd, sizes):
    while data := os.read(fd, 100_000):
        sizes.append(len(data))
        if sys.implementation.name == "krait" and len(sizes) < 5:
            _thread.interrupt_main(signal.SIGUSR1)


signal.signal(signal.SIGUSR1, lambda *_: None)
source, sink = os.pipe()
sizes = []
reader = threading.Thread(target=drain, args=(source, sizes))
reader.start()
assert os.write(sink, bytes(2_000_000)) == 2_000_000
os.close(sink)
reader.join()
assert sum(sizes) == 2_000_000

# What a child sent before its handler was removed must not meet the default action, which would end this process.
seen.clear()
for _ in range(50):
    signal.signal(signal.SIGUSR1, lambda number, _: seen.append(number))
    os.system("kill -USR1 $PPID")
    signal.signal(signal.SIGUSR1, signal.SIG_DFL)
assert set(seen) == {signal.SIGUSR1}

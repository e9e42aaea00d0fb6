"""A signal handler's exception ends each call that would otherwise block for ever."""
import fcntl
import os
import signal
import socket


class Alarm(Exception):
    pass


def ring(*_):
    raise Alarm


def full_socket():
    near, far = socket.socketpair()
    kept.extend([near, far])
    return near.fileno()


def pipe():
    return os.pipe()


def send_file():
    target = full_socket()
    while True:
        os.sendfile(target, big, 0, 1 << 22)


def write_vectors():
    target = pipe()[1]
    while True:
        os.writev(target, [bytes(100_000)] * 3)


def splice_out():
    target = pipe()[1]
    while True:
        os.splice(big, target, 1 << 20, offset_src=0)


def connect_to_busy_server():
    kept.append(socket.create_server("server", family=socket.AF_UNIX, backlog=0))
    while True:
        kept.append(socket.socket(socket.AF_UNIX))
        kept[-1].connect("server")


def lock_twice():
    for _ in range(2):
        fcntl.flock(os.open("big", os.O_RDONLY), fcntl.LOCK_EX)


kept = []
os.mkfifo("fifo")
big = os.open("big", os.O_RDWR | os.O_CREAT)
os.ftruncate(big, 1 << 22)
signal.signal(signal.SIGALRM, ring)
calls = [
    lambda: open("fifo"),
    lambda: open("fifo", "w"),
    lambda: os.open("fifo", os.O_RDONLY),
    lambda: os.readv(pipe()[0], [bytearray(1)]),
    lambda: os.eventfd_read(os.eventfd(0)),
    write_vectors,
    connect_to_busy_server,
    lock_twice,
]
# qemu may enter these with every signal blocked.
if not os.environ.get("KRAIT_TEST_EMULATED"):
    calls += [lambda: os.splice(pipe()[0], pipe()[1], 1), send_file, splice_out]
for call in calls:
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        call()
    except Alarm:
        continue
    raise AssertionError(f"the call at line {call.__code__.co_firstlineno} returned")

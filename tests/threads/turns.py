"""Threads stay correct while they take turns, as locking is turned on beneath them, and afterwards."""
import sys
import sysconfig
import threading

assert not sys._is_gil_enabled() and sysconfig.get_config_var("Py_GIL_DISABLED") == 1
assert "python3.14t" not in str(sysconfig.get_paths())


def together(*jobs):
    threads = [threading.Thread(target=job) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


# A thread that never blocks gives way to one that wakes.
stop = False


def spin():
    while not stop:
        pass


def interrupt():
    global stop
    threading.Event().wait(0.002)
    stop = True


together(spin, interrupt)

# Machine code that was compiled without locks is withdrawn in time.
COUNT = 100_000
items = []


def append():
    for n in range(COUNT):
        items.append(n)


append()
together(append, append, append)
assert sorted(items) == sorted([*range(COUNT)] * 4)


# A generator gives each item to one thread.
def numbers():
    for n in range(COUNT):
        yield n


def take():
    while True:
        try:
            for n in source:
                items.append(n)
            return
        except ValueError:  # it is running in another thread
            pass


items, source = [], numbers()
together(take, take, take)
assert sorted(items) == [*range(COUNT)]


# An object that is published while it is being made loses no attribute.
class Published:
    def __init__(self):
        self.a = 1
        items.append(self)
        self.b = 2
        self.c = 3


def publish():
    for _ in range(COUNT // 4):
        Published()
    items.append(None)


def annotate():
    while (newest := items[-1]) is not None:
        newest.d = 4
        annotated.add(newest)


items, annotated = [], set()
Published()
together(publish, annotate)
assert all((item.a, item.b, item.c) == (1, 2, 3) for item in items[:-1]) and all(item.d == 4 for item in annotated)

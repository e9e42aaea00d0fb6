"""gc.disable and gc.set_threshold decide when cycles are looked for, and gc.collect counts them."""
import contextlib
import gc
import io
import sys
import weakref

from support import raises

finalised = []


class Node:
    def __init__(self, following=None):
        self.following = following

    def __del__(self):
        finalised.append(1)


def drop_cycles(count):
    for _ in range(count // 2):
        node = Node()
        node.following = Node(node)


def start(enabled, threshold):
    gc.collect()
    finalised.clear()
    gc.set_threshold(threshold)
    gc.enable() if enabled else gc.disable()


start(True, 50)
drop_cycles(300)
assert len(finalised) >= 150

for enabled, threshold in [(False, 50), (True, 0), (True, 1_000_000)]:
    start(enabled, threshold)
    drop_cycles(11_000)
    assert finalised == []
    assert gc.collect() == 11_000 == len(finalised)

# A chain is no cycle, so it dies even so, and from its head.
start(False, 2000)
for _ in range(500):
    head = None
    for _ in range(50):
        head = Node(head)
assert len(finalised) > 5000
del head
assert gc.collect() == 0 and len(finalised) == 25_000


class Link(Node):
    def __del__(self):
        finalised.append(self.depth)


start(True, 2000)
head = None
for depth in range(30):
    head = Link(head)
    head.depth = depth
del head
gc.collect()
assert finalised == list(reversed(range(30)))

# Cycles without finalisers count if del drops them. What they hold counts too, but a mere chain does not.
loop = []
loop.append(loop)
del loop
assert gc.collect() == 1
first, second = {}, [[]]
first["second"] = second
second.append(first)
del first, second
assert gc.collect() == 3
chain = [[[]]]
del chain
assert gc.collect() == 0


# Objects that only a builtin holds survive a collection, and so do the weak references to their parts.
def collect_meanwhile(item):
    gc.collect()
    assert all(part() is not None for part in parts)
    return 0


def make():
    item = Node(Node())
    parts.append(weakref.ref(item.following))
    return item


parts = []
assert len(sorted((make() for _ in range(3)), key=collect_meanwhile)) == 3

with contextlib.redirect_stderr(io.StringIO()) as printed:
    gc.set_debug(gc.DEBUG_STATS)
    gc.collect()
    gc.set_debug(0)
assert printed.getvalue().startswith("gc: collecting generation 2...\n") and printed.getvalue().endswith("s elapsed\n")
if sys.implementation.name == "krait":
    with raises(NotImplementedError):
        gc.set_debug(gc.DEBUG_LEAK)
    assert gc.get_debug() == 0

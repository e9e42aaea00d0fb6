"""A copy of a container that another thread is changing shows the container at one instant."""
import collections
import sys
import threading

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 300


def check(container, add, remove, *copiers):
    """The container always holds 0, 1, 2 ... n for some n."""
    done = False

    def change():
        while not done:
            for n in range(40):
                add(n)
            for n in reversed(range(40)):
                remove(n)

    thread = threading.Thread(target=change)
    thread.start()
    try:
        for _ in range(ROUNDS):
            for copy in copiers:
                items = sorted(copy(container))
                assert items == list(range(len(items))), items
    finally:
        done = True
        thread.join()


def extended(items):
    result = []
    result.extend(items)
    return result


def assigned(items):
    result = []
    result[:] = items
    return result


def spread(*items):
    return items


def starred(items):
    (*result,) = items
    return result


COPIERS = (list, tuple, sorted, set, extended, assigned, starred, lambda items: [*items], lambda items: spread(*items))

items = []
check(items, items.append, lambda n: items.pop(), *COPIERS, list.copy, lambda v: v[:], lambda v: v[0:len(COPIERS)], lambda v: v[::-1],
      lambda v: v + [], lambda v: [] + v, lambda v: v * 1)

members = set()
check(members, members.add, members.remove, *COPIERS, set.copy, frozenset)

queue = collections.deque()
check(queue, queue.append, lambda n: queue.pop(), *COPIERS, collections.deque.copy)

VIEWS = (lambda d: list(d.keys()), lambda d: tuple(d.values()), lambda d: set(d.values()), lambda d: dict(list(d.items())))
DICTS = (dict, dict.copy, lambda d: {**d}, lambda d: {0: 0} | d)
for table, copiers in [({}, DICTS), (collections.Counter(), DICTS[:3]), (collections.OrderedDict(), ())]:
    check(table, lambda n: table.__setitem__(n, n), table.pop, *COPIERS, *VIEWS, *copiers)

"""Threads that race on one container may see errors or stale items, but never corrupt it."""
import collections
import heapq
import itertools
import random
import re
import sys
import threading

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 3000
VALUES = (1, 2.5, "text", (1, "a"), None, 1 << 70, *range(100, 140))


def race(*steps):
    failures = []

    def run(seed):
        rng = random.Random(seed)
        for _ in range(ROUNDS):
            try:
                rng.choice(steps)(rng.choice(VALUES))
            except (LookupError, RuntimeError, TypeError, ValueError):
                pass
            except BaseException as error:
                failures.append(error)

    threads = [threading.Thread(target=run, args=(seed,)) for seed in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not failures, failures


def check(seen):
    assert all(item in VALUES for item in seen), seen


items = []
race(items.append, items.append, items.remove, lambda v: items.extend([1] * 20), lambda v: items.insert(3, v),
     lambda v: items.sort(key=id), lambda v: items.reverse(), lambda v: check(items[::2] + items * 2),
     lambda v: items.__delitem__(slice(None, None, 2)), lambda v: check(tuple(items)), lambda v: items.pop(0),
     lambda v: heapq.heappush(items, v), lambda v: heapq.heappop(items), lambda v: items.clear())
check(items)

members = set()
race(members.add, members.add, members.discard, lambda v: members.pop(), lambda v: members.update(VALUES),
     lambda v: check(members & set(VALUES) | members - {v}), lambda v: members.intersection_update(VALUES[::2]),
     lambda v: members.symmetric_difference_update(VALUES[::3]), lambda v: check(members), lambda v: members.clear())
assert len(members) == len(list(members)) and all(member in members for member in members)

for table in ({}, collections.OrderedDict()):
    race(lambda v: table.setdefault(v, v), table.pop, lambda v: table.popitem(), lambda v: table.update(zip(VALUES, VALUES)),
         lambda v: check(table.copy().values()), lambda v: check(reversed(table)), lambda v: check([table[v]]),
         lambda v: collections.OrderedDict.move_to_end(table, v, v is None), lambda v: table.clear())
    assert len(table) == len(list(table)) and all(table[key] == key for key in table)

queue = collections.deque(maxlen=50)
race(queue.append, queue.appendleft, queue.remove, lambda v: queue.pop(), lambda v: queue.extend(VALUES),
     lambda v: queue.rotate(7), lambda v: check(queue + queue), lambda v: check([queue[-3]]), lambda v: queue.clear())
assert len(queue) == len(list(queue)) <= 50

orders = itertools.permutations(VALUES, 3)
groups = itertools.groupby(itertools.cycle(VALUES))
first, second = itertools.tee(itertools.chain.from_iterable(itertools.repeat(VALUES)))
matches = re.finditer("a", "ab" * 5 * ROUNDS)
race(lambda v: check(next(orders, ())), lambda v: check(next(groups)[1]), lambda v: check([next(first), next(second)]),
     lambda v: next(matches).span())

"""deque, heapq and bisect, each against a plain list."""
import bisect
import heapq
import random
from collections import deque

from support import raises

rng = random.Random(4)
queue, model = deque(), []
for step in range(4000):
    index = rng.randrange(-len(model), len(model)) if model else 0
    match rng.randrange(7) if model else 0:
        case 0:
            queue.append(step)
            model.append(step)
        case 1:
            queue.appendleft(step)
            model.insert(0, step)
        case 2:
            queue.insert(index, step)
            model.insert(index, step)
        case 3:
            assert queue.popleft() == model.pop(0)
        case 4:
            assert queue.pop() == model.pop()
        case 5:
            del queue[index], model[index]
        case 6:
            queue.rotate(index)
            model = model[-index:] + model[:-index]
    assert list(queue) == model

recent = deque("abcd", maxlen=3)
recent.extendleft("xy")
assert repr(recent) == "deque(['y', 'x', 'b'], maxlen=3)" and recent * 1000 == recent < deque("z")
with raises(RuntimeError, "deque mutated during iteration"):
    for item in recent:
        recent.append(item)

for make in (lambda: rng.randrange(50), lambda: (rng.randrange(4), (rng.choice("ab"), rng.random())), lambda: [rng.random()]):
    items = [make() for _ in range(200)]
    smallest, largest, ordered = [], items.copy(), []
    heapq.heapify_max(largest)
    for item in items:
        heapq.heappush(smallest, item)
        bisect.insort(ordered, item)
    assert [heapq.heappop(smallest) for _ in items] == ordered == sorted(items)
    assert [heapq.heappop_max(largest) for _ in items] == ordered[::-1]

assert bisect.bisect_left([1, 2, 2, 3], 2) == 1 and bisect.bisect_right("aBBc", "b", key=str.lower) == 3


class Clearing:
    def __lt__(self, other):
        heap.clear()
        return True


heap = [Clearing(), Clearing(), Clearing()]
with raises(RuntimeError, "list changed size during iteration"):
    heapq.heapify(heap)

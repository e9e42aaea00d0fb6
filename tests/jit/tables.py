"""Dicts, sets and deques that machine code searches and changes in place."""
from collections import Counter, OrderedDict, defaultdict, deque

from support import raises

ROUNDS = 1500


class Plain:
    pass


class Touchy:
    """Equal to 7, and counts how often it is asked."""

    asked = 0

    def __hash__(self):
        return 7

    def __eq__(self, other):
        Touchy.asked += 1
        return other == 7


def lookups(d, keys):
    found = []
    for key in keys:
        found.append(d[key] if key in d else d.get(key, "absent"))
    return found


def as_pairs(d, keys):
    pairs = list(d.items())
    return [next((value for other, value in pairs if other is key or other == key), "absent") for key in keys]


plain = Plain()
for size in (0, 1, 7, 8, 9, 20, 22, 300):
    numbers = {n * 8: n for n in range(size)}
    words = {f"w{n}": n for n in range(size)}
    for table, keys in (
        (numbers, list(range(200))),
        (numbers, [2**61 - 1, 2**61 - 2, 2**61 + 7, -1, -8, 8.0, 0.0, True, False]),
        (words, list(words) + [f"w{n}" for n in range(40)] + ["", "é"]),
        ({(n, "a"): n for n in range(size)} | {(None, True): 1, plain: 2}, [(3, "a"), (3.0, "a"), (None, 1), (3,), plain, Plain()]),
    ):
        for _ in range(4):
            assert lookups(table, keys) == as_pairs(table, keys)
        for key in list(table)[::3]:
            del table[key]
        assert lookups(table, keys) == as_pairs(table, keys)
assert lookups({0: "zero"}, [2**61 - 1]) == ["absent"]
assert lookups({Touchy(): "seven"}, [7]) == ["seven"] and Touchy.asked == 2
assert lookups({7: "seven"}, [Touchy()]) == ["seven"]
with raises(TypeError):
    lookups({}, [(1, [])])


def changes_between_lookups(d, seen, n):
    total = 0
    for i in range(n):
        key = (i % 5, i % 3)
        before, had = d.get(key, 0), key in seen
        d[key] = before + 1
        seen.add(key)
        assert d[key] == before + 1 and key in seen and had == (i >= 15)
        total += len(d) + len(seen)
    return total


assert changes_between_lookups({}, set(), ROUNDS) == 2 * (sum(range(15)) + 15 * (ROUNDS - 14))


def count_into(d, n):
    for i in range(n):
        d[i % 50] += 1
    return d


class Noisy(dict):
    def __missing__(self, key):
        return 100


for d in (defaultdict(int), Counter(), OrderedDict.fromkeys(range(50), 0)):
    assert list(count_into(d, ROUNDS).items()) == [(n, ROUNDS // 50) for n in range(50)]
assert count_into(Noisy(), ROUNDS)[3] == 100 + ROUNDS // 50
with raises(KeyError):
    count_into(dict.fromkeys(range(49), 0), ROUNDS)


def group(n):
    groups = {}
    for i in range(n):
        groups.setdefault(str(i % 7), []).append(i)
    return groups


assert group(ROUNDS)["3"] == list(range(3, ROUNDS, 7))

level = 0


def store_by_name(namespace, n):
    total = 0
    for i in range(n):
        namespace["".join(("lev", "el"))] = i
        total += level
    return total


assert store_by_name({}, ROUNDS) == 0
assert store_by_name(globals(), ROUNDS) == sum(range(ROUNDS))


def queue_like(queue, model, n):
    for i in range(n):
        if i < n // 2 or i % 4 == 0:
            queue.append(i)
            model.append(i)
            if len(model) > (queue.maxlen or n):
                del model[0]
        elif queue and i % 2:
            assert queue.popleft() == model.pop(0)
        elif queue:
            assert queue.pop() == model.pop()
        assert len(queue) == len(model)
    assert list(queue) == model


queue_like(deque(), [], 4 * ROUNDS)
queue_like(deque(maxlen=5), [], ROUNDS)


def drain(queue, n):
    for _ in range(n):
        queue.popleft()


drain(deque(range(3 * ROUNDS)), 3 * ROUNDS)
with raises(IndexError):
    drain(deque(range(5)), 6)
queue = deque(range(5))
with raises(RuntimeError):
    for _ in queue:
        drain(queue, 1)

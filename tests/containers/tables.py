"""The storage of dicts and sets: keys of changing kinds, keys shared between dicts, and probes that collide."""
import gc
import json
import random
import weakref
import zlib
from collections import OrderedDict

rng = random.Random(7)


class Key:
    hashed = 0

    def __init__(self, n):
        self.n = n

    def __hash__(self):
        Key.hashed += 1
        return self.n % 7

    def __eq__(self, other):
        return isinstance(other, Key) and self.n == other.n


MAKERS = [lambda n: n * 8 - 40, lambda n: f"key{n}", lambda n: (n % 5 - 2, (n, "x")), lambda n: n + 0.5, Key]


def random_key(kinds, spread):
    return rng.choice(MAKERS[:kinds])(rng.randrange(spread))


def check(table, pairs):
    assert list(table.items()) == pairs and list(table) == [key for key, _ in pairs] and list(table.values()) == [v for _, v in pairs]
    assert all(table[key] == value for key, value in pairs)


# Each copy changes apart from its source, whichever kind of key comes next.
for size in (0, 3, 8, 20, 28, 29, 70):
    for kinds in range(1, len(MAKERS) + 1):
        first = {random_key(kinds, 1000): n for n in range(size)}
        family = [(first, list(first.items()))]
        for step in range(25):
            table, pairs = rng.choice(family)
            key = rng.choice(pairs)[0] if pairs and rng.random() < 0.5 else random_key(kinds + 1, 1000)
            at = next((i for i, pair in enumerate(pairs) if pair[0] == key), len(pairs))
            match rng.randrange(5):
                case 0 | 1:
                    family.append((table.copy(), pairs[:]))
                case 2:
                    table[key] = step
                    pairs[at:at + 1] = [(key, step)]
                case 3:
                    table.pop(key, None)
                    del pairs[at:at + 1]
                case 4 if pairs:
                    assert table.popitem() == pairs.pop()
        for table, pairs in family:
            check(table, pairs)

records = [{"a": n, "b": -n, "c": None} for n in range(20)]
records[10]["d"] = 1
del records[11]["a"]
records[12].popitem()
records[13][1.5] = 2
assert ["".join(map(str, record)) for record in records[9:15]] == ["abc", "abcd", "bc", "ab", "abc1.5", "abc"]

for size in (3, 100):
    value = Key(1)
    source, reference = dict.fromkeys(range(size), value), weakref.ref(value)
    copy = source.copy()
    copy.update(dict.fromkeys(range(size)))
    del source, value
    gc.collect()
    assert reference() is None, "a copy keeps its source's values alive"

# Objects that join a large table of ints stay alive, and are hashed once.
numbers, table = set(range(500)), dict.fromkeys(range(500))
for n in range(300):
    numbers.add(str(n) * 30)
    table[str(n) * 30] = n
gc.collect()
assert all(str(n) * 30 in numbers and table[str(n) * 30] == n for n in range(300))
Key.hashed = 0
numbers.update(map(Key, range(40)))
numbers.update(range(5000))
assert len(dict.fromkeys(numbers | set(table))) == 5340 and Key.hashed == 40

# The order of a set of numbers and tuples is CPython's after any history.
history = []
for spread in (12, 40, 400):
    for stride in (1, 8, 31, 1 << 20):
        members = set()
        for _ in range(30):
            other = [rng.randrange(spread) * stride - 3 for _ in range(rng.randrange(spread // 2))]
            other += [(n, 1) for n in other[:rng.randrange(8) // 7]]
            match rng.randrange(9):
                case 0 | 1 | 2:
                    members.update(other)
                case 3:
                    for item in other:
                        members.discard(item)
                case 4:
                    members = members - set(other)
                case 5:
                    members = members ^ set(other)
                case 6:
                    members = members & set(other) | set(other[::2])
                case 7:
                    members = members.copy()
                case 8 if members:
                    history.append(members.pop())
            history.append(list(members))
assert zlib.crc32(repr(history).encode()) == 123065903

long = tuple(range(-5, 40))
assert hash(long) == hash(long) == hash(tuple(list(long))) and {long: 1}[long[:20] + long[20:]] == 1
assert {(1, (2.0, "a")): 1}[True, (2, "a")] == 1 and (-1, 0) not in {(-2, 0)} and (-1, 0) not in {(-2, 0): 1}

# Dicts from JSON and from zip share their keys once those have been seen twice.
rows = json.loads(json.dumps([{"a": n, "b": {"b": n, "a": 0}} for n in range(6)])[:-1] + ', {"a": 1, "a": 2}' * 4 + "]")
rows[4]["c"] = rows[4].pop("a")
assert rows[3:7] == [{"a": 3, "b": {"b": 3, "a": 0}}, {"c": 4, "b": {"b": 4, "a": 0}}, {"a": 5, "b": {"b": 5, "a": 0}}, {"a": 2}] and rows[9] == {"a": 2}
for header in (["x", "y"], ["x", "x"], ["x", 1], ("y", "x", "z")):
    for n in range(5):
        assert list(dict(zip(header, [n, 1, 2])).items()) == list({key: value for key, value in zip(header, [n, 1, 2])}.items())

# A table that only churns is closed up where it is, also as a namespace.
for size in (3, 7, 20, 100):
    for make in MAKERS:
        plain, ordered, keys = {}, OrderedDict(), []
        for n in range(5 * size):
            keys.append(make(n))
            plain[keys[-1]] = ordered[keys[-1]] = n
            if len(keys) > size:
                assert next(iter(plain)) == ordered.popitem(last=False)[0] == keys[0]
                del plain[keys.pop(0)]
            if n % 3 == 0:
                moved = keys.pop(len(keys) // 2)
                keys.append(moved)
                plain[moved] = plain.pop(moved)
                ordered.move_to_end(moved)
        assert list(plain) == list(ordered) == keys and plain == ordered and all(key in plain for key in keys)
namespace = {"early": 0, "kept": 1}
exec("def read(): return kept", namespace)
del namespace["early"]
for n in range(100):
    namespace[f"name{n}"] = namespace["kept"] = n
    del namespace[f"name{n}"]
    exec("kept += 1", namespace)
    assert namespace["read"]() == namespace["kept"] == n + 1

made = [dict(x=n, y=-n) for n in range(5)] + [dict([("y", 0)], x=1, y=2)]
del made[3]["x"]
assert [list(record.items()) for record in made[2:]] == [[("x", 2), ("y", -2)], [("y", -3)], [("x", 4), ("y", -4)], [("y", 2), ("x", 1)]]

# A smaller copy knows nothing of the keys that its source once had.
for size in (4, 8, 21):
    sources = [dict.fromkeys(range(size), size - 1) for _ in range(200)]
    for source in sources:
        while len(source) > 1:
            source.popitem()
    copies = [source.copy() for source in sources]
    assert not any(key in copy for copy in copies for key in range(1, size))

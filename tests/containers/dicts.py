"""dict, its views, defaultdict and OrderedDict."""
import pickle
import random
from collections import Counter, OrderedDict, defaultdict

from support import raises

table = dict(zip("ab", range(2)), c=2) | {"a": 3}
assert repr(table) == "{'a': 3, 'b': 1, 'c': 2}" and list(reversed(table.values())) == [2, 1, 3]
assert table.keys() & "ax" == {"a"} and "ax" - table.keys() == {"x"} and table.keys() > {"a"}
assert {1: [], 2: 2}.items() ^ {1: [], 2: 3}.items() == {(2, 2), (2, 3)}
assert table.popitem() == ("c", 2) and table.pop("z", None) is None

with raises(ValueError, "dictionary update sequence element #1 has length 3; 2 is required"):
    dict(["ab", "abc"])
with raises(KeyError) as caught:
    table[1, 2]
assert caught.exception.args == ((1, 2),)
with raises(RuntimeError, "dictionary changed size during iteration"):
    for key in table:
        table[key * 2] = 0

groups = defaultdict(list, a=[1])
groups["b"].append(2)
assert repr(groups) == "defaultdict(<class 'list'>, {'a': [1], 'b': [2]})"
assert pickle.loads(pickle.dumps(groups))["c"] == [] and ({} | groups).default_factory is list
assert Counter("abracadabra").most_common(2) == [("a", 5), ("b", 2)]

rng = random.Random(3)
for universe in (4, 12, 80):
    ordered, model = OrderedDict(), []
    for _ in range(2500):
        key, last = rng.randrange(universe), rng.random() < 0.5
        if key not in model:
            assert key not in ordered
            ordered[key] = -key
            model.append(key)
        elif rng.random() < 0.6:
            ordered.move_to_end(key, last)
            model.remove(key)
            model.insert(len(model) if last else 0, key)
        else:
            key = model.pop(-1 if last else 0)
            assert ordered.popitem(last) == (key, -key)
        assert list(ordered) == model

assert OrderedDict(a=1, b=2) != OrderedDict(b=2, a=1) == {"a": 1, "b": 2}
ordered = OrderedDict(a=1, b=2)
assert repr(ordered) == "OrderedDict({'a': 1, 'b': 2})"
with raises(RuntimeError, "OrderedDict mutated during iteration"):
    for key in ordered:
        ordered.move_to_end(key)

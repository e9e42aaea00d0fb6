"""The native pickler and unpickler agree with the library's Python ones, and refuse damaged data cleanly."""
import collections
import io
import pickle
import random

from support import raises


class Point:
    class Kind:
        pass

    def __init__(self, x):
        self.x = x

    def __eq__(self, other):
        return self.x == other.x


shared = ["shared"]
PLAIN = [None, True, 0, -1, 255, 65536, -(1 << 63), 1 << 200, 0.5, "é\n\\\ud800𝄞", (), (1,), (1, 2, 3, 4), {1: {2: shared}}, shared]
SAMPLE = [*PLAIN, b"\xff", bytearray(b"a"), {1, 2}, frozenset("a"), Point([1]), Point.Kind, len, type(None), range(3),
          collections.OrderedDict(a=1), collections.deque([1]), list(range(1500)), "x" * 70000]

for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
    data = pickle.dumps(SAMPLE, protocol)
    assert pickle._loads(data) == pickle.loads(pickle._dumps(SAMPLE, protocol)) == SAMPLE
    assert pickle.dumps(PLAIN, protocol) == pickle._dumps(PLAIN, protocol)

    loop = ([],)
    loop[0].append(loop)
    copy = pickle.loads(pickle.dumps(loop, protocol))
    assert copy[0][0] is copy

    file = io.BytesIO()
    pickle.dump(SAMPLE, file, protocol)
    file = io.BufferedReader(io.BytesIO(file.getvalue() + b"rest"))
    assert pickle.load(file) == SAMPLE and file.read() == b"rest"

buffers = []
data = pickle.dumps(pickle.PickleBuffer(bytearray(b"abc")), buffer_callback=buffers.append)
assert b"abc" not in data and pickle.loads(data, buffers=buffers).raw() == b"abc"

with raises(pickle.PicklingError) as caught:
    pickle.dumps({"key": [lambda: 0]})
assert caught.exception.__notes__ == ["when serializing list item 0", "when serializing dict item 'key'"]


class NoGlobals(pickle.Unpickler):
    def find_class(self, module, name):
        raise pickle.UnpicklingError("no globals")


rng = random.Random(6)
for _ in range(3000):
    data = bytearray(pickle.dumps(PLAIN, rng.randrange(6)))
    data[rng.randrange(len(data))] = rng.randrange(256)
    try:
        NoGlobals(io.BytesIO(data)).load()
    except Exception as error:
        assert not isinstance(error, SystemError), data

# Instances after the first of a class take a short cut, unless something of theirs says otherwise.
class Plain:
    pass


class Meddler:
    def __reduce__(self):
        Plain.__getstate__ = lambda _: {"late": True}
        return int, ()


plain = [Plain() for _ in range(6)]
for i, instance in enumerate(plain):
    instance.me, instance.i = instance, i
plain[2].__getstate__ = lambda: {"own": True}
vars(plain[3])[7] = "not a name"
assert pickle.dumps(plain) == pickle._dumps(plain)
loaded = pickle.loads(pickle.dumps([*plain[:5], Meddler(), plain[5]]))
assert loaded[1].me is loaded[1] and vars(loaded[2]) == {"own": True} and vars(loaded[3])[7] == "not a name"
assert loaded[4].i == 4 and vars(loaded[6]) == {"late": True}

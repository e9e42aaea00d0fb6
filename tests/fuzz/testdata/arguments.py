"""Finds what a native module can call, and calls it with wrong and extreme arguments."""
import random
import sys
import types

MODULES = sorted(set(sys.builtin_module_names) - {"_ctypes"})  # misusing ctypes may crash, as on CPython

# These would leave the interpreter unable to run the rest.
SPARED = {"addaudithook", "setrecursionlimit", "settrace", "setprofile", "_settraceallthreads", "_setprofileallthreads", "set_threshold",
          "get_objects", "get_referrers", "get_referents", "collect", "getrefcount", "breakpoint", "breakpointhook"}


class Hostile:
    """Its methods return what they should not."""
    __index__ = __len__ = __hash__ = __length_hint__ = lambda self: -2**63
    __iter__ = __next__ = __float__ = __str__ = __fspath__ = __bytes__ = lambda self: self
    __getitem__ = __call__ = read = write = keys = readinto = lambda self, *args, **keywords: 2**62


class Emptier:
    """Changes the containers that a call may be working on."""

    def act(self, *args):
        for container in victims:
            try:
                container.clear()
            except BufferError:
                pass
        return 1

    __index__ = __hash__ = __eq__ = __lt__ = __call__ = act


class Text(str):
    pass


victims = []
released = memoryview(b"x")
released.release()
NUMBERS = [0, 1, -1, 2, 3, 8, 255, 256, 2**31 - 1, 2**31, -2**31, 2**32, 2**61, 2**62, 2**63 - 1, 2**63, -2**63, -2**63 + 1, 2**64, 10**40,
           True, 0.0, -0.5, 1e308, -1e308, float("nan"), float("inf"), 1j]
TEXTS = ["", "a", "0", "r", "\0", "é\U0010ffff", "\ud800", "utf-8", "%*s{0:9}", "/folder", "/folder/file", "x" * 300, Text("text"),
         b"", b"a", b"\xff" * 9, b"\0" * 64, released, memoryview(b"abcdefgh")[::-2]]
OTHERS = [None, None, ..., (), (1,), (1, 2), ("a", -1), (None,) * 3, (2**63,) * 9, frozenset({1}), range(2**70), range(3), slice(None, None, -2**63),
          slice(2**63, -2**63), int, Text, type, object, len, sys.version_info, ValueError, ValueError(), Hostile(), Emptier(), Emptier]


def argument():
    if generator.randrange(5):
        return generator.choice(generator.choice([NUMBERS, TEXTS, OTHERS]))
    victims[:-3] = []
    victims.append(generator.choice([[], [Emptier(), 2, Emptier()], ["a", "b"], [("a", 1)], {}, {"a": Emptier()}, {1, 2}, bytearray(b"bytes" * 4)]))
    return victims[-1]


def attempt(function, *leading):
    arguments = [argument() for _ in range(generator.choice([0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7]))]
    keywords = {}
    parameters = (getattr(function, "__text_signature__", None) or "").strip("()").split(", ")
    if generator.randrange(4) == 0 and (named := [p.partition("=")[0] for p in parameters if "=" in p]):
        keywords[generator.choice(named)] = argument()
    try:
        result = function(*leading, *arguments, **keywords)
        keep(result)
        repr(result)
    except BaseException:
        pass


def keep(value):
    """Keeps a result as a receiver for the methods of its type."""
    kept = instances.setdefault(type(value), [])
    kept[:-5] = []
    kept.append(value)


def native_types(module):
    """Returns the module's types, and for builtins those that no module names."""
    found, pending = [], [object]
    while pending:
        cls = pending.pop()
        if not cls.__flags__ & 1 << 9 and cls not in found:  # not made by a class statement
            found.append(cls)
            pending += type.__subclasses__(cls)
    return [cls for cls in found if cls.__module__.lstrip("_") == module.__name__.lstrip("_") or any(cls is v for v in vars(module).values())]


def find_subjects(name, seed):
    global generator, instances, subjects
    generator, instances = random.Random(seed), {}
    try:
        module = __import__(name)
    except PermissionError:
        return []
    subjects = [(None, n, f) for n, f in vars(module).items() if isinstance(f, types.BuiltinFunctionType) and n not in SPARED]
    classes = native_types(module)
    subjects += [(None, cls.__name__, cls) for cls in classes for _ in range(4)]
    subjects += [(cls, n, member) for cls in classes for n, member in vars(cls).items()]
    for sample in NUMBERS + TEXTS + OTHERS[:14]:
        keep(sample)
    for cls in classes:
        attempt_blank(cls)
    return [f"{owner.__name__ if owner else name}.{n}" for owner, n, _ in subjects]


def attempt_blank(cls):
    try:
        keep(cls.__new__(cls))
    except Exception:
        pass


def exercise(index, calls):
    owner, name, member = subjects[index]
    for _ in range(calls):
        if owner is None:
            attempt(member)
        elif isinstance(member, types.ClassMethodDescriptorType | types.BuiltinFunctionType | staticmethod):
            attempt(getattr(owner, name))
        elif not instances.get(owner) or owner in (type, types.ModuleType, types.FunctionType) and name.startswith("__"):
            attempt(getattr(member, "__get__", member))
        elif callable(member):
            attempt(member, generator.choice(instances[owner]))
        elif hasattr(member, "__set__"):
            attempt(generator.choice([member.__get__, member.__set__, member.__delete__]), generator.choice(instances[owner]))

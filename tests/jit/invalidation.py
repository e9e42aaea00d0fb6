"""What compiled code takes for constant may change at any moment, even under a call that is running."""
import builtins
import gc
import threading
import weakref

from support import raises

HOT = 5000


def check(read, change, before, after):
    """Makes the change two calls deep, in the middle of a hot loop."""
    def step(i):
        if i == HOT:
            change()
        return read()

    namespace = {"step": step, "HOT": HOT}
    exec("seen = []\nfor i in range(HOT + 2):\n    seen.append(step(i))", namespace)
    assert namespace["seen"][HOT - 1:] == [before, after, after], namespace["seen"][HOT - 1:]


limit = 1
check(lambda: limit, lambda: globals().update(limit=2), 1, 2)
check(lambda: abs(-1), lambda: globals().update(abs=str), 1, "-1")
original = builtins.ord
check(lambda: ord("a"), lambda: setattr(builtins, "ord", len), 97, 1)
builtins.ord = original


class Base:
    size = 1

    def name(self):
        return "base"


class Derived(Base):
    def __init__(self):
        self.field = 1

    def parent_name(self):
        return super().name()


class Other(Base):
    def name(self):
        return "other"


thing = Derived()
check(lambda: thing.size, lambda: setattr(Base, "size", 2), 1, 2)
check(lambda: thing.parent_name(), lambda: setattr(Base, "name", lambda self: "new"), "base", "new")
check(lambda: bool(thing), lambda: setattr(Base, "__len__", lambda self: 0), True, False)
check(lambda: thing == thing, lambda: setattr(Base, "__eq__", lambda self, other: 5), True, 5)
check(lambda: isinstance(thing, Other), lambda: setattr(Derived, "__bases__", (Other,)), False, True)
check(lambda: Derived().field, lambda: setattr(Derived, "__init__", lambda self: setattr(self, "field", 7)), 1, 7)
check(lambda: thing.name(), lambda: setattr(thing, "name", lambda: "own"), "other", "own")
check(lambda: thing.field, lambda: setattr(Base, "field", property(lambda self: 9)), 1, 9)
check(lambda: type(thing), lambda: setattr(thing, "__class__", Other), Derived, Other)


def function(a=1, *, b=10):
    return a + b


check(lambda: function(), lambda: setattr(function, "__defaults__", (2,)), 11, 12)
check(lambda: function(), lambda: function.__kwdefaults__.update(b=20), 12, 22)
check(lambda: function(), lambda: setattr(function, "__code__", (lambda a, *, b: a * b).__code__), 22, 40)


def forget(i):
    global limit
    if i == HOT:
        del limit
    return limit


with raises(NameError):
    for i in range(HOT + 1):
        forget(i)

# Code does not keep a global alive once it has been rebound.
held = Other()
reference = weakref.ref(held)
assert sum(held.size for _ in range(HOT)) == 2 * HOT
held = None
gc.collect()
assert reference() is None


# A loop that does nothing but wait sees another thread's change.
class Flag:
    is_set = False


def wait(flag):
    while not flag.is_set:
        pass


for owner in (lambda flag: flag, type):
    flag = Flag()
    timer = threading.Timer(0.02, setattr, (owner(flag), "is_set", True))
    timer.start()
    wait(flag)
    timer.join()


class Visitor:
    def visit(self, node):
        return getattr(self, "visit_" + type(node).__name__)(node)

    def visit_Flag(self, node):
        return "flag"

    def visit_int(self, node):
        return "int"


visitor = Visitor()
check(lambda: [visitor.visit(node) for node in (flag, 1)], lambda: setattr(Flag, "__name__", "int"), ["flag", "int"], ["int", "int"])

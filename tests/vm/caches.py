"""Inline caches notice every change to what they remember."""
import builtins

from support import raises


def settle(read):
    results = [read() for _ in range(300)]
    assert results.count(results[0]) == len(results)
    return results[0]


class Base:
    shared = "base"

    def method(self):
        return "base"


class Derived(Base):
    def __init__(self):
        self.own = "own"


item = Derived()


def read():
    return item.own, item.shared, item.method()


assert settle(read) == ("own", "base", "base")
Base.shared, Derived.method = "changed", lambda self: "derived"
assert settle(read) == ("own", "changed", "derived")
item.method = lambda: "instance"
assert settle(read) == ("own", "changed", "instance")
Base.own = property(lambda self: "property")
assert settle(read)[0] == "property"
del Base.own
item.__dict__["own"] = "through the dict"
del item.method
assert settle(read) == ("through the dict", "changed", "derived")
Base.__getattribute__ = lambda self, name: lambda: name
assert read()[2] == "method"
del Base.__getattribute__
del item.own
with raises(AttributeError, "'Derived' object has no attribute 'own'"):
    read()


class Wide:
    pass


for count in (1, 7, 40, 100):
    wide = Wide()
    for i in range(count):
        setattr(wide, f"a{i}", i)
    assert [getattr(wide, f"a{i}") for i in range(count)] == list(vars(wide).values()) == list(range(count))


def measure():
    return len("abc")


assert settle(measure) == 3
globals()["len"] = lambda _: "global"
assert measure() == "global"
del globals()["len"]
original, builtins.len = len, lambda _: "builtin"
assert measure() == "builtin"
builtins.len = original
assert settle(measure) == 3

code = compile("[value for _ in range(50)][-1]", "<test>", "eval")
assert [eval(code, {"value": i}) for i in range(30)] == list(range(30))

"""Idioms of real libraries that have a short path of their own."""

from types import SimpleNamespace

from support import raises


class Plain(type):
    pass


class Picky(type):
    def __instancecheck__(cls, value):
        return value == 1


class Base(metaclass=Plain):
    def __new__(cls):
        return super().__new__(cls)

    @classmethod
    def owner(cls):
        return cls

    def method(self):
        pass


class Derived(Base):
    @classmethod
    def owner(cls):
        return super().owner(), super().method


assert type(Derived()) is Derived and Derived.owner() == (Derived, Base.method)
assert isinstance(Derived(), Base) and issubclass(Derived, Base) and not isinstance(1, Base)
assert isinstance(1, Picky("One", (), {}))
Plain.__instancecheck__ = lambda cls, value: value == 2
assert isinstance(2, Base)

Base.method.marker = True
assert Base().method.marker and not hasattr(Base().method, "other")
with raises(AttributeError, "'function' object has no attribute 'other'"):
    Base().method.other

options = {"a": 1}
first, second = SimpleNamespace(**options), SimpleNamespace(**options)
first.b = 2
first.__init__(c=3)
assert (vars(first), vars(second), options) == ({"a": 1, "b": 2, "c": 3}, {"a": 1}, {"a": 1})
late = SimpleNamespace()
late.a = 1
late.__init__(b=2)
assert late == SimpleNamespace(a=1, b=2)

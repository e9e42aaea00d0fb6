"""Idioms of real libraries that have a short path of their own."""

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

"""Class statements, metaclasses and the method resolution order."""
from support import raises


class Plain:
    """Text."""


assert (Plain.__name__, Plain.__qualname__, Plain.__module__, Plain.__doc__) == ("Plain", "Plain", "__main__", "Text.")
assert Plain.__bases__ == (object,) and Plain.__mro__ == (Plain, object) and type(Plain) is type
assert repr(Plain) == "<class '__main__.Plain'>" and repr(int) == "<class 'int'>"
assert {"__dict__", "__weakref__"} <= set(vars(Plain)) and "__qualname__" not in vars(Plain)
with raises(TypeError, "Plain() takes no arguments"):
    Plain(1)
with raises(TypeError, "cannot set 'x' attribute of immutable type 'int'"):
    int.x = 1
with raises(TypeError, "type() takes 1 or 3 arguments"):
    type("A", ())

# C3 keeps both the order of the bases and that of each base's own ancestors.
Top = type("Top", (), {})
Left = type("Left", (Top,), {})
Right = type("Right", (Top,), {})
Bottom = type("Bottom", (Left, Right), {})
assert Bottom.mro() == [Bottom, Left, Right, Top, object] and Top.__subclasses__() == [Left, Right]
with raises(TypeError, "Cannot create a consistent method resolution order (MRO) for bases Top, Left"):
    type("Bad", (Top, Left), {})
with raises(TypeError, "duplicate base class Top"):
    type("Bad", (Top, Top), {})
with raises(TypeError, "multiple bases have instance lay-out conflict"):
    type("Bad", (list, dict), {})
with raises(TypeError, "type 'bool' is not an acceptable base type"):
    type("Bad", (bool,), {})

events = []


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **options):
        events.append(("prepare", name, options))
        return {"seed": 1}

    def __new__(cls, name, bases, namespace, **options):
        events.append(("new", name))
        return super().__new__(cls, name, bases, namespace, **options)


class Field:
    def __set_name__(self, owner, name):
        events.append(("set_name", name))


class Base(metaclass=Meta):
    def __init_subclass__(cls, colour):
        events.append(("init_subclass", colour))


events.clear()


class Derived(Base, colour="red"):
    field = Field()


assert events == [("prepare", "Derived", {"colour": "red"}), ("new", "Derived"), ("set_name", "field"), ("init_subclass", "red")]
assert Derived.seed == 1 and type(Derived) is Meta
with raises(TypeError) as caught:
    type("Bad", (Base, type("OtherMeta", (type,), {})("Other", (), {})), {})
assert str(caught.exception).startswith("metaclass conflict")


class Stand:
    def __mro_entries__(self, bases):
        return (Left, Right)


stand = Stand()


class Resolved(stand):
    pass


assert Resolved.__bases__ == (Left, Right) and Resolved.__orig_bases__ == (stand,)


class Backwards(type):
    def mro(cls):
        return [cls, Right, Left, Top, object]


Left.side, Right.side = "left", "right"
assert Backwards("Turned", (Left, Right), {}).side == "right"


class Comparable:
    def __eq__(self, other):
        return True


assert Comparable.__hash__ is None and not Comparable() != 0


class Annotated:
    size: int
    later: Later  # noqa: F821


Later = str
assert Annotated.__annotations__ == {"size": int, "later": str} and type("Sub", (Annotated,), {}).__annotations__ == {}


# A metaclass may put a stranger in the MRO, and the class then sees it change.
class Adopting(type):
    def mro(cls):
        assert cls.__mro__ is None
        return [cls, Left, object]


Adopted = Adopting("Adopted", (), {})
assert Adopted.side == "left"
Left.side = "changed"
assert Adopted.side == "changed" and Adopted not in Left.__subclasses__()

# Each turn of this loop adds an argument, and it must end before those fill the memory.
Looping = type("Looping", (), {})
Looping.__new__ = Looping
with raises(RecursionError):
    Looping()

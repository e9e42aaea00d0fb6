"""property, classmethod, staticmethod, bound methods and super."""
from support import raises


class Box:
    @property
    def size(self):
        """How big."""
        return self._size

    @size.setter
    def size(self, value):
        self._size = value

    @classmethod
    def make(cls):
        return cls

    @staticmethod
    def double(n):
        return 2 * n

    def describe(self):
        return ["box"]


box = Box()
box.size = 3
assert (box.size, Box.size.__doc__, Box.size.__name__) == (3, "How big.", "size")
with raises(AttributeError, "property 'size' of 'Box' object has no deleter"):
    del box.size
assert box.make() is Box and box.double(2) == vars(Box)["double"](2) == 4
assert vars(Box)["make"].__qualname__ == "Box.make" and vars(Box)["make"].__wrapped__ is Box.make.__func__
assert box.describe == box.describe != Box().describe and hash(box.describe) == hash(box.describe)
assert box.describe.__self__ is box and box.describe.__name__ == "describe"

assert repr(dict.get) == "<method 'get' of 'dict' objects>" and repr(len) == "<built-in function len>"
assert repr(int.__add__) == "<slot wrapper '__add__' of 'int' objects>" and (1).__add__.__objclass__ is int
assert [].append.__qualname__ == "list.append" and vars(dict)["fromkeys"](dict, "a") == {"a": None}
with raises(TypeError, "'mappingproxy' object does not support item assignment"):
    vars(Box)["size"] = 1


class Lid(Box):
    def describe(self):
        return ["lid", *super().describe()]


class Handle(Box):
    def describe(self):
        def captured():
            return self

        proxy = super()
        assert proxy.__self__ is captured() and proxy.__thisclass__ is Handle
        return ["handle", *proxy.describe()]


class Chest(Lid, Handle):
    @classmethod
    def make(cls):
        return super().make()


assert Chest().describe() == ["lid", "handle", "box"] and Chest.make() is Chest
assert repr(super(Lid, Chest())) == "<super: <class 'Lid'>, <Chest object>>"
with raises(TypeError, "super(type, obj): obj (instance of int) is not an instance or subtype of type (Lid)."):
    super(Lid, 1)
with raises(RuntimeError, "super(): no arguments"):
    super()

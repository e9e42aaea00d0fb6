"""__slots__, and assignment to __class__, __bases__ and __dict__."""
from support import raises


class Point:
    __slots__ = ("x", "y", "__secret")


point = Point()
point.x = point._Point__secret = 1
assert point.x == 1 and not hasattr(point, "y") and not hasattr(point, "__dict__")
assert repr(Point.x) == "<member 'x' of 'Point' objects>"
with raises(AttributeError):
    point.z = 1
del point.x
with raises(AttributeError):
    del point.x
with raises(TypeError, "descriptor 'x' for 'Point' objects doesn't apply to a 'int' object"):
    Point.x.__get__(1)
with raises(ValueError, "'x' in __slots__ conflicts with class variable"):
    type("Bad", (), {"__slots__": "x", "x": 1})
with raises(TypeError, "nonempty __slots__ not supported for subtype of 'int'"):
    type("Bad", (int,), {"__slots__": "x"})


class Tagged(list):
    __slots__ = ("tag", "__dict__")


tagged = Tagged([1])
tagged.tag, tagged.other = "a", "b"
assert (tagged, tagged.tag, vars(tagged)) == ([1], "a", {"other": "b"})


class Cat:
    def speak(self):
        return "meow"


class Dog:
    def speak(self):
        return "woof"

    def __len__(self):
        return 4


pet = Cat()
pet.name = "Tom"
pet.__class__ = Dog
assert (pet.speak(), pet.name, len(pet)) == ("woof", "Tom", 4)
pet.__dict__ = {"name": "Rex"}
assert pet.name == "Rex"
with raises(TypeError, "__class__ assignment: 'Point' object layout differs from 'Dog'"):
    pet.__class__ = Point
with raises(TypeError, "__class__ assignment only supported for mutable types or ModuleType subclasses"):
    (1).__class__ = bool


class Pet(Cat):
    pass


class Young(Pet):
    pass


young = Young()
assert young.speak() == "meow"
Pet.__bases__ = (Dog,)
assert (young.speak(), len(young), Cat.__subclasses__()) == ("woof", 4, [])
with raises(TypeError, "a __bases__ item causes an inheritance cycle"):
    Pet.__bases__ = (Young,)

# A change that leaves a subclass without a consistent order is undone.
Mixed = type("Mixed", (Cat, Pet), {})
with raises(TypeError):
    Pet.__bases__ = (Cat,)
assert Pet.__bases__ == (Dog,) and Young.__mro__ == (Young, Pet, Dog, object) and len(young) == 4

"""Abstract base classes."""
from abc import ABC, abstractmethod, get_cache_token

from support import raises


class Shape(ABC):
    @abstractmethod
    def area(self): ...

    @property
    @abstractmethod
    def sides(self): ...


class Round(Shape):
    def area(self):
        return 3


class Circle(Round):
    sides = 0


with raises(TypeError, "Can't instantiate abstract class Shape without an implementation for abstract methods 'area', 'sides'"):
    Shape()
assert Round.__abstractmethods__ == {"sides"} and Circle().area() == 3


class Stranger:
    pass


# Registering overturns a cached refusal, for the class's ancestors too.
token = get_cache_token()
assert not isinstance(Stranger(), Shape)
assert Round.register(Stranger) is Stranger and get_cache_token() != token
assert isinstance(Stranger(), Shape) and not issubclass(Stranger, Circle)
with raises(RuntimeError, "Refusing to create an inheritance cycle"):
    Circle.register(Shape)

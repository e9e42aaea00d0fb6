# The JIT inlines these methods, and then finds that
# no Vector need exist. Untick "inline" to see why.


class Vector:
    def __init__(self, x: float, y: float) -> None:
        self.x = x
        self.y = y

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.x + other.x, self.y + other.y)


def distance(x: float, y: float) -> float:
    end = Vector(x, y) + Vector(1.0, 2.0)
    return end.x * end.x + end.y * end.y


total = 0.0
for step in range(20_000):
    total += distance(step / 2, 0.5)
print(total)

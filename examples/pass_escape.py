"""Shows the JIT's pass `escape`: the vectors between the first and the last are never made.

Compare `krait --show ssa` of this file, and its time for 20000000 turns, with `-X jit_without=escape`.
"""

import sys


class Vector:
    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.x + other.x, self.y + other.y)


def hot(turns: int) -> int:
    total = 0
    for i in range(turns):
        total += (Vector(i, 1) + Vector(2, i) + Vector(3, 4)).y
    return total


print(hot(int(sys.argv[1]) if len(sys.argv) > 1 else 5000))

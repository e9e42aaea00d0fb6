"""Shows the JIT's pass `unused`: `describe` works out a variance that nothing reads.

Compare `krait --show ssa` of this file, and its time for 200000000 turns, with `-X jit_without=unused`.
"""

import sys


def describe(a: float, b: float, c: float) -> float:
    mean = (a + b + c) * 0.25
    variance = ((a - mean) * (a - mean) + (b - mean) * (b - mean) + (c - mean) * (c - mean)) / 3.0  # noqa: F841
    return mean


def hot(turns: int) -> float:
    x = 1.0
    for _ in range(turns):
        x = describe(x, 2.0, 4.0)
    return x


print(hot(int(sys.argv[1]) if len(sys.argv) > 1 else 5000))

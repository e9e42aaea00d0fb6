"""Shows the JIT's pass `unroll`: the inner loop is written out, and each turn folds with its own step.

Compare `krait --show ssa` of this file, and its time for 50000000 turns, with `-X jit_without=unroll`.
"""

import sys

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def hot(turns: int) -> int:
    inside = 0
    for cell in range(turns):
        for dx, dy in STEPS:
            if 0 <= cell % 8 + dx < 8 and 0 <= cell // 8 % 8 + dy < 8:
                inside += 1
    return inside


print(hot(int(sys.argv[1]) if len(sys.argv) > 1 else 5000))

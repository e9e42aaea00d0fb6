"""Shows the JIT's pass `tail`: the recursion becomes a loop, and takes no more memory however deep it goes.

Compare `krait --show ssa` of this file, and its time and memory at a depth of 10000000, with `-X jit_without=tail`.
"""

import sys


def hot(n: int, total: int) -> int:
    if n == 0:
        return total
    return hot(n - 1, total + n)


depth = int(sys.argv[1]) if len(sys.argv) > 1 else 5000
sys.setrecursionlimit(depth + 100)
print(hot(depth, 0))

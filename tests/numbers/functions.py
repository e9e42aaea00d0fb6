"""math, cmath and random."""
import cmath
import math
import random

from support import raises

assert math.exp(1) == math.e and math.log(8, 2) == 3 and math.log10(10**400) == 400 and math.sin(math.pi) == 1.2246467991473532e-16
assert math.fsum([0.1] * 10) == 1 and math.hypot(3, 4, 12) == 13 and math.dist((1, 1), (4, 5)) == 5
assert math.sumprod([0.1] * 20, [True, False] * 10) == 1 and math.prod([2, 2.5], start=2) == 10
assert math.floor(-0.5) == -1 and math.ceil(1e20) == 10**20 and math.modf(-1.25) == (-0.25, -1)
assert math.nextafter(5e-324, -1, steps=2) == -5e-324 and math.ulp(1) == 2**-52 and math.gamma(6) == 120
assert math.gcd(12, -18, 2**70) == 2 and math.lcm(4, -6) == 12
for n in (0, 1, 2**52 + 1, 2**61 - 1, (2**30 + 1) ** 2 - 1, 10**80):
    assert math.isqrt(n) ** 2 <= n < (math.isqrt(n) + 1) ** 2
for n in (0, 5, 20, 21, 67, 68, 150):
    assert sum(math.comb(n, k) for k in range(n + 2)) == 2**n
    assert math.perm(n, n // 2) * math.factorial(n - n // 2) == math.factorial(n)
with raises(ValueError, "expected a nonnegative input, got -1.0"):
    math.sqrt(-1)
with raises(OverflowError, "math range error"):
    math.exp(1000)

assert cmath.sqrt(complex(-4, -0.0)) == -2j and cmath.isclose(cmath.exp(cmath.log(3 + 4j)), 3 + 4j) and cmath.polar(-2) == (2, math.pi)
with raises(ValueError, "math domain error"):
    cmath.atanh(1)

rng = random.Random(42)
assert rng.random() == 0.6394267984578837
state = rng.getstate()
assert rng.getrandbits(100) == 259474555368124611114247330513
rng.setstate(state)
assert rng.getrandbits(32) == 107420369

"""Ints of up to 128 bits, which do without math/big, agree with the same numbers scaled beyond it."""
import math
import random

from support import raises

generator = random.Random(3)
SCALE = 1 << 200


def sample():
    bits = generator.choice((3, 61, 62, 64, 65, 100, 127, 128, 129))
    return generator.choice((1, -1)) * generator.choice((generator.getrandbits(bits), (1 << bits) - 1, 1 << bits - 1))


for _ in range(1500):
    a, b, shift = sample(), sample() or 1, generator.randrange(140)
    assert a // b == a * SCALE // (b * SCALE) and a % b * SCALE == a * SCALE % (b * SCALE) and divmod(a, b) == (a // b, a % b)
    assert a >> shift == a * SCALE >> shift + 200
    assert math.gcd(a, b) * SCALE == math.gcd(a * SCALE, b * SCALE) and math.gcd(a * b * SCALE, b) == abs(b)
    assert a**3 == a * a * a and a**5 == a**3 * a * a and 2**shift == 1 << shift
    assert int(str(a)) == a == int(hex(a), 16) == int(oct(a), 8) == int("%x" % a, 16)  # noqa: UP031
    for order in "big", "little":
        size = generator.randrange(18)
        if -(1 << 8 * size) <= 2 * a < 1 << 8 * size:
            data = a.to_bytes(size, order, signed=True)
            assert int.from_bytes(data, order, signed=True) == a and int.from_bytes(bytearray(data), order) == a % (1 << 8 * size)
        else:
            with raises(OverflowError):
                a.to_bytes(size, order, signed=True)

for x in 0.0, 0.75, -1234.5678, 2.0**52 + 1, 2.0**53, 2.0**-8, 0.001, 96.0:
    top, bottom = x.as_integer_ratio()
    assert top / bottom == x and math.gcd(top, bottom) == 1 and bottom.bit_count() == 1

for n in [*range(-260, 260, 5), 2**61 - 1, -(2**61), 15 * 10**17]:
    assert [round(n, places) for places in (-1, -2, -18)] == [round(n + 10**40, places) - 10**40 for places in (-1, -2, -18)]
    assert int(f" {n}\n") == int(f"{n:+_}") == int(f"\t{n:#x}", 0) == n and float(f" {n % 999}.5\n") == n % 999 + 0.5
    for modulus in 1, 12, 2**61 - 1:
        if math.gcd(n, modulus) == 1:
            assert pow(n, -3, modulus) * n**3 % modulus == 1 % modulus and 0 <= pow(n, -1, modulus) < modulus
        else:
            with raises(ValueError, "base is not invertible for the given modulus"):
                pow(n, -1, modulus)
assert [base**n for base in (-1, 0, 1) for n in (3, 4, 2**70, 2**70 + 1)] == [-1, 1, 1, -1] + [0] * 4 + [1] * 4

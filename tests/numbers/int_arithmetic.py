"""Identities that must hold on both sides of each change in an int's representation."""
import random

from support import raises

EDGES = [sign * ((1 << bits) + offset)
         for bits in (0, 31, 53, 61, 62, 63, 64, 127, 128, 200, 3100) for offset in (-1, 0, 1) for sign in (1, -1)]
FAR = 1 << 4000  # adding it forces the general path

for a in EDGES:
    assert int(str(a)) == int(hex(a), 16) == int(bin(a), 0) == a
    assert ~a == -a - 1 and abs(a) in (a, -a) and abs(a) >= 0
    assert hash(a) == hash(a + (2**61 - 1) * (1 if a >= 0 else -1))
    assert int.from_bytes(a.to_bytes(400, "little", signed=True), "little", signed=True) == a
    for shift in (0, 1, 63, 64, 65, 130):
        assert a << shift == a * 2**shift and a >> shift == a // 2**shift
    for b in EDGES:
        assert a + b == (a + FAR) + b - FAR and a - b == (a + FAR) - b - FAR
        assert a * b == (a + FAR) * b - FAR * b
        assert (a & b) + (a | b) == a + b and a ^ b == (a | b) - (a & b)
        assert (a < b) == (a + FAR < b + FAR)
        if b:
            quotient, remainder = divmod(a, b)
            assert (quotient, remainder) == (a // b, a % b) and quotient * b + remainder == a
            assert 0 <= remainder < b or b < remainder <= 0

rng = random.Random(1)
for _ in range(200):
    base, exponent, modulus = rng.getrandbits(70) - 2**69, rng.randrange(20), rng.getrandbits(rng.randrange(1, 90)) + 1
    assert pow(base, exponent, modulus) == base**exponent % modulus
    assert pow(base, exponent, -modulus) == base**exponent % -modulus

assert pow(38, -1, 97) == 23 and 2**-1 == 0.5 and (-1) ** (2**70 + 1) == -1 and 0**0 == 1
assert (2**53 + 1) / 1 == 2.0**53 and 10**400 / 10**399 == 10.0 and str(0 / -5) == "-0.0"
assert round(25, -1) == 20 and round(35, -1) == 40 and round(-149, -2) == -100
assert (True & True) is True and (True ^ 1) == 0 and type(True | 0) is int and +True is not True
with raises(ZeroDivisionError, "division by zero"):
    2**70 % 0
with raises(ValueError, "negative shift count"):
    1 << -1
with raises(ValueError, "base is not invertible for the given modulus"):
    pow(2, -1, 4)
with raises(MemoryError):
    1 << (1 << 60)

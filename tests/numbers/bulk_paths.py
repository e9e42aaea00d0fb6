"""The short cuts for big integers and for runs of machine numbers agree with the long way round."""
import array
import math
import random
import struct
import sys

from support import raises

r = random.Random(5)
for bits in [60, 61, 62, 63, 64, 65, 122, 128, 129, 500, 4000]:
    for n in [r.getrandbits(bits), -r.getrandbits(bits), 2**bits, 2**bits - 1, -2**bits]:
        expected = abs(n) % sys.hash_info.modulus * (-1 if n < 0 else 1)
        assert hash(n) == (-2 if expected == -1 else expected), n
        assert int(str(n)) == int(hex(n), 16) == int(f"{n:_}") == n
        assert hex(abs(n))[2:] == (abs(n).to_bytes(501).hex().lstrip("0") or "0")

for _ in range(300):
    base, exponent = r.randrange(-2**r.randrange(1, 70), 2**r.randrange(1, 70)), r.randrange(70)
    modulus = r.choice([1, -1]) * r.randrange(1, 2**r.randrange(1, 70))
    product = 1
    for _ in range(exponent):
        product *= base
    assert base**exponent == math.prod([base] * exponent) == product
    assert pow(base, exponent, modulus) == product % modulus
assert math.prod([2, 0.5, 3]) == 3.0 and math.prod([2**62, 4], start=-1) == -2**64

bounds = [None, 0, 1, -1, 5, -5, 9, -9, 2**70, -2**70]
for start in bounds:
    for stop in bounds:
        for step in [None, 1, -1, 3, -3]:
            cut = slice(start, stop, step)
            assert list(range(*cut.indices(7))) == list(range(7))[cut]

for code in "bBhHiIlLqQ":
    bits = 8 * struct.calcsize(code)
    low = -2**(bits - 1) if code.islower() else 0
    items = [low, low + 2**bits - 1, True] + [r.randrange(low, low + 2**bits) for _ in range(20)]
    packed = b"".join(struct.pack(code, item) for item in items)
    assert array.array(code, items).tobytes() == struct.pack(f"23{code}", *items) == packed
    assert array.array(code, packed).tolist() == memoryview(packed).cast(code).tolist() == list(struct.unpack(f"23{code}", packed)) == items
    assert struct.unpack(f">23{code.replace('l', 'q').replace('L', 'Q')}", packed[::-1]) == tuple(items[::-1])
    for outside in low - 1, low + 2**bits:
        try:
            array.array(code, [0, outside])
        except OverflowError:
            continue
        raise AssertionError((code, outside))
assert array.array("w", "aé\U0001f600").tolist() == ["a", "é", "\U0001f600"]

with raises(ValueError):
    int("0" * (sys.get_int_max_str_digits() + 1))

"""Numbers to and from text, bytes and each other."""
import math

from support import raises

assert int(" -1_000 ") == -1000 and int("0x_ff", 0) == 255 and int("z", 36) == 35 and int("١٢") == 12 and int(b"7") == 7
assert int(-3.9) == -3 and int(1e20) == 10**20
with raises(ValueError, "invalid literal for int() with base 10: '1__0'"):
    int("1__0")
with raises(ValueError):
    int("9" * 5000)
with raises(ValueError):
    str(10**5000)
with raises(OverflowError, "int too big to convert"):
    (128).to_bytes(1, signed=True)
assert (258).to_bytes(3) == b"\0\1\2" and int.from_bytes([255], signed=True) == -1 and int.from_bytes(b"") == 0

assert [repr(x) for x in (0.1, 1e16, 1e-5, -0.0, 5e-324)] == ["0.1", "1e+16", "1e-05", "-0.0", "5e-324"]
assert float(" 1_0.5e1 ") == 105 and float("-Infinity") == -math.inf and float.fromhex((0.1).hex()) == 0.1
assert round(2.675, 2) == 2.67 and round(0.5) == 0 and round(1.5) == 2 and round(1250.0, -2) == 1200
assert (0.75).as_integer_ratio() == (3, 4) and 2.0**53 != 2**53 + 1 and 1e308 < 10**309 < math.inf
assert divmod(-7.5, 2) == (-4.0, 0.5) and 10.0**22 == 1e22 and isinstance((-8) ** 0.5, complex)
with raises(OverflowError):
    10.0**400

assert complex("(1-2j)") == 1 - 2j and repr(complex(-0.0, 1)) == "(-0+1j)" and (1 + 2j) ** 2 == -3 + 4j
assert complex(math.inf, 1) * 2 == complex(math.inf, 2) and hash(3 + 0j) == hash(3.0) == hash(3)

assert f"{1234567.891:,.2f}|{255:#06x}|{2**70:_}|{0.5:>6.0%}|{True}|{True:d}" == (
    "1,234,567.89|0x00ff|1_180_591_620_717_411_303_424|   50%|True|1")
with raises(ValueError, "Unknown format code 'd' for object of type 'float'"):
    format(1.5, "d")


class Count(int):
    def __str__(self):
        return "many"


count = Count("12")
count.unit = "sheep"
assert count == 12 and type(count + 0) is int and f"{count}" == "many" and type(Count.from_bytes(b"a")) is Count

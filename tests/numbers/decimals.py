"""The native decimal module, checked against the library's pure-Python one."""
import _decimal
import _pydecimal
import pickle
import random
from fractions import Fraction

from support import raises

rng = random.Random(1)


def sample():
    digits = rng.choice(["0", "1", "9" * 20, "5" * 39, str(rng.getrandbits(rng.randrange(1, 150)))])
    return rng.choice(["", "-"]) + rng.choice([f"{digits}e{rng.randint(-25, 5)}"] * 20 + ["inf", "nan", "snan"])


def outcome(module, name, precision, rounding, operands):
    context = module.Context(precision, rounding, -40, 40, traps=[])
    result = getattr(context, name)(*map(module.Decimal, operands))
    return str(result), sorted(signal.__name__ for signal, on in context.flags.items() if on)


for arity, names in ((1, "sqrt ln exp normalize next_plus"), (2, "add multiply divide divmod remainder_near quantize max"), (3, "fma")):
    for name in names.split() * 8:
        case = name, rng.choice([1, 9, 28]), rng.choice(["ROUND_HALF_EVEN", "ROUND_FLOOR", "ROUND_05UP"]), [sample() for _ in range(arity)]
        assert outcome(_decimal, *case) == outcome(_pydecimal, *case), case

Decimal = _decimal.Decimal
price = Decimal("1_234.50")
assert price * 2 == 2469 and hash(price) == hash(1234.5) and price > Fraction(3703, 3) and pickle.loads(pickle.dumps(price)) == price
assert f"{price:*>12,.1f}|{price:.2e}|{Decimal('0.125'):.1%}" == "*****1,234.5|1.23e+3|12.5%"
assert round(price) == 1234 and price.as_integer_ratio() == (2469, 2) and Decimal(price.as_tuple()) == price
assert str(Decimal("1.1") ** 2) == "1.21" and pow(Decimal(7), 222, 10) == 9
with _decimal.localcontext(prec=5) as context:
    assert str(Decimal(1) / 3) == "0.33333" and context.flags[_decimal.Inexact]
with _decimal.localcontext(prec=_decimal.MAX_PREC):
    assert Decimal(1) / 8 == 0.125
    with raises(MemoryError):
        Decimal(1) / 3
with raises(MemoryError):
    format(Decimal("1e999999999999999999"), "f")
with raises(ZeroDivisionError):
    price / 0
with raises(_decimal.InvalidOperation):
    Decimal("1.2.3")

"""Arithmetic in one or two words agrees with the library's own Decimal, flags included."""
import _pydecimal
import decimal
import operator
import random

generator = random.Random(9)


def numeral():
    digits = generator.choice([1, 3, 9, 18, 19, 20, 28, 38])
    coefficient = generator.choice([0, 10**digits - 1, 2**64 - 1, 5 * 10**(digits - 1), *[generator.randrange(10**digits)] * 4])
    return f"{generator.choice('+-')}{coefficient}E{generator.choice([0, 0, -2, -2, -4, -6, -7, -9, -19, -20, 3, 40])}"


def outcome(module, settings, operation, *numerals):
    with module.localcontext(module.Context(*settings, traps=[])) as context:
        result = operation(*map(module.Decimal, numerals))
        return str(result), {signal.__name__ for signal, raised in context.flags.items() if raised}


for _ in range(250):
    limit = generator.choice([999, 999, 42])
    rounding = generator.choice(["ROUND_HALF_EVEN", "ROUND_HALF_UP", "ROUND_FLOOR", "ROUND_DOWN"])
    settings = generator.choice([3, 19, 28, 35, 36]), rounding, -limit, limit, 1, _ % 2
    a, b = numeral(), numeral()
    for operation, *numerals in [(operator.add, a, b), (operator.sub, a, b), (operator.sub, a, a), (operator.mul, a, b),
                                 (operator.truediv, a, b), (operator.floordiv, a, b), (operator.mod, a, b), (hash, a), (lambda x: x.normalize(), a),
                                 (operator.lt, a, b), (operator.eq, a, b), (operator.neg, a), (abs, a), (int, a),
                                 (lambda x, y: x.quantize(y), a, b), (lambda x: round(x, 1), a), (operator.pow, a.partition("E")[0][:5] + "E-1", "3")]:
        assert outcome(decimal, settings, operation, *numerals) == outcome(_pydecimal, settings, operation, *numerals), (operation, numerals, settings)

for text in ["0", "-0", "1.", ".5", "-.50", "007.10", "9" * 19, "9" * 20, "1." + "0" * 17]:
    assert decimal.Decimal(text).as_tuple() == tuple(_pydecimal.Decimal(text).as_tuple())
for text in ["", "-", ".", "-.", "1.2.3", "--1"]:
    assert decimal.Decimal(text, decimal.Context(traps=[])).is_nan()

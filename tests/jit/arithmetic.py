"""Compiled arithmetic agrees with the interpreter when hot code meets the edges of its types."""
import math
import operator

from support import raises

HOT = 2500
INTS = [0, 1, -1, 7, -7, 63, 64, 2**31, 2**53 + 1, 2**61 - 1, -(2**61), 2**61, 2**63, 2**64 - 1, 2**64, -(2**64), True]
FLOATS = [0.0, -0.0, 1.5, -2.5, 1e-300, 1e300, 2.0**53, math.inf, -math.inf, math.nan]


def outcome(function, *args):
    try:
        return repr(function(*args))
    except (ArithmeticError, ValueError, TypeError) as error:
        return type(error), str(error)


def check(expression, reference, warm_up, values):
    function = eval(f"lambda a, b: ({expression})")
    for _ in range(HOT):
        function(*warm_up)
    for a in values:
        for b in values:
            if not (expression[2:4] in ("<<", "**") and isinstance(b, int) and b > 64):
                assert outcome(function, a, b) == outcome(reference, a, b), (expression, a, b)


for symbol, name in [("+", "add"), ("-", "sub"), ("*", "mul"), ("/", "truediv"), ("//", "floordiv"), ("%", "mod"),
                     ("**", "pow"), ("<", "lt"), ("==", "eq"), (">=", "ge"), ("!=", "ne")]:
    for warm_up in [(9, 2), (9.5, 2), (9.5, 2.0)]:
        check(f"a {symbol} b", getattr(operator, name), warm_up, INTS[::2] + FLOATS)
for symbol, name in [("&", "and_"), ("|", "or_"), ("^", "xor"), ("<<", "lshift"), (">>", "rshift"), ("%", "mod")]:
    for warm_up in [(9, 2), (2**63, 5)]:
        check(f"a {symbol} b", getattr(operator, name), warm_up, INTS)

MASK = 2**64 - 1
for warm_up in [(2**63 + 5, 2**62), (2**40, 2**40)]:
    check("(a * b + a) & MASK", lambda a, b: operator.and_(math.prod([a, b]) + a, MASK), warm_up, INTS)
    check("(a - b) % 2**64", lambda a, b: divmod(sum([a, -b]), 2**64)[1], warm_up, INTS)
    check("a * b % 1000000007", lambda a, b: pow(math.prod([a, b]), 1, 1000000007), warm_up, INTS)
    check("a + b <= MASK", lambda a, b: sum([a, b], 0) in range(-(2**66), 2**64), warm_up, INTS)

for name in ["abs", "int", "float", "math.floor", "math.ceil", "math.sqrt", "bool"]:
    for warm_up in [3, 2.5]:
        check(f"{name}(a)", lambda a, b, function=eval(name): next(map(function, [a])), (warm_up, 0), INTS[::3] + FLOATS)
check("max(a, b), min(a, b)", lambda a, b: (max([a, b]), min([a, b])), (1.5, 2.5), FLOATS)


def by_constants(n):
    return n // 7, n % 7, n // 8, n % 8, n // 1000003, n % 1000003


for n in [*range(-HOT, HOT), 2**61 - 1, -(2**61)]:
    assert by_constants(n) == (*divmod(n, 7), *divmod(n, 8), *divmod(n, 1000003))


def outgrows_a_word(count):
    total = 1
    for i in range(count):
        total += total if i > count - 80 else 0
    return total


assert outgrows_a_word(HOT * 4) == 2**79


def counts_down(n):
    total = 0.0
    while True:
        total += 1 / n
        n -= 1


with raises(ZeroDivisionError):
    counts_down(HOT * 4)


def spelled(n, x):
    return f"{n * 4}:{x * x:.1f}"


for _ in range(3000):
    assert spelled(1, 0.5) == "4:0.2"
assert spelled(1 << 60, 0.5) == f"{1 << 62}:0.2" and spelled(1, 1e-30) == "4:0.0"

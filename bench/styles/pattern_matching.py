"""match statements over frozen dataclasses: differentiating, simplifying and printing expressions."""
from __future__ import annotations

import sys
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


@dataclass(frozen=True, slots=True)
class Operation:
    sign: str
    left: Expression
    right: Expression


Expression = int | Variable | Operation


def derive(e: Expression, by: str) -> Expression:
    match e:
        case Variable(name):
            return int(name == by)
        case Operation("+", a, b):
            return Operation("+", derive(a, by), derive(b, by))
        case Operation("*", a, b):
            return Operation("+", Operation("*", derive(a, by), b), Operation("*", a, derive(b, by)))
    return 0


def simplify(e: Expression) -> Expression:
    if not isinstance(e, Operation):
        return e
    match e.sign, simplify(e.left), simplify(e.right):
        case sign, int(a), int(b):
            return a + b if sign == "+" else a * b
        case ("*", 0, _) | ("*", _, 0):
            return 0
        case ("*", 1, x) | ("*", x, 1) | ("+", 0, x) | ("+", x, 0):
            return x
        case "+", x, y if x == y:
            return Operation("*", 2, x)
        case sign, x, y:
            return Operation(sign, x, y)
    return e


def to_data(e: Expression) -> object:
    match e:
        case Operation(sign=sign, left=left, right=right):
            return {"apply": sign, "to": [to_data(left), to_data(right)]}
        case Variable(name):
            return name
    return e


def show(data: object) -> str:
    match data:
        case {"apply": str(sign), "to": [first, *rest]}:
            return "(" + f" {sign} ".join(map(show, [first, *rest])) + ")"
    return str(data)


def main(scale: float) -> None:
    size = 0
    for n in range(int(4000 * scale) + 1):
        e: Expression = Variable("x")
        for i in range(6):
            e = Operation("*", Operation("+", e, n % 5 + i), Operation("+", Variable("xy"[i % 2]), i))
        size += len(show(to_data(simplify(derive(derive(e, "x"), "y")))))
    print(size)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)

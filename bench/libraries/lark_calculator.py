"""Lark: builds LALR and Earley parsers for a small language, parses programs and evaluates their trees."""
import operator
import random
import sys

from lark import Lark, Transformer, v_args

GRAMMAR = r"""
start: statement+
statement: NAME "=" sum ";"
?sum: product | sum "+" product -> add | sum "-" product -> sub
?product: atom | product "*" atom -> mul
?atom: INT -> number | "-" atom -> neg | "(" sum ")"
%import common.CNAME -> NAME
%import common (INT, WS)
%ignore WS
"""


@v_args(inline=True)
class Evaluate(Transformer):
    add, sub, mul, neg, number = operator.add, operator.sub, operator.mul, operator.neg, int

    def statement(self, name: str, value: int) -> int:
        return value % 1009

    def start(self, *values: int) -> int:
        return sum(values)


def expression(rng: random.Random, depth: int) -> str:
    if depth == 0:
        return str(rng.randrange(100))
    return f"({expression(rng, depth - 1)} {rng.choice('+-*')} -{expression(rng, rng.randrange(depth))})"


def main(scale: float) -> None:
    rng = random.Random(3)
    for algorithm, statements in ("lalr", 200), ("earley", 8):
        parser, total = Lark(GRAMMAR, parser=algorithm), 0
        for _ in range(max(1, int(8 * scale))):
            program = "\n".join(f"v{i} = {expression(rng, 4)};" for i in range(statements))
            total += Evaluate().transform(parser.parse(program))
        print(algorithm, total)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)

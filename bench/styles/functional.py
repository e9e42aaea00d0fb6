"""itertools, functools, operator and lambdas: pipelines over records, and parser combinators."""
import sys
from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate, chain, combinations, groupby, islice, pairwise, product, starmap, takewhile
from operator import add, itemgetter, mul
from typing import Any

Parser = Callable[[str, int], tuple[Any, int] | None]


def char(test: Callable[[str], bool]) -> Parser:
    return lambda text, at: (text[at], at + 1) if at < len(text) and test(text[at]) else None


def either(*parsers: Parser) -> Parser:
    return lambda text, at: next(filter(None, (parser(text, at) for parser in parsers)), None)


def sequence(combine: Callable[..., Any], *parsers: Parser) -> Parser:
    def parse(text: str, at: int) -> tuple[Any, int] | None:
        values = []
        for parser in parsers:
            if (result := parser(text, at)) is None:
                return None
            value, at = result
            values.append(value)
        return combine(*values), at

    return parse


def expression(text: str, at: int) -> tuple[Any, int] | None:
    return EXPRESSION(text, at)


EXPRESSION = either(
    sequence(int, char(str.isdigit)),
    sequence(lambda _, a, sign, b, __: {"+": add, "*": mul}[sign](a, b) % 1009,
             char("(".__eq__), expression, char("+*".__contains__), expression, char(")".__eq__)),
)


def pipeline(seed: int) -> int:
    records = [(a * b % 13, a + seed, b) for a, b in product(range(30), repeat=2)]
    totals = {key: sum(map(itemgetter(1), group)) for key, group in groupby(sorted(records, key=itemgetter(0)), itemgetter(0))}
    running = list(takewhile(lambda total: total < 10**5, accumulate(starmap(mul, map(itemgetter(1, 2), records)))))
    gaps = reduce(lambda best, pair: max(best, pair[1] - pair[0]), pairwise(running), 0)
    triples = sum(1 for a, b, c in combinations(range(seed % 5, 24), 3) if a * a + b * b > c * c)
    squares = sum(islice(map(partial(pow, exp=2), chain.from_iterable(records)), 0, None, 3))
    return int(sum(totals.values()) + gaps + triples + squares)


def main(scale: float) -> None:
    source = reduce(lambda text, n: f"({text}{'+*'[n % 2]}({n}+{text}))", range(7), "3")
    print(sum(pipeline(seed) for seed in range(int(1500 * scale) + 1)), [expression(source, 0) for _ in range(int(1200 * scale) + 1)][-1])


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)

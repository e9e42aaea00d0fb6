"""Reads orders from JSON, cleans them with a regular expression and totals them by customer."""

import json
import re
from collections import defaultdict
from dataclasses import asdict, dataclass

ORDERS = """[
    {"customer": "Ada", "item": "3 x tea @ 2.50"},
    {"customer": "Grace", "item": "1 x compiler manual @ 41.00"},
    {"customer": "Ada", "item": "12 x punched card @ 0.05"}
]"""
ITEM = re.compile(r"(?P<count>\d+) x (?P<name>.+) @ (?P<whole>\d+)\.(?P<cents>\d\d)")


@dataclass(frozen=True, order=True)
class Line:
    name: str
    count: int
    cents: int

    @classmethod
    def parse(cls, text: str) -> Line:
        match = ITEM.fullmatch(text)
        if match is None:
            raise ValueError(f"not an order line: {text!r}")
        return cls(match["name"], int(match["count"]), int(match["whole"] + match["cents"]))


def main() -> None:
    baskets: defaultdict[str, list[Line]] = defaultdict(list)
    for order in json.loads(ORDERS):
        baskets[order["customer"]].append(Line.parse(order["item"]))
    for customer, lines in baskets.items():
        total = sum(line.count * line.cents for line in lines)
        print(f"{customer} owes {total / 100:.2f}")
        for line in sorted(lines):
            print("   ", json.dumps(asdict(line)))


if __name__ == "__main__":
    main()

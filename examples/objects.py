"""Asks how values are stored and when they die. docs/objects.md sets the answers beside CPython's."""

import gc
import sys


class Point:
    def __init__(self, x: int, y: int, z: int) -> None:
        self.x, self.y, self.z = x, y, z


class Noisy:
    partner: object = None

    def __del__(self) -> None:
        events.append("finalised")


events: list[str] = []


def show(question: str, answer: object) -> None:
    print(f"{question:34}{answer}")


def main() -> None:
    for number in (256, 257):
        show(f"{number} is {number}, made apart", int(str(number)) is int(str(number)))

    samples = {"7": 7, "2.5": 2.5, "'word'": "word", "(1, 2, 3)": (1, 2, 3), "[0] * 1000": [0] * 1000, "Point(1, 2, 3)": Point(1, 2, 3)}
    for source, value in samples.items():
        show(f"getsizeof({source})", sys.getsizeof(value))

    point = Point(1, 2, 3)
    before = sys.getrefcount(point)
    holders = [point, point]
    show("getrefcount, after two more", f"+{sys.getrefcount(point) - before}")
    show("getrefcount(None) > 2**30", sys.getrefcount(None) > 2**30)
    show("is_tracked of 7, 'word', a list", [gc.is_tracked(value) for value in (7, "word", holders)])

    alone = Noisy()
    del alone
    show("after del", events)

    gc.collect()
    events.clear()
    first, second = Noisy(), Noisy()
    first.partner, second.partner = second, first
    del first, second
    show("after del of a cycle", events)
    show("gc.collect()", gc.collect())
    show("after gc.collect()", events)


if __name__ == "__main__":
    main()

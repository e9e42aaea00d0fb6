class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


def describe(subject):
    match subject:
        case None | -1 | 2 + 3j:
            return "literal"
        case [a, b, 0] | [0, b, a] | {"a": a, "b": b}:
            return "either", a, b
        case [first, *_, last] if first == last:
            return "ends", first
        case [head, (1 | 2) as small, *rest]:
            return "rest", head, small, rest
        case {"kind": str(kind), **others}:
            return kind, others
        case Point(x, y=[inner] | (_, inner)):
            return "point", x, inner
        case _:
            return "other"


for subject, expected in [
    (2 + 3j, "literal"),
    ([1, 2, 0], ("either", 1, 2)),
    ([0, 1, 2], ("either", 2, 1)),
    ({"b": 1, "a": 2}, ("either", 2, 1)),
    ((5, 6, 7, 5), ("ends", 5)),
    ([9, 2, 3, 4], ("rest", 9, 2, [3, 4])),
    ({"kind": "k", 1: 2}, ("k", {1: 2})),
    (Point(1, [2]), ("point", 1, 2)),
    (Point(1, (2, 3)), ("point", 1, 3)),
    (Point(1, 2), "other"),
    ("aba", "other"),
]:
    assert describe(subject) == expected, subject

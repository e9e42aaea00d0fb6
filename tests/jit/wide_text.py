"""Items and slices of any str, and assignments to slices, in machine code."""
from support import raises


def items(text, indexes):
    return [(text[i], ord(text[i]), text[i] == text[-1], text[i] < "я") for i in indexes]


def slices(text, bounds):
    return [(text[a:b], text[a:], text[:b], text[1:-1], len(text)) for a, b in bounds]


for text in ("añ東🙂\ud800z" * 40, "plain text", "é", "река"):
    chars = list(text)
    indexes = range(-len(text), len(text))
    bounds = [(a, b) for a in range(-12, 12, 3) for b in (-500, -3, 0, 2, 5, 500)]
    expected = [tuple("".join(part) for part in (chars[a:b], chars[a:], chars[:b], chars[1:-1])) + (len(chars),) for a, b in bounds]
    for _ in range(8):
        assert items(text, indexes) == [(chars[i], ord(chars[i]), chars[i] == chars[-1], chars[i] < "я") for i in indexes]
        assert slices(text, bounds) == expected
    with raises(IndexError):
        items(text, [len(text)])


def flip(target, source, a, b, c, d):
    target[a:b] = source[c:d][::-1]


for _ in range(3):
    for a, b, c, d in ((a, b, c, d) for a in (-30, -2, 0, 3) for b in (-1, 1, 6, 99) for c in (0, 3) for d in (1, 6, 99)):
        for same in (True, False):
            target = list(range(20))
            source = target if same else list("abcdefghijklmnopqrstuvwxyz")
            start, stop, _ = slice(a, b).indices(20)
            expected = target[:start] + list(reversed(source[c:d])) + target[max(start, stop) :]
            flip(target, source, a, b, c, d)
            assert target == expected

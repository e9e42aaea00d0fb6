"""Splitting, joining and slicing agree with plain loops, wherever the pieces fall among words and stretches."""
import gc
import mmap
import random
import re

generator = random.Random(9)
SPACES, BREAKS = " \t\x1c\x1f\x85\xa0\u1680\u2003\u2028\u3000\n\r", "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"


def sample(alphabet, most):
    weights = [generator.choice((1, 1, 60)) for _ in alphabet]
    return "".join(generator.choices(alphabet, weights, k=generator.randrange(most)))


def parts(s, sep):
    found = [""]
    for c in s:
        if c == sep:
            found.append("")
        else:
            found[-1] += c
    return found


for turn in range(150):
    most = 700 if turn % 10 == 0 else 140
    s = sample("ab,\0é" if turn % 2 else "ab,\0", most)
    for sep in ",\0":
        assert s.split(sep) == parts(s, sep) and sep.join(parts(s, sep)) == s
        assert s.encode().split(sep.encode()) == [part.encode() for part in parts(s, sep)]
        assert bytearray(s.encode()).split(sep.encode()) == s.encode().split(sep.encode())
        assert sep.encode().join(s.encode().split(sep.encode())) == s.encode()
    assert [len(part) for part in s.split(",")] == [len(part) for part in parts(s, ",")]
    assert s.strip("a\0") == re.sub("^[a\0]*|[a\0]*$", "", s) and s.strip("aé") == re.sub("^[aé]*|[aé]*$", "", s)
    assert [s[i] for i in range(len(s))] == list(s)

    s = sample("a\0¢€ぁ" + SPACES if turn % 2 else "a\0 \t\x1c", most)
    assert s.split() == re.findall(r"\S+", s) == s.rsplit()
    rest = re.match(r"\s*\S*\s*\S*\s*(.*)", s, re.DOTALL)[1]
    assert s.split(None, 2) == s.split()[:2] + [rest] * bool(rest)

    s = sample("a\x0e\x1b\x1f¢€" + BREAKS if turn % 2 else "a\n\r\x1e", most)
    lines = re.findall(f"[^{BREAKS}]*(?:\r\n|[{BREAKS}])|[^{BREAKS}]+", s)
    assert s.splitlines(True) == lines and s.splitlines() == [line.rstrip(BREAKS) for line in lines]
    assert s.encode().splitlines(True) == re.findall(b"[^\r\n]*(?:\r\n|[\r\n])|[^\r\n]+", s.encode())

# A pattern is found at any distance, whether its first byte is rare or common.
for filler in "x", "n", "n" + "x" * 200:
    for at in [*range(80), *range(1000, 1200, 7)]:
        s = (filler * 1200)[:at] + "needle" + (filler * 100)[:at % 90]
        assert (s.find("needle"), s.rfind("needle"), s[::-1].rfind("eldeen")) == (at, at, at % 90)
        assert s.find("neelde") == s.rfind("neelde") == -1

# Short text is copied together with what lies before it, but never from the page before.
with mmap.mmap(-1, mmap.PAGESIZE) as page:
    page[:40] = b"0123456789" * 4
    assert [re.compile(b".{2,30}").match(page, start)[0] for start in range(3)] == [page[i:i + 30] for i in range(3)]

for size in [*range(100), 500, 600]:
    for unit in "a", "é":
        s = unit * size
        joined = f"{s}{size}{s}"
        assert joined == s + str(size) + s and len(joined) == 2 * size + len(str(size)) and joined[size] == str(size)[0]
        assert hash(joined[:size]) == hash(s) and (s + "b" + "c")[-2:] == "bc"

for n in [10**power + offset for power in range(19) for offset in (-1, 0, 1)]:
    assert int(str(n)) == n and f"{-n}" == "-" * bool(n) + "%d" % n and str(n)[0] != "0" or n == 0  # noqa: UP031
    assert [f"{n:0{width}d}" for width in (1, 8, 9, 17, 21)] == [str(n).zfill(width) for width in (1, 8, 9, 17, 21)]
    assert f"{n:02d} {n:é>12}" == str(n).zfill(2) + " " + str(n).rjust(12, "é")

# More specifications than a thread remembers, each used for three kinds of value.
for _ in range(2):
    for width in range(1, 40):
        assert [format(value, f"*>{width}") for value in ("7", 7, 7.5)] == [s.rjust(width, "*") for s in ("7", "7", "7.5")]
        assert [format(value, str(width)) for value in ("7", 7)] == ["7".ljust(width), "7".rjust(width)]

for turn in range(200):
    s, old, new, count = sample("abé", 120), sample("abé", 3) or "a", sample("abé", 40), turn % 4 - 1
    replaced, expected = s.replace(old, new, count), re.sub(old, new, s, count=max(count, 0)) if count else s
    assert replaced == expected and len(replaced) == len(expected) and replaced.isascii() == expected.isascii()
    assert s.encode("ascii", "ignore") == s.replace("é", "").encode() and (s + "€").encode("cp1252").decode("cp1252") == s + "€"
assert ("ab" * 600_000).replace("ab", "c") == "c" * 600_000

# A long part may share the text of its whole, and outlives it.
parts = [(" " + "x" * size + str(size)).strip() for size in range(30, 140)]
parts += [("x" * size + str(size)).encode().decode() for size in range(30, 140)]
gc.collect()
assert parts == ["x" * size + str(size) for size in range(30, 140)] * 2 and len(set(parts)) == 110

# Short parts that differ only in size, in leading zeros or in kind are not mistaken for each other.
words = [prefix + "\0" * zeros + suffix for zeros in range(16) for prefix in ("", "a", "\x12") for suffix in ("", "b", "é")]
for _ in range(4):
    assert ",".join(words).split(",") == words and [len(word) for word in ",".join(words).split(",")] == list(map(len, words))
    assert ",".join(words).encode().split(b",") == [word.encode() for word in words]


# The list of a split that is unpacked at once is used again, but not one that anything else has.
class Keeper(str):
    def split(self, sep):
        self.parts = str.split(self, sep)
        return self.parts


def unpack(line, keeper):
    a, b = line.split(",")
    c, d = kept = line.split(",")
    e, f = keeper.split(",")
    (g, h), i = str.split(line, ","), "x,y".split(",")
    j, k = max(["p q", "r s"], key=str.split).split()
    assert [a, b] == [c, d] == kept == [g, h] and keeper.parts == [e, f] == ["u", "v"] and i == ["x", "y"] and j + k == "rs"
    return kept


assert [unpack(f"{n},z", Keeper("u,v")) for n in range(3000)] == [[str(n), "z"] for n in range(3000)]

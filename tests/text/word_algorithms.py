"""The methods that work on eight bytes at a time agree with plain loops, at every length and alignment."""
import json
import pickle
import random
import unicodedata

generator = random.Random(5)


def sample(alphabet, most=40):
    return "".join(generator.choices(alphabet, k=generator.randrange(most)))


def occurrences(s, sub):
    return [i for i in range(len(s) - len(sub) + 1) if s[i:i + len(sub)] == sub]


def fields(s, spaces):
    return [field for field in "".join("|" if c in spaces else c for c in s).split("|") if field]


for _ in range(400):
    s, sub = sample("abé", 400 if _ % 20 == 0 else 40), sample("abé", 4) or "a"
    found = occurrences(s, sub) or [-1]
    assert (s.find(sub), s.rfind(sub)) == (found[0], found[-1])
    assert s.count(sub) == len(s.split(sub)) - 1 and sub.join(s.rsplit(sub)) == s
    assert s.replace("a", "b") == "".join("b" if c == "a" else c for c in s)
    assert s.replace("a", "b", 3) == "b".join(s.split("a", 3))

    s = sample("aZz@[`{A \t\r\x08\x0e\x1b\x1c\x1f!\"'\\\x7f~")
    data = s.encode() + b"\x80\xc1\xe1\xff"[:_ % 5]
    assert s.split() == fields(s, " \t\r\x1c\x1f")
    assert data.split() == [field.encode("latin-1") for field in fields(data.decode("latin-1"), " \t\r")]
    assert s.upper() == "".join(map(str.upper, s)) and data.lower() == b"".join(bytes([b]).lower() for b in data)
    assert s[::-1] == "".join(reversed(s)) and data[-2::-1] == bytes(reversed(data[:-1]))
    assert data.hex() == "".join(f"{b:02x}" for b in data) and bytes.fromhex(data.hex().upper()) == data
    assert eval(repr(s)) == s and eval(repr(data)) == data and json.loads(json.dumps(s)) == s
    assert s.translate({97: "b", 90: None, 33: "é", 64: 0}) == s.replace("a", "b").replace("Z", "").replace("!", "é").replace("@", "\0")

    s = sample("ab\0\x7f\x80éÿĀ東\ud7ff\ue000😀")
    for name in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        assert s.encode(name) == b"".join(c.encode(name) for c in s) and s.encode(name).decode(name) == s
    assert s.encode("utf-16-le")[1::2] == s.encode("utf-16-be")[::2]
    assert s.encode("latin-1", "ignore") == bytes(ord(c) for c in s if ord(c) < 256)
    assert s.encode("latin-1", "ignore").decode("latin-1") == "".join(c for c in s if ord(c) < 256)
    assert s[::-1] == "".join(reversed(s))
    assert json.loads(json.dumps(s)) == s == json.loads(json.dumps(s, ensure_ascii=False))

    # Unicode 3.2's forms take no short cuts, and agree with today's on these.
    s = sample("ae\u0301\u0323é\u1100\u1161\u11a8가각\u212b\u0958ﬁ東\u0b47\u0b3e\u0f73", 12)
    for form in ("NFC", "NFD", "NFKC", "NFKD"):
        assert unicodedata.normalize(form, s) == unicodedata.ucd_3_2_0.normalize(form, s), (form, ascii(s))

for size in range(1, 20):
    for at in range(size):
        for odd in '"', "\\", "\x1f", "\x7f", "é":
            s = "a" * at + odd + "b" * (size - at - 1)
            assert json.dumps(s) == json.encoder.py_encode_basestring_ascii(s) and json.loads(json.dumps(s)) == s
            assert s.encode().isascii() == (odd != "é") and pickle.loads(pickle.dumps([s, s, {1: s, s: 2}, size])) == [s, s, {1: s, s: 2}, size]

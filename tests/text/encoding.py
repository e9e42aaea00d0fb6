import codecs

from support import raises

sample = "aé€🙂"
for name in "utf-8", "utf-7", "utf-16", "utf-16-be", "utf-32", "utf-32-le", "unicode_escape", "raw_unicode_escape":
    encoded = sample.encode(name)
    assert encoded.decode(name) == sample
    decoder = codecs.getincrementaldecoder(name)()
    assert "".join(decoder.decode(bytes([b])) for b in encoded) + decoder.decode(b"", True) == sample
assert "é€".encode("cp1252") == b"\xe9\x80" and b"\xe9\x80".decode("cp1252") == "é€"

for errors, expected in {
    "ignore": b"a",
    "replace": b"a???",
    "backslashreplace": rb"a\xe9\u20ac\U0001f642",
    "xmlcharrefreplace": b"a&#233;&#8364;&#128578;",
    "namereplace": rb"a\N{LATIN SMALL LETTER E WITH ACUTE}\N{EURO SIGN}\N{SLIGHTLY SMILING FACE}",
}.items():
    assert sample.encode("ascii", errors) == expected
assert b"a\xff\xe2\x82".decode("utf-8", "replace") == "a\ufffd\ufffd"
assert b"\xff".decode("utf-8", "surrogateescape") == "\udcff" and "\udcff".encode("ascii", "surrogateescape") == b"\xff"
for name in "utf-8", "utf-16", "utf-32-be":
    assert "\ud800a".encode(name, "surrogatepass").decode(name, "surrogatepass") == "\ud800a"

with raises(UnicodeEncodeError, "'latin-1' codec can't encode characters in position 2-3: ordinal not in range(256)"):
    sample.encode("latin-1")
with raises(UnicodeDecodeError, "'utf-8' codec can't decode byte 0xff in position 2: invalid start byte"):
    b"\xc3\xa9\xff".decode()
with raises(LookupError, "unknown encoding: nonesuch"):
    sample.encode("nonesuch")
with raises(LookupError, "unknown error handler name 'nonesuch'"):
    sample.encode("ascii", "nonesuch")
with raises(LookupError, "'hex' is not a text encoding; use codecs.encode() to handle arbitrary codecs"):
    sample.encode("hex")

codecs.register_error("positions", lambda error: (f"[{error.start}:{error.end}]", error.end))
assert "éaéé".encode("ascii", "positions") == b"[0:1]a[2:4]"
assert b"\xc3\xa9\xff".decode("utf-8", "positions") == "é[2:3]"

from support import raises

# Searching counts characters, not bytes.
s = "añb€c🙂añb"
assert (s.find("b"), s.rfind("b"), s.find("b", 3), s.find("b", 3, -1)) == (2, 8, 8, -1)
assert (s.count("ñ"), s.count(""), s.count("", 10), s.find("", 9), s.find("", 10)) == (2, 10, 0, 9, -1)
assert s.startswith("€", 3) and s.endswith(("x", "🙂"), 0, 6) and not s.startswith("", 10)
assert (s * 50).find("🙂", 400) == 401 and (s * 50).rindex("€") == 444
with raises(ValueError, "substring not found"):
    s.index("z")
with raises(TypeError, "tuple for startswith must only contain str, not int"):
    s.startswith(("x", 1))
with raises(TypeError, "'in <string>' requires string as left operand, not int"):
    assert 1 in s

assert s[::-1] == "bña🙂c€bña" and s[1::4] == "ñ🙂" and s[-4] == "🙂" and list(s[3:6]) == ["€", "c", "🙂"]
assert len("\ud83d" + "\ude42") == 2 and "\uffff" < "🙂" and "\ud800" < "\ue000"

assert " a\u2003b\x1cc ".split() == ["a", "b", "c"]
assert " a b c ".split(None, 1) == ["a", "b c "] and " a b c ".rsplit(None, 1) == [" a b", "c"]
assert "aaa".rsplit("aa") == ["a", ""] and ",é,".split(",") == ["", "é", ""]
assert "a\r\nb\u2028c\n".splitlines(True) == ["a\r\n", "b\u2028", "c\n"]
assert "a=é=c".partition("=") == ("a", "=", "é=c") and "abc".rpartition("=") == ("", "", "abc")
assert "é€aé".strip("€é") == "a" and "\xa0a ".lstrip() == "a " and "ab".removesuffix("b") == "a"
with raises(ValueError, "empty separator"):
    "a".split("")

assert "é".join(["a", "€", ""]) == "aé€é" and "-".join(c for c in "ab") == "a-b"
with raises(TypeError, "sequence item 1: expected str instance, int found"):
    "".join(["a", 1])
assert "é€".replace("", "-") == "-é-€-" and "aaa".replace("a", "é", count=2) == "ééa"
assert "é".center(4, "€") == "€é€€" and "ab".center(5) == "  ab " and "-é".zfill(4) == "-00é"
assert "é\tb\n\tc".expandtabs(4) == "é   b\n    c"
assert "abcé".translate(str.maketrans("aé", "€e", "b")) == "€ce" and "ab".translate({97: "xy"}) == "xyb"

assert "Straße".upper() == "STRASSE" and "ΟΔΟΣ Σ".lower() == "οδος σ" and "ǆa ǆ".title() == "ǅa ǅ"
assert "ﬁN".capitalize() == "Fin" and "aÉǅ".swapcase() == "Aéǅ" and "ẞ".casefold() == "ss"
assert "²".isdigit() and not "²".isdecimal() and "½".isnumeric() and "é_1".isidentifier()
assert "A B".istitle() and not "".isalpha() and "".isprintable() and not "\xad".isprintable()


class Name(str):
    pass


assert type(Name("a").strip()) is str and type(Name("a") + "") is str and type(str(Name("a"))) is str
assert str(b"\xc3\xa9", "utf-8") == "é" and str(object=1) == "1" and Name(b"a", errors="strict") == "a"

# Appending shares storage between strings, which must never show.
for piece in "ab", "é":
    built, versions = "x" * 100, []
    for i in range(300):
        built += piece
        versions.append((built, built + str(i)))
    for i, (version, branch) in enumerate(versions):
        assert version == "x" * 100 + piece * (i + 1) and branch == f"{version}{i}"
        assert version[-1] == piece[-1] and hash(version) == hash("x" * 100 + piece * (i + 1))

mixed = "".join(chr(code) for code in range(0x70, 0x21000, 97))
assert [ord(mixed[i]) for i in range(len(mixed))] == list(range(0x70, 0x21000, 97))

for ending in "\n", "\r\n", "\x1c":
    assert (f"line{ending}{ending}" * 50).splitlines() == ["line", ""] * 50

ordered = ["", "\0", "A", "a", "a\0", "ab", "b", "é", "éa", "🙂"]
for i, a in enumerate(ordered):
    for j, b in enumerate(ordered):
        taken = (1 if a < b else 0, 1 if a <= b else 0, 1 if a == b else 0, 1 if a != b else 0, 0 if not a > b else 1)
        assert taken == (i < j, i <= j, i == j, i != j, i > j)

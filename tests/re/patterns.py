"""What the methods of patterns and matches return."""
import copy
import pickle
import re

from support import raises

found = re.search(r"(?P<word>\w+)(\d)?@(\w+)", "€ né@höst!")
assert (found.span(), found.span("word"), found.span(2)) == ((2, 9), (2, 4), (-1, -1))
assert found.groups("") == ("né", "", "höst") and found.groupdict() == {"word": "né"} and found.lastindex == 3
assert found.expand(r"\3.\g<word>") == "höst.né" and found.group(0, 3) == ("né@höst", "höst")
assert repr(found) == "<re.Match object; span=(2, 9), match='né@höst'>"
with raises(IndexError, "no such group"):
    found["other"]

letters = re.compile("[a-zé]+", re.IGNORECASE)
assert letters.match("É1Éa", 2).span() == (2, 4) and letters.fullmatch("ab1", endpos=2)[0] == "ab"
assert repr(letters) == "re.compile('[a-zé]+', re.IGNORECASE)"
assert pickle.loads(pickle.dumps(letters)) == copy.copy(letters) == letters

assert re.findall("a*", "baac") == ["", "aa", "", ""] and re.findall("(a)(b)?", "aab") == [("a", ""), ("a", "b")]
assert re.split(r"(,)|\b", "a,b") == ["", None, "a", ",", "", None, "b", None, ""]
assert re.subn("x*", "-", "axb") == ("-a--b-", 4) and re.sub("a", "b", "aaa", count=2) == "bba"
assert re.sub(r"\w+", lambda word: re.sub("a", "é", word[0]), "a ba") == "é bé"

assert re.sub(rb"(\xff)+", rb"<\1>", bytearray(b"a\xff\xffb")) == b"a<\xff>b"
assert re.match(rb"..", memoryview(b"\xc3\xa9z"))[0] == b"\xc3\xa9"
assert re.fullmatch("..", "\ud83d\ude00") and re.fullmatch("k", "\N{KELVIN SIGN}", re.IGNORECASE)
with raises(TypeError, "cannot use a string pattern on a bytes-like object"):
    re.match("a", b"a")

assert re.match("(?:a|b)*c", "ab" * 200_000 + "c").end() == 400_001
assert re.match("(?>a*)a", "aaa") is None and re.match("(?:ab)++b", "abab") is None
assert re.match("(?:(a)|b)*", "ab").groups() == ("a",) and re.match("(a*)+", "aa").span(1) == (2, 2)

with raises(TypeError):
    iter(found)

data = bytearray(b"aa")
matches = re.finditer(b"a", data)
with raises(BufferError):
    data.extend(b"a")
assert len(list(matches)) == 2
data.extend(b"a")

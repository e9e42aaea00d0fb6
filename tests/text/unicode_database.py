import unicodedata

from support import raises

assert unicodedata.unidata_version == "16.0.0"
assert unicodedata.name("☃") == "SNOWMAN" and unicodedata.lookup("snowman") == "\N{SNOWMAN}"
assert unicodedata.name("\0", None) is None and unicodedata.name("한") == "HANGUL SYLLABLE HAN"
assert [unicodedata.category(c) for c in "aÉ٣\u0378"] == ["Ll", "Lu", "Nd", "Cn"]
assert (unicodedata.decimal("٣"), unicodedata.digit("²"), unicodedata.numeric("½")) == (3, 2, 0.5)
assert unicodedata.decomposition("½") == "<fraction> 0031 2044 0032" and unicodedata.combining("\u0301") == 230
assert (unicodedata.bidirectional("א"), unicodedata.east_asian_width("山"), unicodedata.mirrored("(")) == ("R", "W", 1)
assert unicodedata.normalize("NFC", "e\u0301") == "é" and not unicodedata.is_normalized("NFD", "é")
assert unicodedata.ucd_3_2_0.category("🙂") == "Cn" and unicodedata.ucd_3_2_0.unidata_version == "3.2.0"
with raises(ValueError, "not a decimal"):
    unicodedata.decimal("²")
with raises(KeyError):
    unicodedata.lookup("no such name")

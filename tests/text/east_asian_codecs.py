import codecs
import io

from support import raises

for name, text, data in [
    ("gbk", "a中文", b"a\xd6\xd0\xce\xc4"),
    ("gb18030", "中\xac🙂", b"\xd6\xd0\x810\x851\x950\x852"),
    ("hz", "~中a", b"~~~{VP~}a"),
    ("big5", "中", b"\xa4\xa4"),
    ("cp932", "日本ｱ①", b"\x93\xfa\x96{\xb1\x87@"),
    ("euc_jis_2004", "æ\u0300æ", b"\xab\xc4\xa9\xdc"),
    ("euc_kr", "한똠", b"\xc7\xd1\xa4\xd4\xa4\xa8\xa4\xc7\xa4\xb1"),
    ("iso2022_jp", "a日¥", b"a\x1b$BF|\x1b(J\\\x1b(B"),
    ("iso2022_kr", "한a", b"\x1b$)C\x0eGQ\x0fa"),
]:
    assert text.encode(name) == data, name
    assert data.decode(name) == text
    encoder, decoder = codecs.getincrementalencoder(name)(), codecs.getincrementaldecoder(name)()
    assert b"".join(map(encoder.encode, text)) + encoder.encode("", True) == data
    assert "".join(decoder.decode(bytes([byte])) for byte in data) == text
    reader = codecs.getreader(name)(io.BytesIO(data))
    assert reader.read(1) + reader.read() == text

assert "日🙂".encode("iso2022_jp", "replace") == b"\x1b$BF|\x1b(B?"
assert b"\xd6 \xd6".decode("gbk", "replace") == "\ufffd \ufffd"
with raises(UnicodeDecodeError, "'gbk' codec can't decode byte 0xd6 in position 1: incomplete multibyte sequence"):
    b"a\xd6".decode("gbk")

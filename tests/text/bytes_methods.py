from support import raises

for kind in bytes, bytearray:
    data = kind(b"\xc3\xa9 ab\x1c \xff")
    assert data.split() == [b"\xc3\xa9", b"ab\x1c", b"\xff"] and type(data.split()[0]) is kind
    assert (data.find(0xFF), data.count(b" "), data.rfind(b" ", 0, -2), data[1], data[::-4]) == (7, 2, 2, 0xA9, b"\xffa")
    assert data.upper() == b"\xc3\xa9 AB\x1c \xff" and data.title() == b"\xc3\xa9 Ab\x1c \xff"
    assert data.strip(b"\xc3\xff") == b"\xa9 ab\x1c " and not kind(b"\xe9").isalpha()
    assert data.translate(kind.maketrans(b"a", b"z"), b" ") == b"\xc3\xa9zb\x1c\xff"
    assert kind(b"\xc3\xa9").replace(b"", b"-") == b"-\xc3-\xa9-" and kind(b"a").center(3, b"*") == b"*a*"
    assert kind(b",").join([b"a", bytearray(b"b")]) == b"a,b" and kind(b"a\x0bb\r\n").splitlines() == [b"a\x0bb"]
    assert kind.fromhex("01 ff0a") == b"\x01\xff\n" and kind(b"\x01\xff\n").hex(":", 2) == "01:ff0a"
    assert kind(2) == b"\0\0" and kind([1, 2]) == b"\1\2" and kind("é", "latin-1") == b"\xe9"
    assert 97 in data and b"ab" in data and list(kind(b"ab")) == [97, 98] and kind(b"a") * 2 + b"b" == b"aab"
    with raises(TypeError, "string argument without an encoding"):
        kind("a")
    with raises(ValueError, "non-hexadecimal number found in fromhex() arg at position 3"):
        kind.fromhex("010x")
    with raises(TypeError, "a bytes-like object is required, not 'str'"):
        data.split(" ")

assert repr(b"'\xff\n") == 'b"\'\\xff\\n"' and repr(bytearray(b"a")) == "bytearray(b'a')"


class Encoded(str):
    def __bytes__(self):
        return b"own"


assert bytes(Encoded("a")) == b"own" and bytes(Encoded("a"), "ascii") == b"a"

buffer = bytearray(b"abcdef")
piece = buffer.partition(b"c")[0]
piece[0] = 0
buffer[1:3] = b"XYZ"
buffer[::3] = [49, 50, 51]
del buffer[1::4]
assert buffer == b"1Y2d3"
buffer += b"!"
buffer.insert(-1, 63)
buffer.extend(buffer)
buffer.remove(49)
assert buffer.pop() == 33 and buffer == b"Y2d3?!1Y2d3?"
buffer[2:] = buffer
del buffer[:4]
buffer.resize(3)
buffer.resize(4)
buffer.reverse()
assert buffer == b"\0?3d"

with memoryview(buffer):
    buffer[0] = 1
    with raises(BufferError, "Existing exports of data: object cannot be re-sized"):
        buffer.append(1)
buffer.clear()
with raises(IndexError, "pop from empty bytearray"):
    buffer.pop()

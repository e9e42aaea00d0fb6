import ctypes as c
import gc
import pickle

from support import raises

assert [c.sizeof(t) for t in (c.c_char, c.c_short, c.c_int, c.c_long, c.c_void_p, c.c_wchar * 3)] == [1, 2, 4, 8, 8, 12]
assert (c.c_ubyte(257).value, c.c_int32(2**31).value, c.c_float(0.5).value) == (1, -(2**31), 0.5)
assert repr(c.c_int(7)) == "c_int(7)" and not c.c_int() and c.c_int * 2 is 2 * c.c_int
assert pickle.loads(pickle.dumps(c.c_double(1.5))).value == 1.5


class Header(c.BigEndianStructure):
    _fields_ = [("version", c.c_uint8, 4), ("delta", c.c_int8, 4), ("length", c.c_uint16), ("tag", c.c_char * 4)]


header = Header(4, -2, length=258, tag=b"ab")
assert bytes(header) == b"\x4e\0\1\2ab\0\0" and (header.delta, header.tag) == (-2, b"ab")
shared = bytearray(header)
Header.from_buffer(shared).length = 1
assert shared[2:4] == b"\0\1"
with raises(AttributeError, "_fields_ is final"):
    Header._fields_ = []


class Node(c.Structure):
    pass


Node._fields_ = [("name", c.c_char_p), ("next", c.POINTER(Node))]
chain = Node(b"first" * 9, c.pointer(Node(b"second" * 9)))
gc.collect()  # only addresses lead to the second node and the names
assert chain.next.contents.name == b"second" * 9 and not chain.next[0].next
with raises(ValueError, "NULL pointer access"):
    chain.next[0].next[0]

numbers = (c.c_int * 4)(1, 2, 3)
c.memmove(c.byref(numbers, 8), numbers, 8)
assert numbers[:] == [1, 2, 1, 2] and c.cast(numbers, c.POINTER(c.c_short))[2] == 2
assert (memoryview(numbers).format, memoryview(numbers).shape) == ("<i", (4,))
with raises(IndexError, "invalid index"):
    numbers[4]

text = c.create_unicode_buffer("héllo", 8)
assert (text.value, text[1:3], c.wstring_at(text)) == ("héllo", "él", "héllo")
assert c.string_at(c.create_string_buffer(b"ab\0c"), 4) == b"ab\0c"
with raises(OSError):
    c.CDLL("libnothing.so")

storage = bytearray(12)
c.c_short.from_buffer(memoryview(storage)[4:8], 2).value = 0x0101
assert storage.index(1) == 6
with raises(ValueError):
    c.c_double.from_buffer(memoryview(storage)[4:8])

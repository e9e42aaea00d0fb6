"""array, memoryview and struct, which share one description of an element."""
import array
import pickle
import struct

from support import raises

for code in "bBhHiIlLqQfd":
    items = array.array(code, range(6))
    assert items.tobytes() == struct.pack(f"6{code}", *range(6)) and memoryview(items).tolist() == list(range(6))
    assert pickle.loads(pickle.dumps(items)) == items and items[::-2].tolist() == [5, 3, 1]
    del items[1::2]
    items[1:2] = items
    assert items.tolist() == [0, 0, 2, 4, 4]
assert repr(array.array("w", "hé")) == "array('w', 'hé')"
with raises(OverflowError, "signed char is greater than maximum"):
    array.array("b", [128])

assert struct.pack(">hx3s?e", -2, b"a", 7, 1.5) == b"\xff\xfe\0a\0\0\1\x3e\0"
assert struct.unpack_from("<Q", b"." + b"\xff" * 8, 1) == (2**64 - 1,)
assert list(struct.iter_unpack("2B", b"abcd")) == [(97, 98), (99, 100)]
with raises(struct.error, "'H' format requires 0 <= number <= 65535"):
    struct.pack("H", -1)

data = bytearray(b"abcdef")
grid = memoryview(data).cast("B", (2, 3))
assert grid.tobytes("F") == b"adbecf" and grid[1, 0] == 100
with raises(BufferError):
    data.append(0)
grid.release()
data.append(103)
with raises(ValueError, "operation forbidden on released memoryview object"):
    grid.tolist()


def reverse_through_a_view():
    view = memoryview(data)
    view[::-1] = view


reverse_through_a_view()
del data[0]  # the views were dropped without a release
assert data == b"fedcba" and hash(memoryview(b"abc")[1:]) == hash(b"bc")


class Counted(bytearray):
    releases = 0

    def __release_buffer__(self, view):
        self.releases += 1


counted = Counted(b"abc")
assert struct.unpack("3s", counted) == (b"abc",) and counted.releases == 1
counted.clear()

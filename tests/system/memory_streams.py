import io
import random

from support import raises


def acts_like_a_list(stream, items, gap, join):
    rng, model, at = random.Random(2), [], 0
    for _ in range(2000):
        size = rng.randrange(6)
        match rng.randrange(5):
            case 0:
                piece = rng.choices(items, k=size)
                stream.write(join(piece))
                if piece:
                    model += [gap] * (at - len(model))
                    model[at : at + size] = piece
                    at += size
            case 1:
                expected = model[at : at + size]
                assert stream.read(size) == join(expected)
                at += len(expected)
            case 2:
                at = stream.seek(rng.randrange(len(model) + 3))
            case 3:
                del model[stream.truncate(len(model) + size - min(2, len(model))) :]
            case 4:
                assert stream.getvalue() == join(model)
        assert stream.tell() == at


acts_like_a_list(io.StringIO(), "aé한🐍\ud800", "\0", "".join)
acts_like_a_list(io.BytesIO(), b"ab\n", 0, bytes)

# The bytes that a stream shares its memory with never change.
original = bytes(range(100))
stream = io.BytesIO(original)
stream.write(b"x")
value = stream.getvalue()
stream.truncate(1)
stream.write(b"y")
assert original == bytes(range(100)) and value == b"x" + original[1:]

with stream.getbuffer() as view:
    view[0] = ord("z")
    with raises(BufferError):
        stream.write(b"more")
assert stream.getvalue() == b"zy"

# A view that was only a temporary does not prevent a resize.
data = bytearray(b"abcdef")
head = bytes(memoryview(data)[:2])
del data[:2]
assert (head, data) == (b"ab", b"cdef")

# A stream shares memory with the str that it was given or gave, and never changes that.
first = "é" + "a" * 999
stream = io.StringIO(first)
stream.write("b")
second = stream.getvalue()
stream.truncate(500)
third = stream.getvalue()
stream.seek(500)
stream.write("c")
assert (first, second, third) == ("é" + "a" * 999, "b" + "a" * 999, "b" + "a" * 499)
assert stream.getvalue() == third + "c"

stream = io.StringIO(newline=None)
print("a\r", 1.5, 2, "é", file=stream, sep="\n", end="")
print("a\r", file=stream)
assert stream.getvalue() == "a\n\n1.5\n2\néa\n\n"
assert list(io.StringIO("a" * 255 + "\r\n" + "b" * 300 + "\rc", newline="")) == ["a" * 255 + "\r\n", "b" * 300 + "\r", "c"]
assert [io.BytesIO(b"ab\ncd\ne").readlines(hint) for hint in (3, 4, 7)] == [[b"ab\n"], [b"ab\n", b"cd\n"], [b"ab\n", b"cd\n", b"e"]]

import io
import os
import random
import tempfile

from support import raises

folder = tempfile.TemporaryDirectory()
path = os.path.join(folder.name, "note")


def newlines_are_translated():
    with open(path, "w", newline="\r\n") as file:
        file.write("one\ntwo\rthree\n")
    with open(path, "rb") as file:
        assert file.read() == b"one\r\ntwo\rthree\r\n"
    for newline, lines in {
        None: ["one\n", "two\n", "three\n"],
        "": ["one\r\n", "two\r", "three\r\n"],
        "\r\n": ["one\r\n", "two\rthree\r\n"],
        "\r": ["one\r", "\ntwo\r", "three\r", "\n"],
    }.items():
        for chunk in 1, 2, 100:
            with open(path, newline=newline) as file:
                file._CHUNK_SIZE = chunk
                assert list(file) == lines, (newline, chunk)


def every_position_can_be_returned_to():
    rng = random.Random(1)
    for encoding in "utf-8", "utf-16", "utf-7":
        text = "".join(rng.choices(["a", "é", "\r\n", "\r", "\n", "한", "🐍"], k=40))
        with open(path, "w", encoding=encoding, newline="") as file:
            file.write(text)
        with open(path, encoding=encoding) as file:
            file._CHUNK_SIZE = 7
            expected = text.replace("\r\n", "\n").replace("\r", "\n")
            marks = [(file.tell(), file.read(1)) for _ in expected]
            assert "".join(c for _, c in marks) == expected
            for i, (mark, _) in enumerate(marks):
                file.seek(mark)
                assert file.read() == expected[i:], (encoding, i)


def appending_writes_no_second_byte_order_mark():
    for mode in "w", "a":
        with open(path, mode, encoding="utf-16") as file:
            file.write("x")
    with open(path, "rb") as file:
        assert file.read() == "xx".encode("utf-16")


def bad_bytes_follow_the_handler():
    with open(path, "wb") as file:
        file.write(b"caf\xc3")
    with open(path, encoding="utf-8") as file, raises(UnicodeDecodeError):
        file.read()
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        assert file.readline() == "caf\udcc3"
    with open(path, "w", encoding="utf-8") as file, raises(UnicodeEncodeError):
        print("\udcc3", file=file)


def print_calls_a_replaced_write():
    with open(path, "w") as file:
        print(1, "a", 2.5, None, sep="-", end="!", file=file)
        pieces = []
        file.write = pieces.append
        print(1, "a", file=file)
    assert pieces == ["1", " ", "a", "\n"]
    with open(path) as file:
        assert file.read() == "1-a-2.5-None!"


def mistakes_are_reported():
    with raises(ValueError, "invalid mode: 'rr'"):
        open(path, "rr")
    with raises(FileExistsError, f"[Errno 17] File exists: {path!r}"):
        open(path, "x")
    with raises(IsADirectoryError):
        open(folder.name)
    with open(path) as file, raises(io.UnsupportedOperation, "not writable"):
        file.write("x")
    with raises(ValueError, "I/O operation on closed file."):
        file.read()


def lines_outlive_the_chunks_that_they_came_from():
    lines = [f"{i} {'é' * (i % 7)}{'x' * (i % 300)}\n" for i in range(1000)] + ["y" * 20_000 + "\n"]
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(lines)
    with open(path, encoding="utf-8") as file:
        assert list(file) == lines
        file.seek(0)
        start = [file.readline() for _ in range(500)]
        middle, rest = file.tell(), file.read()
        file.seek(middle)
        assert start + file.readlines() == lines and rest == "".join(lines[500:])


with folder:
    lines_outlive_the_chunks_that_they_came_from()
    newlines_are_translated()
    every_position_can_be_returned_to()
    appending_writes_no_second_byte_order_mark()
    bad_bytes_follow_the_handler()
    print_calls_a_replaced_write()
    mistakes_are_reported()

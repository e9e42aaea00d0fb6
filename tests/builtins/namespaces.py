"""eval, exec, introspection, print and input."""
import io
import sys

from support import raises

space = {"x": 2}
exec("y = x * 3", space)
assert eval(" y + z", space, {"z": 1}) == 7 and "__builtins__" in space
with raises(NameError):
    eval("len", {"__builtins__": {}})


def outer():
    total = 1

    def bump():
        nonlocal total
        total += 1

    exec(bump.__code__, {}, closure=bump.__closure__)
    with raises(TypeError, "code object requires a closure of exactly length 1"):
        exec(bump.__code__, {})
    return eval("total"), dir()


assert outer() == (2, ["bump", "total"])
assert getattr(1, "missing", 5) == 5 and hasattr(1, "real") and vars(sys)["path"] is sys.path
assert (ord("é"), chr(0xD800), ascii("é"), hex(-255), oct(8), bin(True)) == (233, "\ud800", "'\\xe9'", "-0xff", "0o10", "0b1")

screen = io.StringIO()
print(1, "a", None, sep="-", end="!", file=screen)
streams = sys.stdin, sys.stdout
sys.stdin, sys.stdout = io.StringIO("line\n"), screen
try:
    assert input("? ") == "line"
    with raises(EOFError):
        input()
finally:
    sys.stdin, sys.stdout = streams
assert screen.getvalue() == "1-a-None!? "

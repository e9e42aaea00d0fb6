import io
import marshal
import types

from support import raises


def sample(a, /, b, *args, c, **kwargs):
    """First line.

    Indented.
    """
    return lambda: a


code = sample.__code__
assert (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount) == (2, 1, 1)
assert code.co_varnames == ("a", "b", "c", "args", "kwargs") and code.co_cellvars == ("a",)
assert sample.__doc__ == "First line.\n\nIndented.\n"
assert {line for _, _, line in code.co_lines()} == {None, code.co_firstlineno, code.co_firstlineno + 5}
assert len(list(code.co_positions())) == len(code.co_code) // 2

assert code.replace() == code and hash(code.replace()) == hash(code)
assert compile("x = 0.0", "", "exec") != compile("x = 0.0", "", "exec").replace(co_consts=(-0.0, None))
assert types.FunctionType(code.replace(co_name="other"), {})(1, 2, c=3)() == 1
with raises(ValueError, "code: co_nlocals != len(co_varnames)"):
    code.replace(co_nlocals=1)

shared = ["é\ud800"]
values = [None, True, ..., -(2**31), 2**31, -(10**40), 1.5, 2j, b"\0", "x" * 300, {1: {2}}, frozenset("ab"), shared, shared, code]
for version in range(marshal.version + 1):
    copy = marshal.loads(marshal.dumps(values, version))
    assert copy == values and (copy[-2] is copy[-3]) == (version >= 3)

data = marshal.dumps(values)
stream = io.BytesIO(data + b"tail")
assert marshal.load(stream) == values and stream.read() == b"tail"
for length in range(len(data)):
    with raises(EOFError):
        marshal.loads(data[:length])
assert marshal.loads(b"\xdb\x01\0\0\0r\0\0\0\0")[0][0].__class__ is list
with raises(ValueError, "unmarshallable object"):
    marshal.dumps(object())

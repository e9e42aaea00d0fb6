"""The attributes and texts of exceptions and their groups."""
from support import raises

assert [str(ValueError(*args)) for args in [(), ("a",), ("a", 1)]] == ["", "a", "('a', 1)"]
assert repr(ValueError("a")) == "ValueError('a')" and str(KeyError("")) == "''"
assert StopIteration(1, 2).value == 1 and SystemExit(1, 2).code == (1, 2) and SystemExit().code is None
with raises(TypeError, "ValueError() takes no keyword arguments"):
    ValueError(a=1)

error = ValueError()
error.__cause__ = None
error.add_note("note")
assert error.__suppress_context__ and error.__reduce__() == (ValueError, (), {"__notes__": ["note"]})
with raises(TypeError, "exception context must be None or derive from BaseException"):
    error.__context__ = 1

error = OSError(2, "Gone", "a", None, "b")
assert type(error) is FileNotFoundError and error.args == (2, "Gone") and str(error) == "[Errno 2] Gone: 'a' -> 'b'"
assert error.__reduce__()[1] == (2, "Gone", "a", None, "b") and BlockingIOError(11, "Wait", 5).characters_written == 5
assert ImportError("No", name="m").__reduce__() == (ImportError, ("No",), {"name": "m"})
assert str(SyntaxError("Bad", ("folder/file.py", 3, 1, "text"))) == "Bad (file.py, line 3)"
assert str(UnicodeEncodeError("ascii", "aé", 1, 2, "no")) == r"'ascii' codec can't encode character '\xe9' in position 1: no"
assert str(UnicodeDecodeError("utf-8", bytearray(3), 0, 3, "no")) == "'utf-8' codec can't decode bytes in position 0-2: no"

value, key, interrupt = ValueError(1), KeyError(2), KeyboardInterrupt()
group = BaseExceptionGroup("outer", [value, BaseExceptionGroup("inner", [key, interrupt])])
group.add_note("note")
assert str(group) == "outer (2 sub-exceptions)"
match, rest = group.split(Exception)
assert repr(match) == "ExceptionGroup('outer', [ValueError(1), ExceptionGroup('inner', [KeyError(2)])])"
assert rest.exceptions[0].exceptions == (interrupt,) and rest.__notes__ == ["note"] and rest.__notes__ is not group.__notes__
assert group.subgroup(OSError) is None and group.subgroup(lambda e: e is value).exceptions == (value,)
with raises(TypeError, "Cannot nest BaseExceptions in an ExceptionGroup"):
    ExceptionGroup("bad", [interrupt])

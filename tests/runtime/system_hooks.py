import atexit
import io
import platform
import sys
import sysconfig

from support import raises


def captured(stream, action, *args):
    setattr(sys, stream, text := io.StringIO())
    try:
        action(*args)
    finally:
        setattr(sys, stream, getattr(sys, f"__{stream}__"))
    return text.getvalue()


assert captured("stdout", sys.displayhook, "a") == "'a'\n" and __builtins__._ == "a"
assert captured("stdout", sys.displayhook, None) == ""
assert captured("stderr", sys.excepthook, None, KeyError("k"), None) == "KeyError: 'k'\n"
try:
    [].apend
except AttributeError:
    assert captured("stderr", sys.excepthook, *sys.exc_info()).endswith("Did you mean: 'append'?\n")

calls = []
atexit.register(calls.append, "first")
atexit.register(divmod, 1, 0)
atexit.register(print)
atexit.register(lambda word: calls.append(word), word="last")
atexit.unregister(print)
report = captured("stderr", atexit._run_exitfuncs)
assert calls == ["last", "first"] and atexit._ncallbacks() == 0
assert report.startswith("Exception ignored in atexit callback <built-in function divmod>:\n")
assert report.endswith("ZeroDivisionError: division by zero\n")

events = []
sys.addaudithook(lambda event, args: event == "test.event" and events.append(args))
sys.audit("test.event", 1, 2)
assert events == [(1, 2)]

with raises(SystemExit) as caught:
    sys.exit("why")
assert caught.exception.code == "why"
with raises(RecursionError):
    (lambda: sys.setrecursionlimit(1))()
with raises(ValueError, "call stack is not deep enough"):
    sys._getframe(99)

assert platform.python_implementation().lower() == sys.implementation.name
assert platform.python_version_tuple()[:2] == ("3", "14")
assert sysconfig.get_path("stdlib") == sys._stdlib_dir

"""Trace and profile functions see calls, lines, returns and exceptions, in hot code too."""
import sys


def numbers(n):
    for i in range(n):
        yield i


def subject(flag):
    if flag:
        pass
    total = 0
    for n in numbers(2):
        total += n
    try:
        int("x")
    except ValueError:
        total = -total
    return total


def record(install, flag):
    events = []

    def hook(frame, event, argument):
        if frame.f_code.co_name != "record":
            events.append(f"{event}{frame.f_lineno - frame.f_code.co_firstlineno}")
        return hook

    install(hook)
    subject(flag)
    install(None)
    return " ".join(events)


for _ in range(3000):
    subject(True)
REST = (
    "line3 line4 call0 line1 line2 return2 line5 line4 call2 line1 line2 return2 line5 line4 call2 line1 return1 "
    "line6 line7 exception7 line8 line9 line10 return10"
)
assert record(sys.settrace, True) == "call0 line1 line2 " + REST
assert record(sys.settrace, False) == "call0 line1 " + REST
assert record(sys.setprofile, False) == "call0 call0 return2 call2 return2 call2 return1 return10"
assert sys.gettrace() is sys.getprofile() is None and subject(False) == -1

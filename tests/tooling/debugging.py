"""A trace function can jump, step by opcode and raise; pdb and cProfile work."""
import cProfile
import dis
import io
import pdb
import sys

from support import raises


def subject(log):
    log.append(1)
    for i in "ab":
        log.append(i)
        log.append(4)
    try:
        i = 6
    except KeyError:
        log.append(8)
        log.append(sys.exception())
    log.append(sys.exception())


def run(act, opcodes=False):
    """Calls act(frame, line) at each line, or opcode, of subject."""
    def hook(frame, event, argument):
        if frame.f_code is subject.__code__:
            frame.f_trace_opcodes = opcodes
            if event == ("opcode" if opcodes else "line"):
                act(frame, frame.f_lineno - frame.f_code.co_firstlineno)
            return hook

    log = []
    sys.settrace(hook)
    try:
        subject(log)
    finally:
        sys.settrace(None)
    return log


def jump(source, target):
    pending = [source]

    def act(frame, line):
        if line in pending:
            pending.clear()
            frame.f_lineno += target - source

    return run(act)


def fail(frame, line):
    if line == 6:
        raise KeyError


for _ in range(2000):
    subject([])
assert jump(4, 3) == [1, "a", "a", 4, "b", 4, None]
assert jump(4, 10) == [1, "a", None]
assert jump(6, 2) == [1, "a", 4, "b", 4, "a", 4, "b", 4, None]
for source, target, message in [
    (1, 3, "can't jump into the body of a for loop"),
    (6, 8, "can't jump into an 'except' block as there's no exception"),
    (1, 20, f"line {subject.__code__.co_firstlineno + 20} comes after the current code block"),
]:
    with raises(ValueError, message):
        jump(source, target)
with raises(ValueError, "f_lineno can only be set in a trace function"):
    sys._getframe().f_lineno = 1

*_, caught, exception, after = run(fail)
assert (caught, type(exception), after) == (8, KeyError, None)

offsets = []
run(lambda frame, line: line == 1 and offsets.append(frame.f_lasti), opcodes=True)
assert offsets == [i.offset for i in dis.get_instructions(subject) if i.line_number == subject.__code__.co_firstlineno + 1]

for backend in "settrace", "monitoring":
    commands, log = f"tbreak {subject.__code__.co_firstlineno + 4}\ncontinue\ni = i * 2\njump {subject.__code__.co_firstlineno + 3}\nc\n", []
    debugger = pdb.Pdb(stdin=io.StringIO(commands), stdout=io.StringIO(), nosigint=True, readrc=False, backend=backend)
    debugger.use_rawinput = False
    debugger.runcall(subject, log)
    assert log == [1, "a", "aa", 4, "b", 4, None], log


def starts_tracing(lines):
    for _ in range(2):
        pass
    sys._getframe().f_trace = lambda frame, event, _: lines.append(frame.f_lineno - frame.f_code.co_firstlineno)
    sys.settrace(lambda *_: None)
    for _ in range(1):
        pass
    sys.settrace(None)


lines = []
cProfile.Profile().runcall(starts_tracing, lines)  # a profiler marks fewer instructions than a trace function needs
assert lines == [5, 6, 5, 7], lines

with cProfile.Profile() as profile:
    subject([])
counts = {getattr(entry.code, "co_name", entry.code): entry.callcount for entry in profile.getstats()}
assert counts["subject"] == 1 and counts["<method 'append' of 'list' objects>"] == 6, counts

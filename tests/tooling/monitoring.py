"""sys.monitoring reports each event, in hot code and in other threads, and heeds DISABLE."""
import dis
import sys
import threading

from support import raises

M, E, TOOL = sys.monitoring, sys.monitoring.events, 4


def numbers(n):
    yield from range(n)


def subject(n):
    for i in numbers(n):
        if i:
            abs(i)
    try:
        int("x")
    except ValueError:
        return -1


def record(names, run, code=None, result=None):
    seen = []
    for name in names:
        def callback(source, place, *details, name=name):
            if source in (subject.__code__, numbers.__code__):
                seen.append(place - source.co_firstlineno if name == "LINE" else name)
                return result

        M.register_callback(TOOL, getattr(E, name), callback)
    events = sum(getattr(E, name) for name in names)
    M.set_local_events(TOOL, code, events) if code else M.set_events(TOOL, events)
    run()
    M.clear_tool_id(TOOL)
    return seen


def in_thread():
    thread = threading.Thread(target=subject, args=(0,))
    thread.start()
    thread.join()


OPERATIONS = {instruction.opname for instruction in dis.get_instructions(subject)}
with raises(ValueError, "tool 4 is not in use"):
    M.set_events(TOOL, E.LINE)
M.use_tool_id(TOOL, "test")
for _ in range(3000):
    subject(2)

assert record(["LINE"], lambda: subject(2), subject.__code__) == [1, 2, 1, 2, 3, 1, 4, 5, 6, 7]
assert record(["LINE"], lambda: subject(9), subject.__code__, M.DISABLE) == [1, 2, 1, 3, 4, 5, 6, 7]
assert record(["PY_START", "PY_RESUME", "PY_YIELD", "PY_RETURN"], lambda: subject(1)) == [
    "PY_START", "PY_START", "PY_YIELD", "PY_RESUME", "PY_RETURN", "PY_RETURN"]
assert record(["CALL", "C_RETURN", "C_RAISE", "EXCEPTION_HANDLED"], lambda: subject(0)) == [
    "CALL", "CALL", "C_RETURN", "CALL", "C_RAISE", "EXCEPTION_HANDLED"]
assert record(["BRANCH_LEFT", "BRANCH_RIGHT"], lambda: subject(1), subject.__code__) == [
    "BRANCH_LEFT", "BRANCH_LEFT" if "POP_JUMP_IF_TRUE" in OPERATIONS else "BRANCH_RIGHT", "BRANCH_RIGHT", "BRANCH_LEFT"]
assert "JUMP" in record(["JUMP"], lambda: subject(1), subject.__code__)
assert record(["PY_RETURN"], in_thread) == ["PY_RETURN", "PY_RETURN"]

with raises(ValueError, "Cannot disable PY_UNWIND events. Callback removed."):
    record(["PY_UNWIND"], lambda: subject(None), result=M.DISABLE)
M.free_tool_id(TOOL)
assert M.get_tool(TOOL) is None and subject(2) == -1

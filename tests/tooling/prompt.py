"""The prompt, in a pseudo-terminal: several lines, history, completion, colour, and wide characters."""
import os
import re
import subprocess
import sys
import tempfile
import termios
import unicodedata

UP, LEFT, BACKSPACE = "\x1bOA", "\x1bOD", "\x7f"
SEQUENCE = re.compile(r"\x1b\[([0-9;?]*)([A-Za-z@])|\x1b.|(.)", re.DOTALL)


def cursor_column(output):
    """Where a terminal's cursor is after some output."""
    column = 0
    for count, command, character in SEQUENCE.findall(output):
        if command in ("C", "D"):
            column += int(count or 1) * (1 if command == "C" else -1)
        elif character in ("\r", "\b"):
            column = 0 if character == "\r" else column - 1
        elif character >= " ":
            column += 2 if unicodedata.east_asian_width(character) == "W" else 1
    return column


def plain(output):
    return SEQUENCE.sub(r"\3", output)


def press(keys, until):
    """Types keys, and returns all output so far once the part after them satisfies a test or contains a text."""
    global received
    start = len(received)
    os.write(leader, keys.encode())
    while True:
        output, fresh = received.decode(errors="ignore"), received[start:].decode(errors="ignore")
        if until(output) if callable(until) else until in plain(fresh):
            return output
        received += os.read(leader, 4096)


def enter(keys, answer):
    """Types a statement, and waits for its answer and then for the next prompt."""
    start = len(plain(received.decode(errors="ignore")))
    return press(keys + "\r", lambda output: ">>> " in plain(output)[start:].partition(answer)[2])


with tempfile.TemporaryDirectory() as home:
    leader, follower = os.openpty()
    termios.tcsetwinsize(follower, (24, 80))
    history, received = os.path.join(home, "history"), b""
    environment = {**os.environ, "TERM": "xterm", "PYTHON_HISTORY": history, "PYTHON_COLORS": "1", "INPUTRC": os.devnull}
    with subprocess.Popen([sys.executable, "-q"], stdin=follower, stdout=follower, stderr=follower, env=environment, cwd=home) as child:
        os.close(follower)
        try:
            press("", ">>> ")
            output = enter("def multiply(n):\rreturn n * 2\r", "* 2")
            assert re.search(r"\x1b\[[0-9;]+mdef\x1b\[0m", output)
            enter("multi\t21)", "42")
            enter(UP + UP + BACKSPACE + "3\r", "* 3")  # the whole function comes back
            enter("multiply(21)", "63")

            press("ascii('한글')", lambda output: cursor_column(output) == len(">>> ascii('....')"))
            press(LEFT * 3, lambda output: cursor_column(output) == len(">>> ascii('.."))
            enter(BACKSPACE + "말", r"'\\ub9d0\\uae00'")

            assert "    '한글' + 1\r\n    ~~~~~~~^~~\r\n" in plain(enter("'한글' + 1", "TypeError"))
            if sys.implementation.name == "krait":
                assert "    '한글' 글자\r\n           ^^^^\r\n" in plain(enter("'한글' 글자", "SyntaxError"))
            os.write(leader, b"exit\r")
            assert child.wait() == 0
        finally:
            child.kill()
    os.close(leader)
    with open(history, encoding="utf-8") as saved:
        assert "ascii('말글')\n" in saved.read()

import os
import readline
import signal
import subprocess
import sys
import tempfile

PROGRAM = """
import readline
readline.parse_and_bind("tab: complete")
readline.set_completer(lambda text, state: [text + "ing", None][state])
for number in range(3):
    try:
        print(ascii(input(f"ready{number} ")))
    except BaseException as error:
        print(type(error).__name__)
"""


def read_until(fd, expected):
    seen = b""
    while expected not in seen:
        seen += os.read(fd, 1)


leader, follower = os.openpty()
environment = {**os.environ, "TERM": "xterm", "INPUTRC": os.devnull}
with subprocess.Popen([sys.executable, "-c", PROGRAM], stdin=follower, stdout=follower, env=environment) as child:
    os.close(follower)
    read_until(leader, b"ready0 ")
    os.write(leader, "edit\t\x01한 \r".encode())
    read_until(leader, rb"'\ud55c editing'")
    read_until(leader, b"ready1 ")
    os.write(leader, b"\x1b[A\x17again\r")
    read_until(leader, rb"'\ud55c again'")
    read_until(leader, b"ready2 ")
    child.send_signal(signal.SIGINT)
    read_until(leader, b"KeyboardInterrupt")
assert child.returncode == 0
os.close(leader)

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "history")
    for line in "abc":
        readline.add_history(line)
    readline.replace_history_item(1, "é")
    readline.set_history_length(2)
    readline.write_history_file(path)
    readline.append_history_file(1, path)
    readline.clear_history()
    readline.read_history_file(path)
    assert [readline.get_history_item(i) for i in (1, 2, 3)] == ["c", "c", None]

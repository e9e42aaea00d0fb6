import os
import signal
import subprocess
import sys

from support import raises


def shell(line, **options):
    return subprocess.run(line, shell=True, capture_output=True, text=True, **options)


result = shell("cat; echo $NAME >&2; exit 3", input="in", env={"NAME": "value"})
assert (result.stdout, result.stderr, result.returncode) == ("in", "value\n", 3)
assert shell("umask; pwd", umask=0o27, cwd="/").stdout == "0027\n/\n"

reader, writer = os.pipe()
os.set_inheritable(writer, True)
probe = f"test -e /proc/$$/fd/{writer}"
assert [shell(probe, **how).returncode for how in ({}, {"close_fds": False}, {"pass_fds": [writer]})] == [1, 0, 0]

with raises(FileNotFoundError, "[Errno 2] No such file or directory: 'no such program'"):
    subprocess.run(["no such program"])
with raises(FileNotFoundError, "[Errno 2] No such file or directory: '/no such folder'"):
    subprocess.run(["true"], cwd="/no such folder")
with raises(subprocess.TimeoutExpired):
    subprocess.run(["sleep", "1000"], timeout=0.01)

# Go would ignore the first of these and print its goroutines for the second.
for number in signal.SIGUSR1, signal.SIGQUIT:
    program = f"import posix, resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); posix.kill(posix.getpid(), {number:d})"
    child = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert child.returncode == -number and b"goroutine" not in child.stderr

# Krait starts under any limit on descriptors that leaves it a few.
for limit in 16, 24, 25, 26:
    assert subprocess.run(["sh", "-c", f'ulimit -n {limit} && exec "$0" -c pass', sys.executable]).returncode == 0

# A number that fstat finds free can be given to dup2, even among those that Go uses.
probing = """
import os, select
select.select([], [], [], 0.001)
for fd in range(3, 60):
    try:
        os.fstat(fd)
    except OSError:
        os.dup2(0, fd)
for fd in range(3, 60):
    os.close(fd)
select.select([], [], [], 0.001)
"""
assert subprocess.run([sys.executable, "-c", probing]).returncode == 0

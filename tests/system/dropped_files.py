"""What a program can see of files that it never closes."""

import gc
import io
import os
import resource
import subprocess
import tempfile
import warnings

from support import raises

warnings.simplefilter("ignore", ResourceWarning)

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "note")
    open(path, "w").write("read")
    assert open(path).read() == "read"
    open(path, "w").write("measured")
    assert os.path.getsize(path) == 8
    open(path, "w").write("for a child")
    assert subprocess.check_output(["cat", path]) == b"for a child"

# Nothing is allocated while this waits for the end of a pipe.
reader, writer = os.pipe()
exec("def send(fd): open(fd, 'w').write('through a pipe')", library := {"__name__": "library"})
library["send"](writer)
with open(reader) as file:
    assert file.read() == "through a pipe"

resource.setrlimit(resource.RLIMIT_NOFILE, (64, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
for _ in range(200):
    assert open(os.devnull).read() == ""


# A collection closes a dropped file even while its output is still buffered.
def drop_a_writer(raw):
    io.BufferedWriter(raw).write(b"pending")


raw = io.FileIO("buffered", "w")
drop_a_writer(raw)
gc.collect()
assert raw.closed


# A closed file needs no finalising, until it is opened again.
def drop_a_reopened_file():
    file = io.FileIO(os.devnull)
    file.close()
    gc.collect()
    file.__init__(os.devnull)
    return file.fileno()


fd = drop_a_reopened_file()
gc.collect()
with raises(OSError):
    os.fstat(fd)

import errno
import mmap
import os
import stat
import tempfile

from support import raises

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.mkdir("inner", 0o750)
    fd = os.open(b"caf\xe9", os.O_RDWR | os.O_CREAT, 0o600)
    assert os.write(fd, b"abcdef") == 6 and not os.get_inheritable(fd)
    os.symlink("inner", "link")
    assert sorted(os.listdir()) == ["caf\udce9", "inner", "link"]
    assert stat.filemode(os.stat("caf\udce9").st_mode) == "-rw-------"
    kinds = {e.name: (e.is_dir(), e.is_dir(follow_symlinks=False), e.is_symlink()) for e in os.scandir()}
    assert kinds["link"] == (True, False, True) and kinds["inner"] == (True, True, False)

    os.utime(fd, ns=(1, 2_000_000_003))
    status = os.fstat(fd)
    assert (status.st_mtime_ns, status[stat.ST_MTIME], status.st_size) == (2_000_000_003, 2, 6)

    with mmap.mmap(fd, 0) as memory:
        memory[::2] = b"XYZ"
        assert memory.find(b"Y") == 2
    assert os.pread(fd, 4, 1) == b"bYdZ"
    with raises(ValueError, "mmap closed or invalid"):
        memory[0]
    os.close(fd)

    with raises(FileNotFoundError, "[Errno 2] No such file or directory: 'a' -> 'b'"):
        os.rename("a", "b")
    with raises(TypeError, "stat: path should be string, bytes, os.PathLike or integer, not list"):
        os.stat([])
    with raises(ValueError, "mkdir: embedded null character in path"):
        os.mkdir("a\0")
    os.chdir("/")

# The low descriptors are the program's, and closing all the others does no harm.
reader, writer = os.pipe()
assert all(os.get_inheritable(fd) for fd in range(3, writer) if fd != reader)
os.set_blocking(reader, False)
with raises(BlockingIOError):
    os.read(reader, 1)
os.closerange(3, 1000)
with raises(OSError) as caught:
    os.read(reader, 1)
assert caught.exception.errno == errno.EBADF
assert os.system("exit 3") == 3 << 8

for path, normal in {"": ".", "//a/../..": "//", "///a/./b/": "/a/b", "a/../../b": "../b"}.items():
    assert os.path.normpath(path) == normal

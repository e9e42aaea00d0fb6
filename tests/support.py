"""Helpers for the test programs in the folders beside this file."""


class raises:
    """Checks that a block raises kind and, if message is given, that str() of it equals message.

    The exception is kept as the attribute `exception`.
    """

    def __init__(self, kind, message=None):
        self.kind = kind
        self.message = message
        self.exception = None

    def __enter__(self):
        return self

    def __exit__(self, kind, exception, traceback):
        if kind is None:
            raise AssertionError(f"expected {self.kind!r}, but nothing was raised")
        if not issubclass(kind, self.kind):
            return False
        if self.message is not None and str(exception) != self.message:
            raise AssertionError(f"expected the message {self.message!r}, not {str(exception)!r}")
        self.exception = exception
        return True


def c_library(source):
    """Builds a library with the C compiler, and loads it."""
    import ctypes
    import os
    import subprocess
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "library.so")
        command = [os.environ.get("CC", "gcc"), "-shared", "-fPIC", "-Wno-psabi", "-o", path, "-x", "c", "-"]
        subprocess.run(command, input=source, text=True, check=True)
        return ctypes.CDLL(path)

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

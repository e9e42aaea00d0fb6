from support import raises

log = []


class Manager:
    def __init__(self, name, suppress=False):
        self.name, self.suppress = name, suppress

    def __enter__(self):
        return self.name

    def __exit__(self, kind, value, traceback):
        log.append((self.name, kind))
        return self.suppress


def leave_everything():
    for item in [1, 2, 3]:
        with Manager("outer"), Manager("inner"):
            try:
                raise KeyError(item)
            except KeyError as error:
                if item == 1:
                    continue
                return error.args
            finally:
                log.append("finally")


assert leave_everything() == (2,)
assert log == ["finally", ("inner", None), ("outer", None)] * 2

with Manager("quiet", suppress=True):
    raise ValueError
assert log[-1] == ("quiet", ValueError)

try:
    raise ValueError
except ValueError as gone:  # noqa: F841
    pass
assert "gone" not in globals()

handled = []
with raises(ExceptionGroup) as caught:
    try:
        raise ExceptionGroup("all", [ValueError(1), TypeError(2), KeyError(3)])
    except* ValueError as group:
        handled.append(group.exceptions[0].args)
    except* TypeError:
        handled.append("type")
assert handled == [(1,), "type"]
assert [type(error) for error in caught.exception.exceptions] == [KeyError]


def leaky():
    yield next(iter(()))


with raises(RuntimeError, "generator raised StopIteration"):
    next(leaky())

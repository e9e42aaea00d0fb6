"""A program's own young objects die as soon as it drops them, as they would with reference counts."""
import gc
import sys
import weakref

log = []


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        log.append(self.name)


class Plain:
    def touch(self):
        return self


def names_and_holders():
    first = second = Noisy("named")
    del second
    assert log == []
    first = None
    assert log == ["named"] and first is None
    holder = {"key": Noisy("held")}
    holder.clear()
    assert log == ["named", "held"]


def weak_reference():
    item = Plain()
    reference = weakref.ref(item)
    del item
    assert reference() is None


def abandoned_generator():
    def rows():
        try:
            yield from range(9)
        finally:
            log.append("closed")

    log.clear()
    for row in rows():
        if row == 1:
            break
    log.append("after")
    assert log == ["closed", "after"]


def hidden_references():
    """Neither a finished call nor an inline cache keeps anything from an explicit collection."""

    class Local(Plain):
        pass

    item = Local()
    references = [weakref.ref(item), weakref.ref(Local)]
    item.touch()
    item.__reduce_ex__(2)
    del item, Local
    gc.collect()
    return [reference() for reference in references]


# Machine code does not stop to look for dropped objects, and keeps the classes that it was compiled for.
if sys._xoptions.get("jit") != "eager":
    for case in names_and_holders, weak_reference, abandoned_generator:
        gc.collect()  # renews the allowance
        case()
    assert hidden_references() == [None, None]

# Nor does the lock of a container that was changed last.
holder = {"key": Plain()}
holder["other"] = None
reference = weakref.ref(holder["key"])
del holder
gc.collect()
assert reference() is None

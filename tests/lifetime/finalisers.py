"""An object is finalised once it is unreachable: never early, and only once."""
import gc
import weakref

log = []


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        log.append(self.name)


def collected():
    gc.collect()
    names = sorted(log)
    log.clear()
    return names


def cycles():
    a, b = Noisy("a"), Noisy("b")
    a.others, b.others = [b], {"a": (a,)}
    return weakref.ref(a, lambda _: log.append("callback"))


kept = Noisy("kept")
Noisy("plain")
assert collected() == ["plain"]
reference = cycles()
assert collected() == ["a", "b", "callback"] and reference() is None


def looped(name):
    item = Noisy(name)
    item.itself = item
    return item


# While it sorts, only Go holds the items.
items = sorted((looped(name) for name in "yx"), key=lambda item: collected() or item.name)
assert [item.itself.name for item in items] == ["x", "y"]
del items
assert collected() == ["x", "y"]


def suspended():
    try:
        yield
    finally:
        log.append("generator")


next(suspended())
assert collected() == ["generator"]


class Phoenix(Noisy):
    def __del__(self):
        super().__del__()
        saved.append(self)


saved = []
Phoenix("phoenix")
assert collected() == ["phoenix"] and saved.pop().name == "phoenix"
assert collected() == [] and weakref.proxy(kept).name == "kept"

"""A suspended generator does not keep what it last yielded."""
import gc
import weakref


class Item:
    pass


def drain(items):
    while items:
        yield items.pop()


def relay(items):
    yield from drain(items)


for source in (drain, relay):
    for item in source([Item(), Item()]):
        reference = weakref.ref(item)
        del item
        gc.collect()
        assert reference() is None

"""In a large heap, what a finished expression left in a frame is let go without gc.collect."""
import weakref

references = []


def make():
    item = set()
    references.append(weakref.ref(item))
    return item


def ignore(*arguments):
    pass


def main():
    ballast = bytearray(40 << 20)
    ignore(1, 2, 3, 4, 5, 6, 7, 8, make())
    for _ in range(150):
        if references[0]() is None:
            return ballast
        bytearray(4 << 20)
    raise AssertionError("the argument is still alive")


main()

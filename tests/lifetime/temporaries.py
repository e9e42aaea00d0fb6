"""In a large heap, what a finished expression left in a frame is let go without gc.collect."""
import weakref

references, dead = [], []


def make():
    item = set()
    references.append(weakref.ref(item, dead.append))
    return item


def ignore(*arguments):
    pass


def main():
    ballast = bytearray(40 << 20)
    ignore(1, 2, 3, 4, 5, 6, 7, 8, make())
    for _ in range(600):
        if dead:  # to call the reference would keep the item through a collection under way
            return ballast
        bytearray(4 << 20)
    raise AssertionError("the argument is still alive")


main()

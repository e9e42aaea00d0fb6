from support import raises


def counter():
    count = 0

    def step():
        nonlocal count
        count += 1
        return count

    return step


step = counter()
assert (step(), step()) == (1, 2)


def shadowing(x):
    squares = [x * x for x in range(3)]
    readers = [lambda: x for x in "ab"]
    return x, squares, [read() for read in readers]


assert shadowing(7) == (7, [0, 1, 4], ["b", "b"])


def inner_variable_stays_inside(x):
    return [(y, lambda: x) for _ in "a" for y in [[x for x in "b"]] if x == 1], lambda: x


((made, read_inside),), read_outside = inner_variable_stays_inside(1)
assert (made, read_outside()) == (["b"], 1)


def restored_after_error(x):
    with raises(ZeroDivisionError):
        _ = [1 / x for x in (1, 0)]
    return x


assert restored_after_error("kept") == "kept"


def walrus(items):
    return any((last := item) > 1 for item in items), last


assert walrus([1, 2, 3]) == (True, 2)

level = "module"


class Body:
    level = "class"
    seen = [level for _ in range(1)]
    __private = 1

    def method(self):
        self.b = self.a = None
        return level, __class__, self.__private


assert Body.seen == ["module"] and not hasattr(Body, "_")
assert Body().method() == ("module", Body, 1) and Body._Body__private == 1
assert Body.__static_attributes__ == ("a", "b")


def maybe_bound(flag):
    if flag:
        value = 1
    return value


assert maybe_bound(True) == 1
with raises(UnboundLocalError):
    maybe_bound(False)


def nested():
    class Inner:
        def method(self):
            return lambda: None

    return Inner().method().__qualname__


assert nested() == "nested.<locals>.Inner.method.<locals>.<lambda>"


class Reserved:
    __classdict__: int


assert Reserved.__annotations__ == {"__classdict__": int}

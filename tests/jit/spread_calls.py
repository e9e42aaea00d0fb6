from support import raises


def listed(*args):
    return args


def spread(function, first, rest):
    return function(first, *rest)


def several(first, rest):
    return listed(first, *rest, first, *rest), [first, *rest], (*rest, first), listed(first, *rest, **{})


def method(text, rest):
    return text.replace("a", *rest)


for i in range(3000):
    rest = tuple(range(i % 12)) if i < 2500 else list(range(i % 3))
    assert spread(listed, i, rest) == (i, *rest)
    assert several(i, rest) == (2 * (i, *rest), [i] + list(rest), tuple(rest) + (i,), (i,) + tuple(rest))
    assert method("banana", ("o", i % 2)) == ["banana", "bonana"][i % 2]
with raises(TypeError, "Value after * must be an iterable, not int"):
    spread(listed, 1, 2)
with raises(TypeError):
    method("banana", ())


def bound(items):
    add = items.append
    add(1)
    return add


for _ in range(3000):
    items = []
    add = bound(items)
    add(2)
    assert items == [1, 2] and add.__self__ is items

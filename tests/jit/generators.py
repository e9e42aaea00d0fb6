"""Generators that machine code resumes, or has inlined into their consumer, behave like any other."""
from support import raises

HOT = 3000


def total(items):
    return sum(item for item in items)


def has_large(items):
    return any(item > 100 for item in items)


for warm_up in ([1, 2, 3], [0.1] * 10):
    for _ in range(HOT):
        total(warm_up)
    for items in ([], [1, 2.5, 3], [0.1] * 10, [1e100, 1.0, -1e100], [0.1, 2**70, 0.2], [2**61 - 1] * 9, [0.5, 1j], [1e308] * 2):
        assert repr(total(items)) == repr(sum(items)), items
    with raises(TypeError):
        total([*warm_up, "text"])


class Vague:
    def __gt__(self, other):
        return []


for _ in range(HOT):
    assert not has_large([1, 2, 3]) and has_large([1, 200, None])
assert has_large([1, 2.5, Vague(), 101, None]) and not has_large([Vague()])


def accumulator():
    amount = 0
    while (step := (yield amount)) is not None:
        amount += step
    return amount


def delegate():
    while True:
        yield -(yield from accumulator())


outer = delegate()
for _ in range(HOT):
    assert [next(outer), outer.send(2), outer.send(3), next(outer)] == [0, 2, 5, -5]
assert [next(outer), outer.send(0.5)] == [0, 0.5]
assert outer.gi_yieldfrom.gi_frame.f_locals == {"amount": 0.5, "step": 0.5}
with raises(KeyError):
    outer.throw(KeyError())
assert outer.gi_frame is None


def finish(generator):
    next(generator)
    generator.send(4)
    try:
        next(generator)
    except StopIteration as stop:
        return stop.value


assert {finish(accumulator()) for _ in range(HOT)} == {4}


def reentrant():
    for i in range(HOT * 2):
        yield next(running) if i == HOT * 2 - 1 else i


running = reentrant()
with raises(ValueError, "generator already executing"):
    for _ in running:
        pass

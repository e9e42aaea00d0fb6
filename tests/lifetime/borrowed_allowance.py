"""Weak references that use up the allowance for prompt finalisation do not delay a __del__."""
import weakref

log = []


class Plain:
    pass


class Noisy:
    def __del__(self):
        log.append("finalised")


for _ in range(40):
    plain = Plain()
    reference = weakref.ref(plain)
    del plain

noisy = Noisy()
del noisy
assert log == ["finalised"]

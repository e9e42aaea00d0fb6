import copy
import operator

from support import raises

assert (operator.add(1, 2), operator.pow(2, 3), operator.neg(1), operator.le(1, 1), operator.index(True)) == (3, 8, -1, True, 1)
items = [1]
assert operator.iadd(items, (2, 1)) is items and operator.concat(items, [3]) == [1, 2, 1, 3]
assert (operator.countOf(items, 1), operator.indexOf(items, 2), operator.length_hint(iter(items))) == (2, 1, 3)
with raises(TypeError, "'int' object can't be concatenated"):
    operator.concat(1, 2)

assert operator.itemgetter(1)("ab") == "b" and operator.itemgetter(-1, 0)((1, 2)) == (2, 1)
getter = operator.attrgetter("real.imag", "imag")
assert copy.copy(getter)(1j) == (0.0, 1.0) and repr(getter) == "operator.attrgetter('real.imag', 'imag')"
caller = operator.methodcaller("split", ",", maxsplit=1)
assert copy.copy(caller)("a,b,c") == ["a", "b,c"] and repr(caller) == "operator.methodcaller('split', ',', maxsplit=1)"

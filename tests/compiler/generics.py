import typing

from support import raises

evaluated = []


def note(value):
    evaluated.append(value)
    return value


class Box[*Rest, T: note(int)]:
    size: note(float)
    if evaluated:
        never: int

    def get[U, **P = [str]](self, fallback: U = None) -> T | U: ...


type Pair[T] = note(tuple[T, T])

assert evaluated == []
Rest, T = Box.__type_params__
U, P = Box.get.__type_params__
assert T.__bound__ is int and evaluated == [int]
assert P.__default__ == [str] and not Rest.has_default()
assert Box.__annotations__ == {"size": float}
assert Box.__orig_bases__ == (typing.Generic[*Rest, T],)
assert Box.get.__annotations__ == {"fallback": U, "return": T | U}
assert repr(Pair[int]) == "Pair[int]" and Pair.__value__[int] == tuple[int, int]

assert repr(dict[str, list[T]]) == "dict[str, list[T]]"
assert dict[T, list[U]][int, str] == dict[int, list[str]]
assert tuple[int, *Rest][str, bytes] == tuple[int, str, bytes]
assert list[int]([1]) == [1] and list[int].__origin__ is list
with raises(TypeError, "list[int] is not a generic class"):
    list[int][str]

assert int | str == str | int and hash(int | str) == hash(str | int)
assert repr(int | None | (int | str)) == "int | None | str"
assert isinstance("", int | str) and (T | int)[int] is int
with raises(TypeError):
    int | 1
with raises(TypeError, "'typing.Union' object is not iterable"):
    iter(int | str)

width = 4
template = t"a{width + 1 !r:>{width}}{width}"
assert template.strings == ("a", "", "") and template.values == (5, 4)
assert repr(template.interpolations[0]) == "Interpolation(5, 'width + 1', 'r', '>4')"
assert (template + t"b").strings == ("a", "", "b") and len(list(template)) == 3

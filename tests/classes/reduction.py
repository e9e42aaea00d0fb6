"""What object tells pickle and copy."""
import copyreg

from support import raises


class Record:
    __slots__ = ("key", "__dict__")


record = Record()
assert record.__getstate__() is None
record.key, record.extra = 1, 2
assert record.__reduce_ex__(2) == (copyreg.__newobj__, (Record,), ({"extra": 2}, {"key": 1}), None, None)


class Row(list):
    def __getnewargs_ex__(self):
        return (1,), {"width": 2}


maker, arguments, state, items, _ = Row("ab").__reduce_ex__(4)
assert (maker, arguments, state, list(items)) == (copyreg.__newobj_ex__, (Row, (1,), {"width": 2}), None, ["a", "b"])
with raises(TypeError, "cannot pickle 'property' object"):
    property().__reduce_ex__(2)
assert Ellipsis.__reduce__() == "Ellipsis" and len.__reduce__() == "len" and str.upper.__reduce__() == (getattr, (str, "upper"))

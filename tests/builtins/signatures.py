"""Libraries such as toolz decide by its signature whether a builtin has been given enough arguments."""
import inspect
import operator
import types

for builtin, shown in [
    (map, "(function, iterable, /, *iterables, strict=False)"),
    (operator.call, "(obj, /, *args, **kwargs)"),
    (input, "(prompt='', /)"),
    (type.__prepare__, "(name, bases, /, **kwds)"),
    (object.__init_subclass__, "()"),
    (types.SimpleNamespace, "(mapping_or_iterable=(), /, **kwargs)"),
]:
    assert str(inspect.signature(builtin)) == shown, builtin

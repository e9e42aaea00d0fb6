"""help() has something to say about every builtin and its methods."""
import builtins
import inspect
import pydoc

for name, builtin in vars(builtins).items():
    if name.startswith("_") or not (inspect.isbuiltin(builtin) or inspect.isclass(builtin)):
        continue
    assert builtin.__doc__, name
    for method in vars(builtin).values() if inspect.isclass(builtin) else ():
        assert method.__doc__ or not inspect.isroutine(method), method

assert str(inspect.signature(sorted)) == "(iterable, /, *, key=None, reverse=False)"
assert str(inspect.signature(object)) == "()"
page = pydoc.plain(pydoc.render_doc(range))
assert "range(stop)" in page and "__getitem__(self, key, /)" in page and "self[key]" in page

"""Import attributes are right even when they are the first thing a program touches."""

import sys

name = sys.__spec__.name
loader_path = __loader__.path
finders = [finder.__name__ for finder in sys.meta_path]

import importlib.machinery as machinery  # noqa: E402

assert name == "sys" and loader_path == __file__
assert finders[-3:] == ["BuiltinImporter", "FrozenImporter", "PathFinder"]
assert type(sys.__spec__) is machinery.ModuleSpec and sys.__loader__ is machinery.BuiltinImporter
assert type(__loader__) is machinery.SourceFileLoader
assert "__getattr__" not in vars(sys)
assert repr(sys) == "<module 'sys' (built-in)>"

# What the native path makes equals what importlib would.
import importlib.util  # noqa: E402
import json.decoder  # noqa: E402
import os  # noqa: E402

for module, path in (json, None), (json.decoder, json.__path__):
    expected = machinery.PathFinder.find_spec(module.__name__, path)
    assert module.__spec__ == expected
    assert vars(module.__spec__).keys() == vars(expected).keys() | {"_initializing"}
    assert module.__cached__ == importlib.util.cache_from_source(module.__file__)
assert os.__spec__ == machinery.FrozenImporter.find_spec("os")

# The site builtins work, and importing site leaves sys.path alone.
sys.path.insert(0, "")
before = list(sys.path)
assert repr(exit) == "Use exit() or Ctrl-D (i.e. EOF) to exit"
import site  # noqa: E402

assert sys.path == before and type(help) is site._sitebuiltins._Helper

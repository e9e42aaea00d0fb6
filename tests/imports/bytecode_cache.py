"""Krait uses a cache file only if it is sound, current and from this build."""

import importlib.machinery
import importlib.util
import marshal
import os
import py_compile
import sys
import tempfile

folder = tempfile.TemporaryDirectory()
os.chdir(folder.name)
sys.path.insert(0, os.getcwd())
sys.dont_write_bytecode = False
with open("cached.py", "w") as file:
    file.write("origin = 'source'")
path = importlib.util.cache_from_source(os.path.abspath("cached.py"))


def read():
    with open(path, "rb") as file:
        return file.read()


def plant(data):
    with open(path, "wb") as file:
        file.write(data)


def imported():
    sys.modules.pop("cached", None)
    return __import__("cached").origin


def loaded():
    namespace = {}
    exec(importlib.machinery.SourceFileLoader("cached", os.path.abspath("cached.py")).get_code("cached"), namespace)
    return namespace["origin"]


assert imported() == "source"
genuine = read()
header, stamp = genuine[:16], genuine[-16:]
body = marshal.dumps(compile("origin = 'cache'", "elsewhere.py", "exec"))
other_stamp = stamp[:-1] + bytes([stamp[-1] ^ 1])

for load in imported, loaded:
    plant(header + body + stamp)
    assert load() == "cache"
    for unsound in header + body + other_stamp, b"\0" + header[1:] + body, header[:8] + bytes(8) + body, header[:9], b"":
        plant(unsound)
        assert load() == "source"
        assert read().startswith(header) and read().endswith(stamp)

for damaged in header + body[:-20], header + marshal.dumps("not code"):
    plant(damaged)
    assert imported() == "source"

py_compile.compile("cached.py", invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)
hashed = read()
assert hashed.endswith(stamp)
plant(hashed[:16] + body + stamp)
assert imported() == "cache"
with open("cached.py", "w") as file:
    file.write("origin = 'edited'")
assert imported() == "edited" and read()[4] == 3

os.remove(path)
sys.dont_write_bytecode = True
assert imported() == "edited" and not os.path.exists(path)

import importlib
import os
import sys
import tempfile
import threading
import zipfile

from support import raises


def write(**files):
    for name, text in files.items():
        path = name.replace("__init__", "INIT").replace("__", "/").replace("INIT", "__init__") + ".py"
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "w") as file:
            file.write(text)
    importlib.invalidate_caches()


folder = tempfile.TemporaryDirectory()
os.chdir(folder.name)
sys.path.insert(0, os.getcwd())
write(
    pkg____init__="__all__ = ['lazy']",
    pkg__lazy="from . import a\nfrom .sub.deep import top",
    pkg__a="from pkg import b",
    pkg__b="from pkg import a",
    pkg__sub____init__="",
    pkg__sub__deep="from .. import a as top",
    pkg__beyond="from ... import x",
    space__part="value = 1",
    broken="import sys; sys.tried = True; 1 / 0",
    swaps="import sys; sys.modules[__name__] = 42",
    early="import late; ready = True",
    late="from early import ready",
)

namespace = {}
exec("from pkg import *", namespace)
pkg = sys.modules["pkg"]
assert namespace["lazy"].top is pkg.a is pkg.a.b.a
assert __import__("pkg.sub.deep") is pkg and __import__("pkg.sub.deep", fromlist=["x"]) is pkg.sub.deep
assert (pkg.sub.__package__, pkg.sub.deep.__package__) == ("pkg.sub", "pkg.sub")
assert importlib.import_module("space.part").value == 1 and sys.modules["space"].__file__ is None
assert __import__("swaps") == 42

with raises(ImportError, "attempted relative import beyond top-level package"):
    __import__("pkg.beyond")
with raises(ModuleNotFoundError, "No module named 'pkg.a.b'; 'pkg.a' is not a package") as caught:
    __import__("pkg.a.b")
assert caught.exception.name == "pkg.a.b"
with raises(ImportError, f"cannot import name 'none' from 'pkg' ({pkg.__file__})"):
    exec("from pkg import none")
with raises(ImportError) as caught:
    __import__("early")
assert "partially initialized module 'early'" in str(caught.exception)
with raises(ZeroDivisionError):
    __import__("broken")
assert sys.tried and "broken" not in sys.modules
sys.modules["blocked"] = None
with raises(ModuleNotFoundError, "import of blocked halted; None in sys.modules"):
    __import__("blocked")

if sys.implementation.name == "krait":
    open("pkg/fast.abi3.so", "w").close()
    with raises(ImportError) as caught:
        exec("from pkg import fast")
    assert "binary extension" in str(caught.exception)

with zipfile.ZipFile("archive.zip", "w") as archive:
    archive.writestr("zipped/__init__.py", "from .inner import answer")
    archive.writestr("zipped/inner.py", "answer = 7")
sys.path.append("archive.zip")
assert __import__("zipped").answer == 7


# A hook sees every import, and so does a patched loader.
class Watcher:
    seen = []

    @classmethod
    def find_spec(cls, name, path, target=None):
        cls.seen.append(name)


write(watched="x = 1")
sys.meta_path.insert(0, Watcher)
importlib.machinery.SourceFileLoader.source_to_code = lambda self, data, path: compile(data + b"+ 1", path, "exec")
assert __import__("watched").x == 2 and Watcher.seen == ["watched"]
del importlib.machinery.SourceFileLoader.source_to_code, sys.meta_path[0]

# Threads run a module once, and none sees it half done. Importing each other does not deadlock.
write(
    slow="import sys, time; sys.runs.append(1); time.sleep(0.02); done = True",
    left="import sys; sys.barrier.wait(); import right; done = True",
    right="import sys; sys.barrier.wait(); import left; done = True",
)
sys.runs, sys.barrier, results = [], threading.Barrier(2), []
threads = [threading.Thread(target=lambda n=n: results.append(__import__(n).done)) for n in ["slow"] * 4 + ["left", "right"]]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert results == [True] * 6 and sys.runs == [1]

"""Several threads call random methods of one object, for each mutable built-in and native type.

Any Python error may come of that, but no crash, hang or SystemError. Arguments: [ROUNDS [SEED [NAME...]]]
"""
import array
import asyncio
import bz2
import codecs
import collections
import contextvars
import csv
import ctypes
import decimal
import functools
import hashlib
import hmac
import io
import itertools
import lzma
import mmap
import operator
import os
import pickle
import pyexpat
import queue
import random
import re
import sqlite3
import struct
import sys
import tempfile
import threading
import types
import warnings
import weakref
import zlib
from xml.etree import ElementTree

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 2
SEED = int(sys.argv[2]) if len(sys.argv) > 2 else 0
REPEATS = 20 if len(sys.argv) == 1 else 200
warnings.simplefilter("ignore")


class Plain:
    def method(self):
        return self


class Slotted:
    __slots__ = ("a", "b")


def counter():
    try:
        for _ in range(100):
            yield from range(3)
    finally:
        pass


def closure():
    cell = 0

    def function(a=1, *, b=2):
        return cell, a, b

    return function


def database():
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    return connection.execute("select 1 union select 2")


def on_file(mode, **options):
    descriptor, path = tempfile.mkstemp()
    os.unlink(path)
    return open(descriptor, mode, **options)


async def waits():
    await asyncio.sleep(0)


async def produces():
    yield 1


MAKERS = {
    "list": lambda: list(range(40)),
    "dict": lambda: dict.fromkeys(range(20)),
    "set": lambda: set(range(20)),
    "bytearray": lambda: bytearray(b"some text " * 9),
    "memoryview": lambda: memoryview(bytearray(64)),
    "instance": Plain,
    "slots": Slotted,
    "class": lambda: type("Changing", (Plain,), {}),
    "module": lambda: types.ModuleType("changing"),
    "namespace": types.SimpleNamespace,
    "function": closure,
    "cell": lambda: closure().__closure__[0],
    "property": lambda: property(closure()),
    "exception": lambda: UnicodeDecodeError("ascii", b"text", 0, 1, "reason"),
    "OSError": lambda: OSError(2, "reason", "name"),
    "generator": counter,
    "coroutine": waits,
    "async generator": produces,
    "frame locals": lambda: counter().gi_frame.f_locals,
    "list iterator": lambda: iter(list(range(500))),
    "reversed list": lambda: reversed(list(range(500))),
    "dict iterator": lambda: iter(dict.fromkeys(range(500)).items()),
    "set iterator": lambda: iter(set(range(500))),
    "str iterator": lambda: iter("aé€𝄞" * 100),
    "range iterator": lambda: iter(range(1 << 70, (1 << 70) + 500)),
    "zip": lambda: zip(enumerate("ab" * 200), map(str, range(400))),
    "array": lambda: array.array("i", range(40)),
    "deque": lambda: collections.deque(range(40)),
    "OrderedDict": lambda: collections.OrderedDict.fromkeys(range(20)),
    "defaultdict": lambda: collections.defaultdict(list),
    "BytesIO": lambda: io.BytesIO(b"line\n" * 20),
    "StringIO": lambda: io.StringIO("líne\n" * 20),
    "TextIOWrapper": lambda: io.TextIOWrapper(io.BytesIO("líne\n".encode() * 20), "utf-8"),
    "BufferedRandom": lambda: io.BufferedRandom(io.BytesIO(b"line\n" * 20), 16),
    "text file": lambda: on_file("w+"),
    "FileIO": lambda: on_file("w+b", buffering=0),
    "newline decoder": lambda: io.IncrementalNewlineDecoder(None, True),
    "multibyte decoder": codecs.getincrementaldecoder("shift_jis"),
    "multibyte encoder": codecs.getincrementalencoder("iso2022_jp"),
    "mmap": lambda: mmap.mmap(-1, 200),
    "partial": lambda: functools.partial(closure(), b=3),
    "lru_cache": lambda: functools.lru_cache(4)(closure()),
    "Random": lambda: random.Random.__base__(),
    "sha256": hashlib.sha256,
    "blake2b": hashlib.blake2b,
    "hmac": lambda: hmac.new(b"key", digestmod="sha1"),
    "zlib": zlib.compressobj,
    "unzlib": zlib.decompressobj,
    "bz2": lambda: bz2.BZ2Compressor(1),
    "unbz2": bz2.BZ2Decompressor,
    "unlzma": lzma.LZMADecompressor,
    "Struct": lambda: struct.Struct("ii"),
    "unpack iterator": lambda: struct.iter_unpack("b", bytearray(500)),
    "csv reader": lambda: csv.reader(['a,"b', 'c",d'] * 200),
    "csv writer": lambda: csv.writer(io.StringIO()),
    "Pickler": lambda: pickle.Pickler(io.BytesIO()),
    "Unpickler": lambda: pickle.Unpickler(io.BytesIO(pickle.dumps([{"a": (1, "b")}] * 9) * 50)),
    "decimal Context": decimal.Context,
    "Context": contextvars.copy_context,
    "ContextVar": lambda: contextvars.ContextVar("name"),
    "local": threading.local,
    "SimpleQueue": queue.SimpleQueue,
    "weak dict": weakref.WeakKeyDictionary,
    "Future": lambda: asyncio.Future(loop=LOOP),
    "cursor": database,
    "Element": lambda: ElementTree.fromstring("<a x='1'><b/><c>text</c></a>"),
    "TreeBuilder": ElementTree.TreeBuilder,
    "expat": pyexpat.ParserCreate,
    "re scanner": lambda: re.compile("a|é").scanner("aé" * 300),
    "ctypes array": ctypes.c_int * 9,
    "tee": lambda: itertools.tee(range(500))[0],
    "groupby": lambda: itertools.groupby("aabbb" * 100),
    "chain": lambda: itertools.chain.from_iterable(["ab", "c"] * 200),
    "cycle": lambda: itertools.islice(itertools.cycle("abc"), 500),
    "product": lambda: itertools.product(range(8), repeat=3),
    "combinations": lambda: itertools.combinations(range(12), 3),
    "batched": lambda: itertools.batched(itertools.pairwise(itertools.accumulate(range(900))), 2),
}
LOOP = asyncio.new_event_loop()

# These wait, grow without bound, or act on more than the object.
AVOIDED = {
    "__class__", "__del__", "__dir__", "__doc__", "__imul__", "__init_subclass__", "__subclasshook__", 
    "SimpleQueue.get", "FileIO.__init__", "FileIO.fileno", "mmap.madvise", "Future.get_loop",
}
# After these most objects refuse everything, so they come seldom.
FINAL = {"close", "detach", "release", "__exit__", "__init__", "throw"}


def argument(rng, target):
    return rng.choice([
        0, 1, 2, -1, 7, 33, 2.5, None, "a", "b", "é", "<a>", b"a", b"\x82", b"several bytes " * 3, (1, 2), [3] * 20, ["a", None],
        {1, 2, 30}, {"a": 1}, slice(2, 9), slice(None, None, 2), slice(None), Plain, closure(), target,
    ])


def choose_step(rng, target, names):
    name = rng.choice(names)
    # An object that is extended with itself would double again and again.
    other = None if "extend" in name or name in ("__iadd__", "__setitem__", "write", "writelines", "frombytes") else target
    arguments = [argument(rng, other) for _ in range(rng.choice([0, 1, 1, 2, 2, 3]))]
    if name in FINAL and rng.random() > 0.2 or rng.random() < 0.1:
        return rng.choice([repr, operator.length_hint, lambda v: list(itertools.islice(v, 50)), bytes, vars]), [target]
    if callable(getattr(type(target), name, None)):
        return operator.methodcaller(name, *arguments), [target]
    return rng.choice([(getattr, [target, name]), (setattr, [target, name, *arguments[:1]]), (delattr, [target, name])])


def hammer(label, make):
    rng, failures = random.Random(SEED), []
    names = [name for name in [*dir(make()), "a", "b", "__name__", "__dict__", "__bases__"] if name not in AVOIDED and f"{label}.{name}" not in AVOIDED]
    names += [name for name in names if name not in dir(object)] * 2

    def works(step):
        try:
            step[0](*step[1])
        except SystemError as error:
            failures.append(error)
        except BaseException:
            return False
        return True

    def choose_steps(target):
        """Most calls with random arguments are refused at once, and those cannot race."""
        steps = [choose_step(rng, target, names) for _ in range(30)]
        return [step for step in steps if works(step)] or steps

    def run(plans):
        for steps, finished in zip(plans, progress):
            ready.wait()
            # Waking takes longer than the work, so each goes on until the others have had their share, within reason.
            for turn in range(10 * REPEATS):
                for step in steps:
                    works(step)
                if turn == REPEATS:
                    finished.append(True)
                elif len(finished) == ready.parties:
                    break

    def note_panic(report):
        if report.exc_type is SystemError:
            failures.append(report.exc_value)
            ready.abort()

    targets, ready = [make() for _ in range(ROUNDS)], threading.Barrier(3)
    progress, sys.unraisablehook = [[] for _ in targets], note_panic
    threads = [threading.Thread(target=run, args=([choose_steps(target) for target in targets],)) for _ in range(ready.parties)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if failures:
        raise ExceptionGroup(label, failures[:1])


for label in sys.argv[3:] or MAKERS:
    hammer(label, MAKERS[label])
LOOP.close()

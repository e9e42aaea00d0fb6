"""What the fuzzers check. Each check_NAME takes any bytes, and seed_NAME returns some to start from."""
import _sre
import ast
import codecs
import collections
import contextlib
import io
import marshal
import opcode
import pickle
import re
import struct
import types
import warnings
import xml.etree.ElementTree as ET

warnings.simplefilter("ignore")

PROGRAMS = [
    "def f(a, /, b=1, *c, d: int = 2, **e):\n    return [x * b for x in c if x] or {**e}\nf(1, 2, 3)",
    "class C[T](metaclass=type):\n    x: T = 0\n    def m(self): return super().m, lambda: __class__\ntype A[*T] = C",
    "def g(n):\n    try:\n        yield from (i for i in range(n))\n    except* ValueError as e:\n        raise\n    finally:\n        del n\n[*g(2)]",
    "async def h(a):\n    async with a as b, a:\n        async for c in b: await c\n        else: return\nh(1).send(None)",
    "match x := [1, {'k': 2.5}]:\n    case [int(a) | str(a), {'k': b, **r}] if a: y = f'{a!r:>{b}} {x=}' + t'{a}'.strings[0]\n    case _: pass",
    "a, *b = b'\\x00' b'c', 1_0j, -0x1f ** 2, r'\\N', '\\N{DASH}' if 0 else ...\nwhile a < 1 <= b: a += 1; continue\nassert not b[::2], b",
]
FUNCTIONS = """
def loop(a, b):
    for item in a:
        b = b + item if item else [x for x in a]
    return {b: f"{b:>4}"}, b.real, len(a, *a, key=b)
def handle(a, b):
    try:
        with a as c:
            del b
    except (TypeError, ValueError) as c:
        return c
def resume(a, b):
    c = yield a
    yield from (lambda: (b, c))()
async def wait(a, b):
    async for c in a:
        match await c:
            case [int(b), {"k": a}]: pass
"""
VALUES = [None, True, -1, 2**40, -10**30, 1.5, 2j, "text", "é\ud800", b"bytes", (1, (2,)), [[], {"k": {3}}], frozenset("ab")]


def seed_parser():
    return [program.encode() for program in PROGRAMS] + [b"# coding: latin-1\n'\xe9'", b"if 1:\n\tpass\n        pass", b"(" * 250]


def check_parser(data):
    """What compiles also compiles from its tree, passes the verifier as code from outside, and runs."""
    try:
        code = compile(data, "<fuzz>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    compile(ast.parse(data), "<fuzz>", "exec")
    try:
        exec(marshal.loads(marshal.dumps(code)), {"__builtins__": {"__build_class__": __build_class__, "range": range, "int": int}, "__name__": "m"})
    except SystemError:
        raise
    except BaseException:
        pass


def samples():
    return [code for code in compile(FUNCTIONS, "<sample>", "exec").co_consts if isinstance(code, types.CodeType)]


SAMPLES = samples()
CACHES = [opcode._inline_cache_entries.get(name, 0) for name in opcode.opname]


def seed_bytecode():
    return [bytes([i, len(code.co_exceptiontable)]) + code.co_exceptiontable
            + b"".join(code.co_code[at:at + 2] for at in range(0, len(code.co_code), 2) if code.co_code[at])
            for i, code in enumerate(SAMPLES)]


def check_bytecode(data):
    """The input chooses a sample, and replaces its handlers and its instructions, whose caches are put in here."""
    if len(data) < 2:
        return
    table, rest = data[2:2 + data[1]], data[2 + data[1]:]
    instructions = b"".join(rest[at:at + 2] + bytes(2 * CACHES[rest[at]]) for at in range(0, len(rest) - 1, 2))
    for first in [0, 1], contextlib.nullcontext():
        with contextlib.suppress(BaseException):
            code = SAMPLES[data[0] % len(SAMPLES)].replace(co_code=instructions, co_exceptiontable=table)
            result = types.FunctionType(code, {"__builtins__": {"len": len, "int": int, "TypeError": TypeError, "ValueError": ValueError}})(first, 2)
            repr(result)
            result.send(None)
            result.send(1)
            result.throw(ValueError())


def seed_marshal():
    return [marshal.dumps(VALUES, version) for version in (0, 5)] + [marshal.dumps([slice(1), SAMPLES[2], SAMPLES[2]])]


def check_marshal(data):
    try:
        value = marshal.loads(data)
    except (EOFError, ValueError, TypeError, SystemError, RecursionError, MemoryError):
        return
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        repr(value)
        marshal.dumps(value)
        hash(value)


class Record:
    pass


class Unpickler(pickle.Unpickler):
    """Finds only harmless classes."""

    def find_class(self, module, name):
        return {cls.__name__: cls for cls in (Record, complex, set, frozenset, bytearray, collections.OrderedDict)}[name]


def seed_pickle():
    record = Record()
    record.values = [record, VALUES[:6], "é", (1, 2, 3, 4), {"k": bytearray()}, collections.OrderedDict(a=1)]
    return [pickle.dumps(record, protocol) for protocol in (2, 5)] + [pickle.dumps(VALUES[:6], 0), pickle.dumps(VALUES)]


def check_pickle(data):
    try:
        value = Unpickler(io.BytesIO(data)).load()
    except SystemError:
        raise
    except Exception:
        return
    with contextlib.suppress(pickle.PicklingError, RecursionError, TypeError):
        pickle.dumps(value)


def seed_regex():
    return [case.encode() for case in [
        "\\b(\\w+)@([a-z.]+)$\nto ada@x.org", "(?i)(?:ab|cé)*?(?<!x)\\d{2,3}+\nABcé123", "(['\"]).*?\\1|(?>a+)(?(1)b|c)\n'aac'",
        "(?m)^(?=[^\\s])(a|)+\\B(?!b)\nb\naac", "\n\x0e\x04\x00\x00\x00\x18\x06\x00\x05\x10a\x01\x11\x00\x0b\x00\x01"]]


def check_regex(data):
    """A search finds what trying every start does. With no pattern, the subject is also taken as the engine's codes."""
    source, _, subject = data.decode(errors="replace").partition("\n")
    try:
        if not source:
            forged = _sre.compile("", 0, list(map(ord, subject)), 2, {}, ())
            forged.findall(subject)
            return
        pattern = re.compile(source)
    except (re.PatternError, RuntimeError, OverflowError, ValueError):
        return
    tried = next(filter(None, (pattern.match(subject, start) for start in range(len(subject) + 1))), None)
    found = pattern.search(subject)
    assert (found and found.regs) == (tried and tried.regs)
    pattern.sub("-", subject)
    pattern.fullmatch(subject)


def seed_struct():
    return [b"<2hIq?3s5pe|" + bytes(range(40)), b"@bPnx0ldfcDF|" + b"\xff" * 80, b"!9223372036854775807Q|"]


def check_struct(data):
    """What has been unpacked can be packed, and unpacks to the same."""
    layout, _, packed = data.partition(b"|")
    try:
        values = struct.unpack_from(layout, packed)
    except (struct.error, ValueError):
        return
    assert repr(struct.unpack(layout, struct.pack(layout, *values))) == repr(values)


ENCODINGS = """utf-8 utf-16 utf-16-be utf-32 utf-7 latin-1 ascii cp1252 unicode_escape raw_unicode_escape shift_jis euc_jp euc_jisx0213
shift_jisx0213 iso2022_jp_2 iso2022_jp_2004 iso2022_kr euc_kr cp949 johab gb18030 hz big5hkscs""".split()
HANDLERS = ["strict", "replace", "ignore", "backslashreplace", "surrogateescape", "surrogatepass"]


def seed_codecs():
    return [bytes([i, i]) + "a+\\é東京 가か\u309a😀".encode(name, "ignore") for i, name in enumerate(ENCODINGS)]


def check_codecs(data):
    """Decoding a byte at a time gives what decoding all at once does, and any text can be given to the encoder."""
    if len(data) < 2:
        return
    name, errors, data = ENCODINGS[data[0] % len(ENCODINGS)], HANDLERS[data[1] % len(HANDLERS)], data[2:]
    with contextlib.suppress(UnicodeError):
        data.decode("utf-8", "surrogateescape").encode(name, errors)
    with contextlib.suppress(UnicodeError):
        whole = data.decode(name, errors)
        assert len(whole) == len([*whole])
        whole.encode(name, errors)
        decoder = codecs.getincrementaldecoder(name)(errors)
        pieces = "".join(decoder.decode(data[i:i + 1], i == len(data) - 1) for i in range(len(data)))
        assert pieces == whole or errors != "strict" or name == "unicode_escape"  # its octal escapes have no end mark


def seed_xml():
    return [b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x<b/>"><!ATTLIST a k ID "d"><!ELEMENT a (b|c)*>]><a>&e;&#233;<![CDATA[<]]></a>',
            b'<a xmlns="u" xmlns:n="v" n:k="&lt;"><!--c--><?p d?>\r\n<n:b/>\xc3\xa9</a>', "<a>é</a>".encode("utf-16")]


def check_xml(data):
    """Parsing a byte at a time gives what parsing all at once does."""
    try:
        whole = ET.fromstring(data)
    except (ET.ParseError, LookupError, ValueError):
        return
    pieces = ET.fromstringlist(data[i:i + 1] for i in range(len(data)))
    assert [(e.tag, e.attrib, e.text, e.tail) for e in whole.iter()] == [(e.tag, e.attrib, e.text, e.tail) for e in pieces.iter()]

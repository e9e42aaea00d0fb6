import importlib
import sys
import tempfile
from pathlib import Path

from support import raises

SOURCE = 'def 가(x):\n\t"""a\n\tb"""\n\treturn x + \\\n\t  1\n\f\nresult = "한", 가.__doc__, 가(1)'

with tempfile.TemporaryDirectory() as folder:
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = True

    def load(data):
        Path(folder, "saved.py").write_bytes(data)
        sys.modules.pop("saved", None)
        importlib.invalidate_caches()
        return importlib.import_module("saved")

    for encoding in "utf-8", "utf-8-sig", "cp949", "euc-kr":
        header = "" if encoding.startswith("utf") else f"#!/bin/python\n# coding: {encoding}\n"
        for newline in "\n", "\r\n", "\r":
            for ending in "", "\n":
                data = (header + SOURCE + ending).replace("\n", newline).encode(encoding)
                assert load(data).result == ("한", "a\nb", 2), (encoding, newline, ending)

    with raises(SyntaxError, "source code string cannot contain null bytes"):
        load(SOURCE.encode("utf-16"))
    with raises(SyntaxError) as caught:
        load(b'x = "\xe9"\n')
    assert caught.exception.msg.startswith("Non-UTF-8 code starting with '\\xe9' on line 1,")

"""Write the tables of the East Asian codecs from the answers that CPython 3.14 gives.

Run it with CPython from the repository root: python3.14 tools/cjkgen/cjkgen.py
The format is described in internal/text/cjk/table.go.
"""

import contextlib
import gzip
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

TABLES = Path("internal/text/cjk/tables")

# Each encoding, after the one that its table is stored as changes to.
BASES = {
    "gb2312": "",
    "gbk": "gb2312",
    "gb18030": "gbk",
    "big5": "",
    "cp950": "big5",
    "big5hkscs": "big5",
    "euc_kr": "",
    "cp949": "euc_kr",
    "johab": "",
    "shift_jis": "",
    "cp932": "shift_jis",
    "shift_jis_2004": "shift_jis",
    "shift_jisx0213": "shift_jis_2004",
    "euc_jp": "",
    "euc_jis_2004": "euc_jp",
    "euc_jisx0213": "euc_jis_2004",
    "iso2022_kr": "",
    "iso2022_jp": "",
    "iso2022_jp_1": "iso2022_jp",
    "iso2022_jp_2": "iso2022_jp_1",
    "iso2022_jp_ext": "iso2022_jp_1",
    "iso2022_jp_2004": "iso2022_jp",
    "iso2022_jp_3": "iso2022_jp_2004",
}

DECODES, ENCODES, REMOVES = 1, 2, 4
DOUBLE_BYTE, SINGLE_SHIFT = 0x80, 1 << 24
DESIGNATED = re.compile(rb"\x1b(\$?)[()]?([@-Z])\x0e?(..?)(?:\x0f|\x1b\(B)", re.DOTALL)


@dataclass
class Table:
    sizes: bytearray = field(default_factory=lambda: bytearray(256))
    decoding: set[tuple[int, str]] = field(default_factory=set)
    encoding: set[tuple[int, str]] = field(default_factory=set)

    def try_decoding(self, name: str, code: int, data: bytes) -> None:
        # A single shift to a set that G2 cannot hold is a RuntimeError.
        with contextlib.suppress(UnicodeDecodeError, RuntimeError):
            self.decoding.add((code, data.decode(name)))

    def encodings(self, name: str) -> Iterator[tuple[str, bytes]]:
        """Yield each character and each known pair that can be encoded, with its bytes."""
        # Beyond the BMP, GB 18030 follows a rule.
        chars = map(chr, range(0x10000 if name == "gb18030" else 0x30000))
        for text in itertools.chain(chars, (text for _, text in self.decoding if len(text) == 2)):
            if data := text.encode(name, "ignore"):
                yield text, data


def is_incomplete(name: str, data: bytes) -> bool:
    try:
        data.decode(name)
    except UnicodeDecodeError as error:
        return error.reason.startswith("incomplete")
    return False


def observe_stateless(name: str) -> Table:
    table = Table()
    for lead in range(256):
        size = next(n for n in (1, 2, 3) if not is_incomplete(name, bytes([lead]).ljust(n, b"\xa1")))
        table.sizes[lead] = size
        for tail in itertools.product(range(256), repeat=size - 1):
            data = bytes([lead, *tail])
            table.try_decoding(name, int.from_bytes(data), data)
    for text, data in list(table.encodings(name)):
        if len(data) <= 4:  # longer ones are EUC-KR's spelled-out syllables, which follow a rule
            table.encoding.add((int.from_bytes(data), text))
        if len(data) == 4:
            table.try_decoding(name, int.from_bytes(data), data)
    return table


def observe_iso2022(name: str) -> Table:
    table = Table()
    for final, size in itertools.product(range(ord("@"), ord("Z") + 1), (1, 2)):
        escape = (b"\x1b(" if size == 1 else b"\x1b$(") + bytes([final])
        if escape.decode(name, "replace"):
            continue
        charset = final if size == 1 else final | DOUBLE_BYTE
        table.sizes[charset] = size
        for data in map(bytes, itertools.product(range(0x20, 0x80), repeat=size)):
            table.try_decoding(name, charset << 16 | int.from_bytes(data), escape + data)
        for byte in range(256 if size == 1 else 0):
            table.try_decoding(name, SINGLE_SHIFT | charset << 16 | byte, b"\x1b.%c\x1bN%c" % (final, byte))
    for text, data in list(table.encodings(name)):
        if match := DESIGNATED.fullmatch(data):
            charset = ord(match[2]) | (DOUBLE_BYTE if match[1] else 0)
            table.encoding.add((charset << 16 | int.from_bytes(match[3]), text))
    return table


def varint(number: int) -> bytes:
    """Return a signed number as Go's encoding/binary writes it."""
    rest = ~(number << 1) if number < 0 else number << 1
    data = bytearray()
    while rest >= 0x80:
        data.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*data, rest])


def records(decoding: set[tuple[int, str]], encoding: set[tuple[int, str]], action: int) -> Iterator[tuple[int, ...]]:
    for entry in sorted(decoding | encoding):
        code, text = entry
        directions = DECODES * (entry in decoding) | ENCODES * (entry in encoding)
        yield code, ord(text[0]), ord(text[1]) if text[1:] else 0, action | directions


def pack(table: Table, base_name: str, base: Table) -> bytes:
    data = bytearray(base_name.encode() + b"\n" + table.sizes)
    last_code = last_char = 0
    for code, first, second, action in itertools.chain(
        records(base.decoding - table.decoding, base.encoding - table.encoding, REMOVES),
        records(table.decoding - base.decoding, table.encoding - base.encoding, 0),
    ):
        data += b"".join(map(varint, (code - last_code, first - last_char, second, action)))
        last_code, last_char = code, first
    return gzip.compress(data, mtime=0)


def main() -> None:
    tables = {"": Table()}
    for name, base in BASES.items():
        tables[name] = observe_iso2022(name) if name.startswith("iso2022") else observe_stateless(name)
        (TABLES / f"{name}.gz").write_bytes(pack(tables[name], base, tables[base]))


if __name__ == "__main__":
    main()

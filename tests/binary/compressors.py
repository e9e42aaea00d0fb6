"""The compressors, fed a piece at a time."""
import bz2
import lzma
import random
import zlib
from compression import zstd

from support import raises

data = b"".join(b"%d squared is %d\n" % (n, n * n) for n in range(2000))
for module, decompressor, error in ((bz2, bz2.BZ2Decompressor, OSError), (lzma, lzma.LZMADecompressor, lzma.LZMAError),
                                    (zstd, zstd.ZstdDecompressor, zstd.ZstdError)):
    stream = module.compress(data)
    assert len(stream) < len(data) / 2 and module.decompress(stream * 2 + module.compress(b"")) == data * 2
    reader, rest, output = decompressor(), stream + b"more", b""
    while not reader.eof:
        size = 999 if reader.needs_input else 0
        piece, rest = reader.decompress(rest[:size], 5000), rest[size:]
        assert len(piece) <= 5000
        output += piece
    assert output == data and reader.unused_data + rest == b"more"
    with raises(EOFError):
        reader.decompress(b"")
    with raises(error):
        module.decompress(stream[:200] + b"damage" * 20 + stream[200:])

chain = [{"id": lzma.FILTER_DELTA, "dist": 2}, {"id": lzma.FILTER_LZMA2, "preset": 0}]
assert lzma.decompress(lzma.compress(data, lzma.FORMAT_RAW, filters=chain), lzma.FORMAT_RAW, filters=chain) == data
assert lzma.decompress(bytes.fromhex("5d00008000ffffffffffffffff00359c8846328aadee171620e0fffffcdbf000")) == b"krait, krait, krait"
words = zstd.ZstdDict(data[:1000], is_raw=True)
assert zstd.decompress(zstd.compress(data[:500], zstd_dict=words), words) == data[:500]

r = random.Random(3)
for sample in [b"", b"a", bytes(range(256)), *(b"x" * n + b"y" for n in (3, 4, 5, 259, 260, 20000)), r.randbytes(3000), data * 3]:
    stream = bz2.compress(sample, 1)
    assert bz2.decompress(stream) == sample
    for _ in range(30 if len(sample) < 5000 else 0):
        damaged = bytearray(stream)
        damaged[r.randrange(len(stream))] ^= 1 << r.randrange(8)
        try:
            assert bz2.decompress(damaged) == sample  # the bit was padding, or in a code that nothing used
        except (OSError, ValueError):
            pass

for level in range(1, 10):
    deflater = zlib.compressobj(level)
    start = deflater.compress(b"ab" * 25)
    stream = start + deflater.copy().flush()
    assert zlib.decompress(stream) == b"ab" * 25
    stream = start + deflater.compress(b"ab" * 25) + deflater.flush()
    assert zlib.decompress(stream) == b"ab" * 50 and len(stream) < 30

assert bz2.BZ2Decompressor().decompress(bz2.compress(data)[:-10]) == data
for level in -5, 1, 9, 10, 18, 22:
    assert zstd.decompress(zstd.compress(data[:500], level)) == data[:500]

"""bytes, bytearray and struct: packing records, then LZW, run lengths and a checksum."""
import struct
import sys

RECORD = struct.Struct("<IHd4s")


def pack(count: int, seed: int) -> bytes:
    out = bytearray()
    for i in range(count):
        seed = seed * 48271 % 2147483647
        out += RECORD.pack(i, seed % 7, seed % 16 / 4, (b"sale", b"void")[seed % 5 == 0])
        out.extend((seed % 3).to_bytes(2, "big"))
    return bytes(out)


def compress(data: bytes) -> list[int]:
    table = {bytes([i]): i for i in range(256)}
    codes, word = [], b""
    for i in range(len(data)):
        longer = word + data[i:i + 1]
        if longer in table:
            word = longer
        else:
            codes.append(table[word])
            table[longer] = len(table)
            word = data[i:i + 1]
    return [*codes, table[word]]


def expand(codes: list[int]) -> bytes:
    table = [bytes([i]) for i in range(256)]
    previous = table[codes[0]]
    pieces = [previous]
    for code in codes[1:]:
        entry = table[code] if code < len(table) else previous + previous[:1]
        pieces.append(entry)
        table.append(previous + entry[:1])
        previous = entry
    return b"".join(pieces)


def run_lengths(data: bytes) -> bytearray:
    out = bytearray()
    for byte in data:
        if out and out[-1] == byte and out[-2] < 255:
            out[-2] += 1
        else:
            out.append(1)
            out.append(byte)
    return out


def fletcher(data: memoryview) -> int:
    low = high = 0
    for byte in data:
        low = (low + byte) % 255
        high = (high + low) % 255
    return high << 8 | low


def main(scale: float) -> None:
    checksum = 0
    for seed in range(1, int(110 * scale) + 2):
        data = expand(compress(pack(2500, seed)))
        checksum += fletcher(memoryview(run_lengths(data)))
        for offset in range(0, len(data), RECORD.size + 2):
            _, kind, price, tag = RECORD.unpack_from(data, offset)
            checksum += int(kind * price) if tag == b"sale" else 0
    print(checksum)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)

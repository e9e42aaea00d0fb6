"""binascii, zlib and the hash functions."""
import binascii
import hashlib
import hmac
import zlib

from support import raises

data = bytes(range(256)) * 40
for encode, decode in ((binascii.b2a_base64, binascii.a2b_base64), (binascii.hexlify, binascii.unhexlify),
                       (binascii.b2a_uu, binascii.a2b_uu), (binascii.b2a_qp, binascii.a2b_qp)):
    for length in (0, 1, 2, 45):
        assert decode(encode(data[100:100 + length])) == data[100:100 + length]
assert binascii.a2b_base64("Y\nQ*==") == b"a" and binascii.crc_hqx(b"123456789", 0) == 0x31C3
with raises(binascii.Error, "Incorrect padding"):
    binascii.a2b_base64("YQ")

assert zlib.crc32(b"6789", zlib.crc32(b"12345")) == 0xCBF43926 and zlib.adler32(b"Wikipedia") == 0x11E60398
for wbits in (15, 9, -15, 31):
    stream, inflater, output = zlib.compress(data, wbits=wbits) + b"rest", zlib.decompressobj(wbits), b""
    while not inflater.eof:
        output += inflater.decompress(stream, 1000)
        stream = inflater.unconsumed_tail
    assert output == data and inflater.unused_data == b"rest"
with raises(zlib.error, "Error -3 while decompressing data: incorrect header check"):
    zlib.decompress(b"nonsense")

assert hashlib.sha256(b"abc").hexdigest().startswith("ba7816bf8f01cfea") and hashlib.shake_128().hexdigest(4) == "7f9c2ba4"
for name in sorted(hashlib.algorithms_guaranteed - {"shake_128", "shake_256"}):
    start = hashlib.new(name, data[:200])
    whole = start.copy()
    whole.update(data[200:])
    assert whole.digest() == hashlib.new(name, data).digest() != start.digest()
    assert hmac.new(b"key", data, name).copy().digest() == hmac.digest(b"key", data, name)
assert hmac.new(b"Jefe", b"what do ya want for nothing?", "md5").hexdigest() == "750c783e6ab0b503eaa86e310a5db738"
assert hashlib.pbkdf2_hmac("sha1", b"password", b"salt", 2).hex() == "ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957"

package hashlib

import (
	"encoding/hex"
	"fmt"
	"hash"

	"github.com/krait/krait/internal/object"
)

var (
	// The hash of a message so far.
	hashType = object.Define[digest]("_hashlib.HASH", nil, 0)

	// A hash whose digest can have any length.
	extendableType = object.Define[digest]("_hashlib.HASHXOF", hashType, 0)

	// The keyed hash of a message so far.
	hmacType = object.Define[digest]("_hashlib.HMAC", nil, 0)
)

type digest struct {
	object.Object
	object.Lock
	name  string
	state hash.Hash
}

// newDigest returns the hash of a message, which may be Null.
func newDigest(t *object.Thread, cls *object.Type, name string, state hash.Hash, message object.Value) (*digest, error) {
	d := object.New[digest](cls)
	d.name, d.state = name, state
	if message.IsNull() {
		return d, nil
	}
	return d, d.update(t, message)
}

// pollBytes is how much is hashed between polls, where other threads may get at the hash.
// The modules publish it under the name that CPython has for that size.
const (
	pollBytes     = 2048
	pollBytesName = "_GIL_MINSIZE"
)

// update adds bytes to the message.
//
//py:method HASH.update(data, /)
//py:method HMAC.update(msg)
func (d *digest) update(t *object.Thread, message object.Value) error {
	if message.Is(object.BytesType) {
		return d.write(t, object.Cast[object.Bytes](message).Data())
	} else if message.Kind() == object.KindStr {
		return object.TypeError.Errorf("Strings must be encoded before hashing")
	} else if !message.HasBuffer() {
		return object.TypeError.Errorf("object supporting the buffer API required")
	}
	buffer, err := t.GetBuffer(message, object.BufferSimple)
	if err != nil {
		return err
	}
	defer buffer.Release(t)
	return d.write(t, buffer.Data)
}

func (d *digest) write(t *object.Thread, data []byte) error {
	for ; len(data) >= pollBytes; data = data[pollBytes:] {
		d.state.Write(data[:pollBytes])
		if err := t.Poll(); err != nil {
			return err
		}
	}
	d.state.Write(data)
	return nil
}

// sum returns the digest of the message so far.
//
//py:method HASH.digest()
//py:method HMAC.digest()
func (d *digest) sum(t *object.Thread) *object.Bytes {
	return t.FinishBytes(d.state.Sum(object.ScratchBytes.Take(t)))
}

// hexSum returns the digest in hexadecimal.
//
//py:method HASH.hexdigest()
//py:method HMAC.hexdigest()
func (d *digest) hexSum(t *object.Thread) *object.Str {
	sum := d.state.Sum(object.ScratchBytes.Take(t))
	s, digits := t.AllocStr(2*len(sum), 2*len(sum))
	hex.Encode(digits, sum)
	object.ScratchBytes.PutBack(t, sum)
	return s
}

// squeeze returns the first length bytes of the digest of the message so far.
//
//py:method HASHXOF.digest(length)
func (d *digest) squeeze(t *object.Thread, length int) ([]byte, error) {
	if length < 0 {
		return nil, object.ValueError.Errorf("negative digest length")
	} else if length >= 1<<29 {
		return nil, object.OverflowError.Errorf("digest length is too large")
	}
	if err := t.Reserve(length); err != nil {
		return nil, err
	}
	sponge, output := d.state.(*shake).SHAKE, make([]byte, length)
	_, err := sponge.Read(output)
	return output, err
}

// hexSqueeze returns the first length bytes of the digest in hexadecimal.
//
//py:method HASHXOF.hexdigest(length)
func (d *digest) hexSqueeze(t *object.Thread, length int) (string, error) {
	output, err := d.squeeze(t, length)
	return hex.EncodeToString(output), err
}

// clone returns an independent hash of the same message.
//
//py:method HASH.copy()
//py:method HMAC.copy()
func (d *digest) clone(t *object.Thread) (*digest, error) {
	state, err := d.state.(hash.Cloner).Clone()
	if err != nil {
		return nil, err
	}
	return newDigest(t, d.Type(), d.name, state, object.Null)
}

// algorithmName is the name of the hash function.
//
//py:getter HASH.name
//py:getter HMAC.name
func (d *digest) algorithmName() string { return d.name }

// size is the length of the digest in bytes.
//
//py:getter HASH.digest_size
//py:getter HMAC.digest_size
func (d *digest) size() int { return d.state.Size() }

// blockSize is the length in bytes of the blocks that are hashed.
//
//py:getter HASH.block_size
//py:getter HMAC.block_size
func (d *digest) blockSize() int { return d.state.BlockSize() }

//py:slot HASH.__repr__
func (d *digest) repr() string {
	return fmt.Sprintf("<%s %s object @ %#x>", d.name, d.Type().MessageName(), d.Value().Bits())
}

//py:slot HMAC.__repr__
func (d *digest) keyedRepr() string {
	return fmt.Sprintf("<%s HMAC object @ %#x>", d.name[len(hmacPrefix):], d.Value().Bits())
}

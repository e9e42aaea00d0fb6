package hashlib

import (
	"crypto/hmac"
	"crypto/subtle"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"golang.org/x/crypto/scrypt"

	"github.com/krait/krait/internal/object"
)

const hmacPrefix = "hmac-"

// Keyed hashes.
//
//py:module _hmac
func setupHMAC(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, hmacType)
	m.Set(t, "UnknownHashError", unsupportedType.Value())
	m.SetInt(t, pollBytesName, pollBytes)
	for _, a := range algorithms {
		name := "compute_" + a.name
		if strings.HasPrefix(a.name, "blake2") {
			name += "_32"
		} else if a.module == "" || a.isExtendable() {
			continue
		}
		m.Set(t, name, object.NewCallback(name, object.StrValue(a.name), digestByName).Value())
	}
	return nil
}

// digestByName is compute_digest with the name of the algorithm first.
func digestByName(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw != nil || len(args) != 3 {
		return object.Null, object.CountError("", len(args)-1-kw.Len(), 2, 2)
	}
	return t.CallImported("_hmac", "compute_digest", args[1], args[2], args[0])
}

// newHMAC returns the keyed hash of a message that starts with msg.
//
//py:function _hashlib.hmac_new(key, msg=None, digestmod=?)
//py:function _hmac.new(key, msg=None, digestmod=?)
func newHMAC(t *object.Thread, key []byte, message object.Value, k keyable) (*digest, error) {
	if k.algorithm == nil {
		return nil, object.TypeError.Errorf("Missing required parameter 'digestmod'.")
	}
	if message.IsNone() {
		message = object.Null
	}
	return newDigest(t, hmacType, hmacPrefix+k.name, hmac.New(k.new, key), message)
}

// hmacDigest returns the keyed digest of a whole message.
//
//py:function _hashlib.hmac_digest(key, msg, digest)
//py:function _hmac.compute_digest(key, msg, digest)
func hmacDigest(t *object.Thread, key, message []byte, k keyable) (*object.Bytes, error) {
	d := digest{state: hmac.New(k.new, key)}
	err := d.write(t, message)
	return d.sum(t), err
}

func checkCount(n int, what string) error {
	if n < 1 {
		return object.ValueError.Errorf("%s must be greater than 0.", what)
	} else if n > math.MaxInt32 {
		return object.OverflowError.Errorf("%s is too great.", what)
	}
	return nil
}

// pbkdf2 derives a key of dklen bytes from a password (RFC 8018).
//
//py:function _hashlib.pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None)
func pbkdf2(t *object.Thread, name *object.Str, password, salt []byte, iterations int, keyLength object.Value) ([]byte, error) {
	var k keyable
	if err := k.FromPython(t, name.Value()); err != nil {
		return nil, err
	}
	mac := hmac.New(k.new, password)
	length, err := mac.Size(), checkCount(iterations, "iteration value")
	if err == nil && !keyLength.IsNone() {
		if length, err = t.ToInt(keyLength); err == nil {
			err = checkCount(length, "key length")
		}
	}
	if err == nil {
		err = t.Reserve(length)
	}
	// Go's own PBKDF2 cannot poll, and it is meant to be slow.
	var key []byte
	for number := uint32(1); err == nil && len(key) < length; number++ {
		block, link := make([]byte, mac.Size()), binary.BigEndian.AppendUint32(slices.Clone(salt), number)
		for i := 0; err == nil && i < iterations; i++ {
			mac.Reset()
			mac.Write(link)
			link = mac.Sum(link[:0])
			subtle.XORBytes(block, block, link)
			err = t.Poll()
		}
		key = append(key, block...)
	}
	if err != nil {
		return nil, err
	}
	return key[:length], nil
}

const defaultScryptMemory = 32 << 20

// deriveByScrypt derives a key of dklen bytes from a password (RFC 7914), in at most maxmem bytes of memory.
//
//py:function _hashlib.scrypt(password, *, salt, n, r, p, maxmem=0, dklen=64)
func deriveByScrypt(t *object.Thread, password, salt []byte, n, r, p, maxMemory, length int) (key []byte, err error) {
	if maxMemory == 0 {
		maxMemory = defaultScryptMemory
	}
	switch {
	case n < 2 || n&(n-1) != 0:
		return nil, object.ValueError.Errorf("n must be a power of 2.")
	case maxMemory < 0 || maxMemory > math.MaxInt32:
		return nil, object.ValueError.Errorf("maxmem must be positive and smaller than %d", math.MaxInt32)
	case length <= 0 || length > math.MaxInt32:
		return nil, object.ValueError.Errorf("dklen must be greater than 0 and smaller than %d", math.MaxInt32)
	case r < 1 || p < 1 || 128*float64(r)*(float64(n)+float64(p)+2) > float64(maxMemory):
		return nil, object.ValueError.Errorf("Invalid parameter combination for n, r, p, maxmem.")
	}
	rounds := 1
	if t.Interp.Limits.Memory > 0 {
		rounds = p // nothing can interrupt it, so the limit has to bound its time too
	}
	if err := t.ReserveEach(rounds, 128*r*(n+p+2)+length); err != nil {
		return nil, err
	}
	password, salt = slices.Clone(password), slices.Clone(salt)
	t.Blocking(func() { key, err = scrypt.Key(password, salt, n, r, p, length) })
	if err != nil {
		return nil, object.ValueError.Errorf("%s", err)
	}
	return key, nil
}

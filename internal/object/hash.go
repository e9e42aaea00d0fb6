package object

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"strconv"
	"unsafe"
)

// Numbers hash to their value modulo this prime, so that equal numbers of
// different types hash alike.
const (
	HashBits     = 61
	HashModulus  = 1<<HashBits - 1
	HashInfinity = 314159
)

// HashOfNone is the same in every run.
const HashOfNone = 0xfca86420

// Hash returns hash(v), which is never -1.
func (t *Thread) Hash(v Value) (int, error) {
	switch {
	case v.IsSmallInt():
		return HashInt(v.SmallInt()), nil
	case v.IsSmallFloat():
		return HashFloat(v.SmallFloat()), nil
	case v.Is(StrType):
		return Cast[Str](v).Hash(), nil
	case v.Is(TupleType):
		return t.hashTuple(Cast[Tuple](v))
	}
	return v.Shape().Type.Slots.Hash(t, v)
}

func (t *Thread) hashTuple(tuple *Tuple) (int, error) {
	if hash := tuple.cachedHash(); hash != noHash {
		return hash, nil
	}
	hash, err := t.HashItems(tuple.Items())
	if err != nil {
		return 0, err
	}
	return tuple.cacheHash(hash), nil
}

// The uses of a key, as errors name them.
const (
	AsDictKey    = "dict key"
	AsSetElement = "set element"
)

// HashKey returns the hash of a key, with the error that names its use in a container.
func (t *Thread) HashKey(key Value, use string) (hash int, err error) {
	if hash, ok := knownHash(key); ok {
		return hash, nil
	} else if hash = quickHash(key); hash != noHash {
		return hash, nil
	}
	hash, err = t.Hash(key)
	if err != nil {
		err = t.UnusableKey(err, key, use)
	}
	return hash, err
}

// UnusableKey returns HashKey's error for one that came from the key's __hash__.
func (t *Thread) UnusableKey(err error, key Value, use string) error {
	if exc, ok := err.(*Exception); ok && exc.Type() == TypeError {
		if reason, failure := t.Str(exc.Value()); failure == nil {
			return TypeError.Errorf("cannot use '%s' as a %s (%s)", key.Type().FullName(), use, reason)
		}
	}
	return err
}

// HashDictKey is HashKey for a dict.
func (t *Thread) HashDictKey(key Value) (int, error) { return t.HashKey(key, AsDictKey) }

// HashElement is HashKey for a set.
func (t *Thread) HashElement(item Value) (int, error) { return t.HashKey(item, AsSetElement) }

// Unhashable is the Hash slot of a type whose __hash__ is None.
func Unhashable(_ *Thread, v Value) (int, error) {
	return 0, TypeError.Errorf("unhashable type: '%s'", v.TypeName())
}

// HashIdentity hashes an object by its address, such that neighbours of any size differ in the low bits.
func HashIdentity(v Value) int { return int(v.Bits()>>4 + v.Bits()>>7) }

// HashInt returns the hash of the int n.
func HashInt(n int) int {
	if uint(n) < HashModulus {
		return n
	}
	return avoidMinusOne(n % HashModulus)
}

func avoidMinusOne(hash int) int {
	if hash == -1 {
		return -2
	}
	return hash
}

// HashBig returns the hash of an int of any class and size.
func HashBig(v Value) int {
	var hash uint64
	if w, ok := v.wide(); ok {
		if hash = w.Low; w.High != 0 || hash >= HashModulus { // a member of an IntEnum is small
			_, hash = bits.Div64(w.High%HashModulus, w.Low, HashModulus)
		}
		return avoidMinusOne(int(hash) * w.Sign())
	}
	n := v.Big()
	words := n.Bits()
	for i := len(words) - 1; i >= 0; i-- {
		// The modulus is 2**61 - 1, so a word's shift multiplies by eight.
		hash = hash<<3&HashModulus + hash>>58 + uint64(words[i])&HashModulus + uint64(words[i])>>61
		hash = hash&HashModulus + hash>>61
	}
	hash %= HashModulus
	return avoidMinusOne(int(hash) * n.Sign())
}

// HashFloat returns the hash of f, which must not be a NaN.
func HashFloat(f float64) int {
	if math.Abs(f) < 1<<53 && float64(int(f)) == f {
		return HashInt(int(f))
	}
	sign := int(math.Copysign(1, f))
	if math.IsInf(f, 0) {
		return sign * HashInfinity
	}
	// Multiplying by a power of two is a rotation, modulo a Mersenne prime.
	fraction, exponent := math.Frexp(math.Abs(f))
	mantissa := uint64(fraction * (1 << 53))
	shift := ((exponent-53)%HashBits + HashBits) % HashBits
	return avoidMinusOne(sign * int(mantissa<<shift&HashModulus|mantissa>>(HashBits-shift)))
}

// The primes of xxHash, whose round function mixes the items of a tuple.
const (
	xxPrime1 = 11400714785074694791
	xxPrime2 = 14029467366897019727
	xxPrime5 = 2870177450012600261
)

// HashItems returns the hash of a tuple of these items. It equals CPython's,
// because programs print sets of tuples.
func (t *Thread) HashItems(items []Value) (int, error) {
	state := uint64(xxPrime5)
	for _, item := range items {
		var hash int
		switch {
		case item.IsSmallInt():
			hash = HashInt(item.SmallInt())
		case item.Is(StrType):
			hash = Cast[Str](item).Hash()
		default:
			err := t.Enter(" while hashing")
			if err != nil {
				return 0, err
			}
			hash, err = t.Hash(item)
			t.Leave()
			if err != nil {
				return 0, err
			}
		}
		state = mixItem(state, hash)
	}
	return finishTupleHash(state, len(items)), nil
}

func mixItem(state uint64, hash int) uint64 {
	return bits.RotateLeft64(state+uint64(hash)*xxPrime2, 31) * xxPrime1
}

func finishTupleHash(state uint64, length int) int {
	if state += uint64(length) ^ xxPrime5 ^ 3527539; int(state) == -1 {
		return 1546275796
	}
	return int(state)
}

// textKeys belong to the process, since interned strings do.
var textKeys = func() (keys [2]uint64) {
	seed, err := strconv.ParseUint(os.Getenv("PYTHONHASHSEED"), 10, 32)
	if err != nil {
		seed = rand.Uint64()
	}
	source := rand.NewPCG(seed, xxPrime1)
	return [2]uint64{source.Uint64(), source.Uint64()}
}()

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// HashText returns the seeded hash of a str or bytes object with these bytes.
// It leaves room for the flags of a Str, and is zero only for the empty string.
func HashText(s string) int {
	data := unsafe.Slice(unsafe.StringData(s), len(s))
	state := textKeys[1]
	var a, b uint64
	switch n := len(data); {
	case n == 0:
		return 0
	case n < 4:
		a = uint64(data[0]) | uint64(data[n/2])<<8 | uint64(data[n-1])<<16
	case n < 8:
		a, b = uint64(binary.LittleEndian.Uint32(data)), uint64(binary.LittleEndian.Uint32(data[n-4:]))
	default:
		for rest := data; len(rest) > 16; rest = rest[16:] {
			state = fold(binary.LittleEndian.Uint64(rest)^textKeys[0], binary.LittleEndian.Uint64(rest[8:])^state)
		}
		a, b = binary.LittleEndian.Uint64(data[max(n-16, 0):]), binary.LittleEndian.Uint64(data[n-8:])
	}
	hash := int(fold(fold(a^textKeys[0], b^state), xxPrime2+2*uint64(len(data)))) >> strFlagBits
	if hash == 0 || hash == -1 {
		return 1
	}
	return hash
}

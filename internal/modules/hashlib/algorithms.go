// Package hashlib provides _hashlib and _blake2, the modules under hashlib and hmac, on Go's crypto packages.
// It also provides _hmac, _md5, _sha1, _sha2 and _sha3, which give the same things other names.
package hashlib

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"hash"
	"slices"
	"strings"

	"github.com/krait/krait/internal/blake2"
	"github.com/krait/krait/internal/object"
)

// An algorithm is a hash function. Every hash that it makes is a hash.Cloner.
type algorithm struct {
	name   string
	module string // the one that has a constructor of this name, if any
	new    func() hash.Hash
}

var algorithms = [...]algorithm{
	{"md5", "_md5", md5.New},
	{"sha1", "_sha1", sha1.New},
	{"sha224", "_sha2", sha256.New224},
	{"sha256", "_sha2", sha256.New},
	{"sha384", "_sha2", sha512.New384},
	{"sha512", "_sha2", sha512.New},
	{"sha512_224", "", sha512.New512_224},
	{"sha512_256", "", sha512.New512_256},
	{"sha3_224", "_sha3", func() hash.Hash { return &keccak{*sha3.New224()} }},
	{"sha3_256", "_sha3", func() hash.Hash { return &keccak{*sha3.New256()} }},
	{"sha3_384", "_sha3", func() hash.Hash { return &keccak{*sha3.New384()} }},
	{"sha3_512", "_sha3", func() hash.Hash { return &keccak{*sha3.New512()} }},
	{"shake_128", "_sha3", func() hash.Hash { return &shake{*sha3.NewSHAKE128()} }},
	{"shake_256", "_sha3", func() hash.Hash { return &shake{*sha3.NewSHAKE256()} }},
	{"blake2b", "", func() hash.Hash { return blake2.New[uint64](blake2.Parameters{DigestSize: 64, Fanout: 1, Depth: 1}) }},
	{"blake2s", "", func() hash.Hash { return blake2.New[uint32](blake2.Parameters{DigestSize: 32, Fanout: 1, Depth: 1}) }},
}

// simplify lets OpenSSL's spellings, such as SHA-256 and SHA512/256, match ours.
func simplify(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune("-_/", c) }), ""))
}

func algorithmNamed(name string) (*algorithm, error) {
	i := slices.IndexFunc(algorithms[:], func(a algorithm) bool { return a.name == name })
	if i < 0 {
		i = slices.IndexFunc(algorithms[:], func(a algorithm) bool { return simplify(a.name) == simplify(name) })
	}
	if i < 0 {
		return nil, unsupportedType.Errorf("unsupported hash type %s", name)
	}
	return &algorithms[i], nil
}

// A keyable is an argument that gives an algorithm of fixed size, by its name or its constructor.
type keyable struct{ *algorithm }

func (k *keyable) FromPython(t *object.Thread, v object.Value) (err error) {
	name, ok := v.AsStr()
	if constructor, isBuiltin := object.As[object.Builtin](v, object.BuiltinType); isBuiltin {
		bare, ours := strings.CutPrefix(constructor.Def.Name, "openssl_")
		name, ok = object.NewStr(bare), ours
	}
	if !ok {
		return t.Errorf(unsupportedType, "Unsupported digestmod %s", v)
	}
	if k.algorithm, err = algorithmNamed(name.Text()); err == nil && k.isExtendable() {
		err = unsupportedType.Errorf("unsupported hash type %s", name)
	}
	return err
}

func (a *algorithm) isExtendable() bool { return strings.HasPrefix(a.name, "shake") }

// A shake presents a function with output of any length as a hash with none.
type shake struct{ sha3.SHAKE }

func (s *shake) Size() int                   { return 0 }
func (s *shake) Sum(dst []byte) []byte       { return dst }
func (s *shake) Clone() (hash.Cloner, error) { return &shake{s.SHAKE}, nil }

// A keccak hides its SHA-3 from crypto/hmac, which would unwrap it into something that cannot be cloned.
type keccak struct{ sha3.SHA3 }

func (k *keccak) Clone() (hash.Cloner, error) { return &keccak{k.SHA3}, nil }

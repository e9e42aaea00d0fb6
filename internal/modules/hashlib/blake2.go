package hashlib

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/blake2"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/inttype"
)

var (
	// A BLAKE2b hash, of up to 64 bytes. It may be keyed, salted, personalised or a node of a tree.
	blake2bType = object.Define[digest]("_blake2.blake2b", hashType, 0)

	// A BLAKE2s hash, of up to 32 bytes. It may be keyed, salted, personalised or a node of a tree.
	blake2sType = object.Define[digest]("_blake2.blake2s", hashType, 0)
)

func wordSize(cls *object.Type) int {
	if cls == blake2bType {
		return blake2.WordSize[uint64]()
	}
	return blake2.WordSize[uint32]()
}

var blake2Limits = [...]struct {
	name  string
	words int
}{{"SALT_SIZE", 2}, {"PERSON_SIZE", 2}, {"MAX_KEY_SIZE", 8}, {"MAX_DIGEST_SIZE", 8}}

func init() {
	for _, cls := range [...]*object.Type{blake2bType, blake2sType} {
		for _, limit := range blake2Limits {
			cls.AddConstant(limit.name, func() object.Value { return object.Int(limit.words * wordSize(cls)) })
		}
	}
}

// The BLAKE2 hash functions.
//
//py:module _blake2
func setupBlake2(t *object.Thread, m *object.Module) error {
	for _, cls := range [...]*object.Type{blake2bType, blake2sType} {
		m.AddTypes(t, cls)
		for _, limit := range blake2Limits {
			m.SetInt(t, strings.ToUpper(cls.ShortName())+"_"+limit.name, limit.words*wordSize(cls))
		}
	}
	return nil
}

// An unsigned is an argument of up to 64 bits.
type unsigned uint64

func (n *unsigned) FromPython(t *object.Thread, v object.Value) error {
	switch v, err := t.Index(v); {
	case err != nil:
		return err
	case v == object.Int(0):
		return nil
	case inttype.Sign(v) < 0:
		return object.ValueError.Errorf("Cannot convert negative int")
	case !v.Big().IsUint64():
		return object.OverflowError.Errorf("int too big to convert")
	default:
		*n = unsigned(v.Big().Uint64())
		return nil
	}
}

//py:slot blake2b.__new__(data=?, *, digest_size=64, key=b'', salt=b'', person=b'', fanout=1, depth=1, leaf_size=0, node_offset=0, node_depth=0, inner_size=0, last_node=False, usedforsecurity=True, string=?)
//py:slot blake2s.__new__(data=?, *, digest_size=32, key=b'', salt=b'', person=b'', fanout=1, depth=1, leaf_size=0, node_offset=0, node_depth=0, inner_size=0, last_node=False, usedforsecurity=True, string=?)
func newBlake2(t *object.Thread, cls *object.Type, data object.Value, size int, key, salt, person []byte, fanout, depth int,
	leafSize, nodeOffset unsigned, nodeDepth, innerSize int, lastNode, _ bool, older object.Value,
) (*digest, error) {
	message, err := firstMessage(data, older)
	if err != nil {
		return nil, err
	}
	word := wordSize(cls)
	for _, limit := range [...]struct {
		value, least, most int
		complaint          string
	}{
		{size, 1, 8 * word, "digest_size must be between %d and %d bytes"},
		{len(salt), 0, 2 * word, "maximum salt length is %[2]d bytes"},
		{len(person), 0, 2 * word, "maximum person length is %[2]d bytes"},
		{fanout, 0, math.MaxUint8, "fanout must be between %d and %d"},
		{depth, 1, math.MaxUint8, "depth must be between %d and %d"},
		{nodeDepth, 0, math.MaxUint8, "node_depth must be between %d and %d"},
		{innerSize, 0, 8 * word, "inner_size must be between %d and is %d"},
		{len(key), 0, 8 * word, "maximum key length is %[2]d bytes"},
	} {
		if limit.value < limit.least || limit.value > limit.most {
			return nil, object.ValueError.Errorf(limit.complaint, limit.least, limit.most)
		}
	}
	if leafSize > math.MaxUint32 {
		return nil, object.OverflowError.Errorf("leaf_size is too large")
	} else if cls == blake2sType && nodeOffset >= 1<<48 {
		return nil, object.OverflowError.Errorf("node_offset is too large")
	}
	parameters := blake2.Parameters{
		Key: key, Salt: salt, Person: person, NodeOffset: uint64(nodeOffset), LeafSize: uint32(leafSize), LastNode: lastNode,
		DigestSize: uint8(size), Fanout: uint8(fanout), Depth: uint8(depth), NodeDepth: uint8(nodeDepth), InnerSize: uint8(innerSize),
	}
	if cls == blake2bType {
		return newDigest(t, cls, cls.ShortName(), blake2.New[uint64](parameters), message)
	}
	return newDigest(t, cls, cls.ShortName(), blake2.New[uint32](parameters), message)
}

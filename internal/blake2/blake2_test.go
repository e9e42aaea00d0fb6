package blake2

import (
	"encoding/hex"
	"testing"
)

func digest[W Word]() string {
	h := New[W](Parameters{
		DigestSize: 16, Key: []byte("key"), Salt: []byte("salt"), Person: []byte("me"),
		Fanout: 2, Depth: 3, LeafSize: 4, NodeOffset: 5, NodeDepth: 6, InnerSize: 7, LastNode: true,
	})
	_, _ = h.Write(make([]byte, 256))
	return hex.EncodeToString(h.Sum(nil))
}

func TestEveryParameter(t *testing.T) {
	if got := digest[uint64](); got != "f3d26b809765b36b8b5946258b75b1dd" {
		t.Errorf("BLAKE2b gave %s", got)
	}
	if got := digest[uint32](); got != "568ee04d8b3c0f0652f3aee74e3e76df" {
		t.Errorf("BLAKE2s gave %s", got)
	}
}

package xz

import (
	"bytes"
	"math"
	"math/rand"
	"testing"

	"github.com/krait/krait/internal/inflow"
)

// sample is rich in repeats, and in what the filters take for calls.
func sample(r *rand.Rand) []byte {
	var data []byte
	for len(data) < 90000 {
		data = append(data, "\xe8\xe9\x00\xff\xeb\x48\x01\x40\xf0\xf8\x94\x90"[r.Intn(12)])
		if r.Intn(20) == 0 {
			data = append(data, data[max(0, len(data)-r.Intn(300)):]...)
		}
	}
	return data
}

func TestEveryFilterRoundTripsInPieces(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for i, id := range []uint64{Delta, X86, PowerPC, IA64, ARM, ARMThumb, SPARC, ARM64} {
		data, format := sample(r), []Format{XZ, Raw}[i%2]
		chain := []Filter{{ID: id, Distance: 3}, {ID: []uint64{LZMA2, LZMA1}[i%2], DictSize: 4096, LiteralContextBits: 2, LiteralPositionBits: 1}}
		var stream bytes.Buffer
		w, err := NewWriter(&stream, format, CheckCRC64, chain)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := w.Write(data); err != nil || w.Close() != nil {
			t.Fatal("cannot compress")
		}
		pump := inflow.New((&Reader{Format: format, Chain: chain, MemoryLimit: math.MaxUint64}).Decode)
		got := make([]byte, 0, len(data))
		for stream.Len() > 0 && err == nil {
			got, _, err = pump.Decode(got, stream.Next(1+r.Intn(100)))
		}
		if !pump.Done() || !bytes.Equal(got, data) {
			t.Errorf("filter %d: %d of %d bytes, %v", id, len(got), len(data), err)
		}
	}
}

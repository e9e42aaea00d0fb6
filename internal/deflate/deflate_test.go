package deflate

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"hash/adler32"
	"io"
	"math/rand"
	"slices"
	"testing"
)

func sample(r *rand.Rand) []byte {
	var text []byte
	for range r.Intn(20000) {
		text = fmt.Appendf(text, "%x%c", r.Intn(1<<r.Intn(20)), r.Intn(1<<r.Intn(11)))
	}
	return text
}

// inflateInPieces offers input and room in random amounts, and goes on with a clone each time.
func inflateInPieces(r *rand.Rand, f *Inflater, input []byte) (output, unused []byte, err error) {
	for largest := 4 << r.Intn(14); err == nil && !f.Done(); f = f.Clone() {
		offered, room := min(len(input), 1+r.Intn(largest)), 1+r.Intn(2*largest)
		var piece []byte
		piece, unused, err = f.Decode(make([]byte, 0, room), input[:offered])
		if output = append(output, piece...); offered == 0 && len(piece) == 0 {
			break
		}
		input, largest = input[offered-len(unused):], largest+1
	}
	return output, input, err
}

func TestInflatesWhatGoCompresses(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for level := -2; level <= 9; level++ {
		text := sample(r)
		var stream bytes.Buffer
		w, _ := gzip.NewWriterLevel(&stream, level)
		w.Name, w.Comment, w.Extra = "name", "comment", []byte("extra")
		if _, err := w.Write(text); err != nil || w.Close() != nil {
			t.Fatal("cannot compress")
		}
		got, unused, err := inflateInPieces(r, NewInflater(Detect, 15, nil), append(stream.Bytes(), "more"...))
		if err != nil || !bytes.Equal(got, text) || string(unused) != "more" {
			t.Errorf("level %d: %d of %d bytes, %d left, %v", level, len(got), len(text), len(unused), err)
		}
		stream.Bytes()[30+r.Intn(stream.Len()-30)] ^= 0x7e
		f := NewInflater(Gzip, 15, nil)
		if got, _, _ = f.Decode(make([]byte, 0, 1<<20), stream.Bytes()); f.Done() && !bytes.Equal(got, text) {
			t.Errorf("level %d: damage went unnoticed", level)
		}
	}
}

func TestGoInflatesWhatIsCompressed(t *testing.T) {
	r := rand.New(rand.NewSource(2))
	for level := range 10 {
		dictionary, first, second := sample(r), sample(r), sample(r)
		d := NewDeflater(Options{Container: Zlib, Level: level, WindowBits: 15 - level%2*4, Dictionary: dictionary})
		d.Write(first)
		d = d.Clone()
		d.Write(second)
		d.Finish()
		reader, err := zlib.NewReaderDict(bytes.NewReader(d.Output()), dictionary)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(reader); err != nil || !bytes.Equal(got, slices.Concat(first, second)) {
			t.Errorf("level %d: %v", level, err)
		}
	}
}

func TestAdler32(t *testing.T) {
	for _, data := range [][]byte{bytes.Repeat([]byte{0xff}, 20_003), bytes.Repeat([]byte("an odd phrase"), 999)} {
		if got, want := Adler32(Adler32(1, data[:13]), data[13:]), adler32.Checksum(data); got != want {
			t.Errorf("got %#x, want %#x", got, want)
		}
	}
}

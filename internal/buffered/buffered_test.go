package buffered

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"
)

// memoryFile moves at most step bytes in a call, and takes at most room bytes in all.
type memoryFile struct {
	data           []byte
	at, step, room int
}

func (f *memoryFile) Read(p []byte) (int, error) {
	n := copy(p[:min(len(p), f.step)], f.data[min(f.at, len(f.data)):])
	f.at += n
	return n, nil
}

func (f *memoryFile) Write(p []byte) (int, error) {
	if f.room == 0 {
		return 0, ErrWouldBlock
	}
	p = p[:min(len(p), f.step, f.room)]
	if len(p) > 0 {
		f.data = append(f.data, make([]byte, max(f.at+len(p)-len(f.data), 0))...)
		f.at += copy(f.data[f.at:], p)
		f.room -= len(p)
	}
	return len(p), nil
}

func (f *memoryFile) Seek(offset int64, whence int) (int64, error) {
	f.at = [...]int{0, f.at, len(f.data)}[whence] + int(offset)
	return int64(f.at), nil
}

func TestBufferingIsInvisible(t *testing.T) {
	const plenty = 1 << 30
	random := rand.New(rand.NewPCG(1, 2))
	for size := 1; size < 20; size++ {
		raw, model := &memoryFile{step: 7, room: plenty}, &memoryFile{step: plenty, room: plenty}
		s := New(raw, size, 2)
		for step := range 500 {
			got, want := make([]byte, random.IntN(24)), []byte(nil)
			switch random.IntN(4) {
			case 0:
				for i := range got {
					got[i] = "ab\n"[random.IntN(3)]
				}
				_, _ = model.Write(got)
				n, _ := s.Write(got)
				want = got[:n]
			case 1:
				want = make([]byte, len(got))
				n, _ := model.Read(want)
				m, _ := s.Read(got)
				got, want = got[:m], want[:n]
			case 2:
				want = model.data[min(model.at, len(model.data)):]
				if end := bytes.IndexByte(want, '\n'); end >= 0 {
					want = want[:end+1]
				}
				want = want[:min(len(want), len(got))]
				model.at += len(want)
				got, _ = s.ReadLine(len(got), func(int) error { return nil })
			case 3:
				distance := int64(max(random.IntN(30)-20, -model.at))
				_, _ = model.Seek(distance, io.SeekCurrent)
				_, _ = s.Seek(distance, io.SeekCurrent)
				got = nil
			}
			if at, _ := s.Tell(); !bytes.Equal(got, want) || int(at) != model.at {
				t.Fatalf("size %d, step %d: %q at %d, want %q at %d", size, step, got, at, want, model.at)
			}
		}
		if err := s.Flush(); err != nil || !bytes.Equal(raw.data, model.data) {
			t.Fatalf("size %d: the files differ (%v)", size, err)
		}
	}
}

func TestBlockedWriteCountsWhatItBuffered(t *testing.T) {
	raw := &memoryFile{step: 100, room: 3}
	s := New(raw, 4, 4)
	if n, err := s.Write([]byte("0123456789")); n != 7 || err != ErrWouldBlock {
		t.Errorf("wrote %d, %v", n, err)
	}
	raw.room = 100
	if err := s.Flush(); err != nil || string(raw.data) != "0123456" {
		t.Errorf("flushed %q, %v", raw.data, err)
	}
}

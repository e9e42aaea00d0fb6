package inflow

import (
	"runtime"
	"testing"
)

func TestPiecesOfInputAndRoom(t *testing.T) {
	pump := New(func(p *Port) error {
		word := p.Append(nil, 3)
		_, err := p.Write(append(word, word...))
		return err
	})
	for _, step := range [][3]string{{"ab", "", ""}, {"cde", "abca", "de"}, {"de", "bc", "de"}} {
		if output, unused, err := pump.Decode(make([]byte, 0, 4), []byte(step[0])); string(output) != step[1] || string(unused) != step[2] || err != nil {
			t.Fatalf("%q gave %q, left %q, %v", step[0], output, unused, err)
		}
	}
	if !pump.Done() {
		t.Error("not done")
	}
}

func TestADroppedPumpEndsItsDecoder(t *testing.T) {
	ended := make(chan struct{})
	_, _, _ = New(func(p *Port) error {
		defer close(ended)
		p.Next()
		return nil
	}).Decode(nil, nil)
	for {
		runtime.GC()
		select {
		case <-ended:
			return
		default:
		}
	}
}

// Package inflow lets a decoder that pulls its input be fed a piece at a time, as Python's decompressors are.
//
// The decoder runs on a goroutine of its own, but never beside its caller: each
// hands control to the other. When its Pump is dropped, the goroutine ends.
package inflow

import (
	"fmt"
	"runtime"
)

// A Port is the decoder's side. Its reads and writes wait, and never fail.
type Port struct {
	// Input is what has come and is yet to be read.
	Input  []byte
	output []byte // its capacity is the limit
	resume chan struct{}
	paused chan struct{}
	done   bool
	err    error
}

// Wait hands control to the caller, who may bring input or room for output.
func (p *Port) Wait() {
	p.paused <- struct{}{}
	if _, wanted := <-p.resume; !wanted {
		runtime.Goexit()
	}
}

// Peek returns the next byte without reading it.
func (p *Port) Peek() byte {
	for len(p.Input) == 0 {
		p.Wait()
	}
	return p.Input[0]
}

// Next reads one byte.
func (p *Port) Next() byte {
	b := p.Peek()
	p.Input = p.Input[1:]
	return b
}

// Some reads from one to most bytes, which are valid until the port is next used.
func (p *Port) Some(most int) []byte {
	p.Peek()
	data := p.Input[:min(most, len(p.Input))]
	p.Input = p.Input[len(data):]
	return data
}

// Append reads exactly n bytes onto dst.
func (p *Port) Append(dst []byte, n int) []byte {
	for end := len(dst) + n; len(dst) < end; {
		dst = append(dst, p.Some(end-len(dst))...)
	}
	return dst
}

// Write delivers output.
func (p *Port) Write(data []byte) (int, error) {
	for rest := data; ; p.Wait() {
		n := min(len(rest), cap(p.output)-len(p.output))
		if p.output, rest = append(p.output, rest[:n]...), rest[n:]; len(rest) == 0 {
			return len(data), nil
		}
	}
}

// A Pump is the caller's side.
type Pump struct {
	port   *Port
	decode func(*Port) error // nil once it has started
}

// New returns a pump for a function that decodes one stream.
func New(decode func(*Port) error) *Pump {
	return &Pump{&Port{resume: make(chan struct{}), paused: make(chan struct{}, 1)}, decode}
}

func (p *Port) run(decode func(*Port) error) {
	defer func() {
		// A panic here could not be caught by the caller, and the input is untrusted.
		if failure := recover(); failure != nil {
			p.err = fmt.Errorf("decoder failed: %v", failure)
		}
		p.done = true
		p.paused <- struct{}{}
	}()
	p.err = decode(p)
}

// start runs the decoder to its first pause. Most streams end there, and leave no goroutine to clean up.
func (p *Pump) start() {
	go p.port.run(p.decode)
	p.decode = nil
	if <-p.port.paused; !p.port.done {
		runtime.AddCleanup(p, func(resume chan struct{}) { close(resume) }, p.port.resume)
	}
}

// Done reports whether the stream has ended well.
func (p *Pump) Done() bool { return p.port.done && p.port.err == nil }

// Decode appends to dst until that reaches its capacity, the input is used up or the stream ends.
// It returns the input that it did not use.
func (p *Pump) Decode(dst, input []byte) (output, unused []byte, err error) {
	port := p.port
	if port.Input, port.output = input, dst; p.decode != nil {
		p.start()
	} else if !port.done {
		port.resume <- struct{}{}
		<-port.paused
	}
	output, unused, port.output, port.Input = port.output, port.Input, nil, nil
	runtime.KeepAlive(p)
	return output, unused, port.err
}

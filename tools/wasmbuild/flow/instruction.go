package flow

import (
	"encoding/binary"
	"fmt"
)

// The instructions that this package looks at or makes. All others pass through it.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opI64Load      = 0x29
	opI64Load8U    = 0x31
	opLastLoad     = 0x35
	opI64Store     = 0x37
	opLastStore    = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32Eqz       = 0x45
	opI32LeU       = 0x4d
	opI64Eqz       = 0x50
	opI64Eq        = 0x51
	opI64Ne        = 0x52
	opI64LtU       = 0x54
	opI64GtU       = 0x56
	opI64LeU       = 0x58
	opI64GeU       = 0x5a
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI64Add       = 0x7c
	opI64And       = 0x83
	opI32WrapI64   = 0xa7
	opI64ExtendU   = 0xad
	opLastPlain    = 0xc4
	opPrefix       = 0xfc

	memoryCopy, memoryFill = 10, 11 // after opPrefix

	noResult = -64 // the type of a block
	i32      = 0x7f
)

// An instruction has at most one of n, table and rest.
type instruction struct {
	op    int
	n     int64
	table []int64 // ends with the default
	rest  []byte  // operands that are only copied
}

func op(code int, n int64) instruction { return instruction{op: code, n: n} }

func (in instruction) is(code int, n int64) bool { return in.op == code && in.n == n }

func (in instruction) opens() bool { return in.op == opBlock || in.op == opLoop || in.op == opIf }

func takesUnsigned(code int) bool {
	return code == opBr || code == opBrIf || code == opCall || opLocalGet <= code && code <= opGlobalSet
}

func takesSigned(code int) bool {
	return opBlock <= code && code <= opIf || code == opI32Const || code == opI64Const
}

func decode(r reader) (code []instruction) {
	for len(r) > 0 {
		in := instruction{op: int(r.byte())}
		switch {
		case takesUnsigned(in.op):
			in.n = int64(r.unsigned())
		case takesSigned(in.op):
			in.n = r.signed()
		case in.op == opBrTable:
			for range r.unsigned() + 1 {
				in.table = append(in.table, int64(r.unsigned()))
			}
		default:
			before := r
			r.skipOperands(in.op)
			in.rest = before[:len(before)-len(r)]
		}
		code = append(code, in)
	}
	return code
}

func (r *reader) skipOperands(code int) {
	switch {
	case code == opCallIndirect || opFirstLoad <= code && code <= opLastStore:
		r.unsigned()
		r.unsigned()
	case code == opMemorySize || code == opMemoryGrow:
		r.take(1)
	case code == opF32Const:
		r.take(4)
	case code == opF64Const:
		r.take(8)
	case code == opPrefix:
		switch r.unsigned() {
		case memoryCopy:
			r.take(2)
		case memoryFill:
			r.take(1)
		}
	case code > opLastPlain:
		panic(fmt.Sprintf("unknown instruction %#x", code))
	}
}

func encode(data []byte, code []instruction) []byte {
	for _, in := range code {
		data = append(data, byte(in.op))
		switch {
		case takesUnsigned(in.op):
			data = binary.AppendUvarint(data, uint64(in.n))
		case takesSigned(in.op):
			data = appendSigned(data, in.n)
		case in.op == opBrTable:
			data = binary.AppendUvarint(data, uint64(len(in.table)-1))
			for _, depth := range in.table {
				data = binary.AppendUvarint(data, uint64(depth))
			}
		default:
			data = append(data, in.rest...)
		}
	}
	return data
}

// A reader is the bytes that are still to be read. It panics when they run out.
type reader []byte

func (r *reader) take(n int) []byte {
	taken := (*r)[:n:len(*r)]
	*r = (*r)[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

func (r *reader) vector() []byte { return r.take(int(r.unsigned())) }

func (r *reader) unsigned() uint64 {
	n, size := binary.Uvarint(*r)
	r.take(max(size, 1))
	return n
}

func (r *reader) signed() (n int64) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if b < 0x80 {
			return n | int64(int8(b<<1)>>1)<<shift
		}
		n |= int64(b&0x7f) << shift
	}
}

func appendSigned(data []byte, n int64) []byte {
	for ; n < -64 || n >= 64; n >>= 7 {
		data = append(data, byte(n)|0x80)
	}
	return append(data, byte(n)&0x7f)
}

func appendVector(data, content []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(content))), content...)
}

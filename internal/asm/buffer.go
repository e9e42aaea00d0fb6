package asm

import (
	"encoding/binary"
	"slices"
)

// Label names a position in the code, possibly before it is known.
type Label int32

// Reference is a distance that an encoder fills in when the code is linked.
type Reference struct {
	At, From int32 // where it is encoded, and where it is measured from
	Label    Label
	Address  uintptr // of a target outside this code, in place of Label
}

type pooled struct {
	label Label
	bits  int64
}

// Buffer is the part of an Assembler that is the same for every processor. Its zero value is empty.
type Buffer struct {
	Code       []byte
	References []Reference
	FrameSizes []int // where the size of the frame has to be filled in

	labels []int32
	pool   []pooled
}

// Len is the size of the code so far.
func (b *Buffer) Len() int { return len(b.Code) }

// NewLabel makes a label that must be bound before Link.
func (b *Buffer) NewLabel() Label {
	b.labels = append(b.labels, -1)
	return Label(len(b.labels) - 1)
}

// Bind puts the label at the current position.
func (b *Buffer) Bind(l Label) { b.labels[l] = int32(len(b.Code)) }

// Here makes a label at the current position.
func (b *Buffer) Here() Label {
	l := b.NewLabel()
	b.Bind(l)
	return l
}

// Offset is the position of a label, or -1 if it is not yet bound.
func (b *Buffer) Offset(l Label) int { return int(b.labels[l]) }

// Pooled is the label of a word that holds the bits.
func (b *Buffer) Pooled(bits int64) Label {
	i := slices.IndexFunc(b.pool, func(p pooled) bool { return p.bits == bits })
	if i < 0 {
		i, b.pool = len(b.pool), append(b.pool, pooled{b.NewLabel(), bits})
	}
	return b.pool[i].label
}

// EmitPool appends the words that Pooled has promised.
func (b *Buffer) EmitPool() {
	b.Code = append(b.Code, make([]byte, -len(b.Code)&7)...)
	for _, p := range b.pool {
		b.Bind(p.label)
		b.Code = binary.LittleEndian.AppendUint64(b.Code, uint64(p.bits))
	}
}

// Distance is how far a reference has to reach, if the code is at the given address.
func (b *Buffer) Distance(r Reference, address uintptr) int64 {
	if r.Address != 0 {
		return int64(r.Address-address) - int64(r.From)
	}
	if b.labels[r.Label] < 0 {
		panic("asm: unbound label")
	}
	return int64(b.labels[r.Label] - r.From)
}

//go:build linux && (amd64 || arm64)

package ffi

import (
	"runtime"
	"slices"
)

// This file follows the System V ABI for amd64, section 3.2.3, and Arm's AAPCS64, section 6.8.

const (
	isAMD64  = runtime.GOARCH == "amd64"
	wordSize = 8

	// MaxSizeInRegisters is the size beyond which a type's parts make no difference.
	MaxSizeInRegisters = 64
)

// Class is a kind of scalar.
type Class uint8

// The classes. A complex number is two floats, and long double is a float of 16 bytes.
const (
	Unsigned Class = iota
	Signed
	Float
)

// A Part is one of the scalars in a type. Those of a union overlap.
type Part struct {
	Offset, Size int
	Class        Class
}

// A Type says how values of a C type are passed.
type Type struct {
	size, alignment int
	registers       []Part // what goes in each, if there are enough left; nil if the value never does
	x87Results      int    // on amd64, how many long doubles are returned on the x87 stack
	isCopied        bool   // on arm64, an argument is passed as the address of a copy
}

// NewType describes a type from its parts, which may be left out if it is larger than MaxSizeInRegisters.
func NewType(size, alignment int, parts ...Part) *Type {
	typ := &Type{size: size, alignment: alignment}
	floats := uniformFloats(size, parts)
	isLong := func(p Part) bool { return p.Size > wordSize }
	isMisaligned := func(p Part) bool { return p.Offset%p.Size != 0 }
	switch {
	case len(parts) == 1 && !isLong(parts[0]) && parts[0].Size == size:
		typ.registers = parts
	case isAMD64 && slices.ContainsFunc(parts, isLong):
		if len(floats) == 1 {
			typ.x87Results = 1
		}
	case isAMD64 && slices.ContainsFunc(parts, isMisaligned):
	case !isAMD64 && floats != nil:
		typ.registers = floats
	case size <= 2*wordSize:
		typ.registers = words(size, parts)
	default:
		typ.isCopied = !isAMD64
	}
	return typ
}

// NewComplexType describes a complex number, which is not quite a structure of two floats.
func NewComplexType(partSize int) *Type {
	typ := NewType(2*partSize, partSize, Part{0, partSize, Float}, Part{partSize, partSize, Float})
	if isAMD64 && partSize > wordSize {
		typ.x87Results = 2
	}
	return typ
}

// Size is the number of bytes in a value.
func (typ *Type) Size() int { return typ.size }

// uniformFloats lists the parts of a type that is filled by up to four floats of one size.
func uniformFloats(size int, parts []Part) (floats []Part) {
	if len(parts) == 0 || size > 4*parts[0].Size ||
		slices.ContainsFunc(parts, func(p Part) bool { return p.Class != Float || p.Size != parts[0].Size }) {
		return nil
	}
	for offset := 0; offset < size; offset += parts[0].Size {
		if floats = append(floats, Part{offset, parts[0].Size, Float}); !slices.Contains(parts, floats[len(floats)-1]) {
			return nil
		}
	}
	return floats
}

// words splits a small type among registers. On amd64, a word of only floats takes a float register, and one of
// only padding takes none.
func words(size int, parts []Part) []Part {
	registers := []Part{}
	for offset := 0; offset < size; offset += wordSize {
		inside := slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return p.Offset&^(wordSize-1) != offset })
		word := Part{offset, min(wordSize, size-offset), Unsigned}
		if isAMD64 && !slices.ContainsFunc(inside, func(p Part) bool { return p.Class != Float }) {
			word.Class = Float
		}
		if !isAMD64 || len(inside) > 0 {
			registers = append(registers, word)
		}
	}
	return registers
}

// returnsInMemory reports whether the caller passes an address for the result.
func (typ *Type) returnsInMemory() bool { return typ.registers == nil && typ.x87Results == 0 }

// A cursor counts what the arguments so far have taken.
type cursor struct{ ints, floats, stack int }

// startArguments gives the cursor for the first argument, and the register for the address of a result in memory.
func startArguments(result *Type) (c cursor, resultRegister int) {
	if !isAMD64 {
		return c, 8
	}
	if result.returnsInMemory() {
		c.ints++
	}
	return c, 0
}

// fits reports whether there are registers for the next argument.
func (c *cursor) fits(typ *Type) bool {
	ints, floats, maxInts, maxFloats := c.ints, c.floats, 6, 8
	for _, p := range typ.registers {
		if p.Class == Float {
			floats++
		} else {
			ints++
		}
	}
	if !isAMD64 {
		if maxInts = 8; ints > c.ints && typ.alignment > wordSize {
			c.ints, ints = c.ints+c.ints&1, ints+c.ints&1
		}
		// No later argument of the same class gets a register either.
		if ints > maxInts {
			c.ints = maxInts
		} else if floats > maxFloats {
			c.floats = maxFloats
		}
	}
	return typ.registers != nil && ints <= maxInts && floats <= maxFloats
}

// onStack gives the next argument its offset on the stack.
func (c *cursor) onStack(typ *Type) (offset int) {
	offset = roundUp(c.stack, min(max(typ.alignment, wordSize), 2*wordSize))
	c.stack = offset + roundUp(typ.size, wordSize)
	return offset
}

func roundUp(n, unit int) int { return (n + unit - 1) &^ (unit - 1) }

package layout

import (
	"iter"
	"slices"
)

// MaxDimensions bounds the length of a shape.
const MaxDimensions = 64

// A Grid places items in a block of memory. Its slices are never changed, so grids share them.
type Grid struct {
	ItemSize int
	Offset   int // of the first item, which with negative strides is not the lowest
	Shape    []int
	Strides  []int // in bytes
}

// NewGrid returns the grid without gaps in which the last index varies fastest, as in C.
func NewGrid(itemSize int, shape ...int) Grid {
	strides := make([]int, len(shape))
	for i, stride := len(shape)-1, itemSize; i >= 0; i-- {
		strides[i] = stride
		stride *= shape[i]
	}
	return Grid{ItemSize: itemSize, Shape: shape, Strides: strides}
}

// A Room is storage for the shape and the strides of a grid of one dimension, as nearly all are.
type Room [2]int

// Line is NewGrid for one dimension.
func (room *Room) Line(itemSize, length int) Grid {
	*room = Room{length, itemSize}
	return Grid{ItemSize: itemSize, Shape: room[:1], Strides: room[1:]}
}

// Copy returns an equal grid whose slices, unlike those of g, the caller may change until it shares them.
func (room *Room) Copy(g Grid) Grid {
	both := append(append(room[:0], g.Shape...), g.Strides...)
	g.Shape, g.Strides = both[:len(g.Shape)], both[len(g.Shape):]
	return g
}

// Bytes returns the total size of the items.
func (g Grid) Bytes() int {
	size := g.ItemSize
	for _, length := range g.Shape {
		size *= length
	}
	return size
}

// IsContiguous reports whether the items lie in C's order without gaps.
func (g Grid) IsContiguous() bool {
	if len(g.Shape) != 1 && g.Bytes() == 0 {
		return true
	}
	for i, stride := len(g.Shape)-1, g.ItemSize; i >= 0; i-- {
		if g.Shape[i] != 1 && g.Strides[i] != stride {
			return false
		}
		stride *= g.Shape[i]
	}
	return true
}

// Transposed reverses the dimensions, which turns Fortran's order into C's.
func (g Grid) Transposed() Grid {
	g.Shape, g.Strides = slices.Clone(g.Shape), slices.Clone(g.Strides)
	slices.Reverse(g.Shape)
	slices.Reverse(g.Strides)
	return g
}

// Row returns the grid, of one dimension fewer, at an index of the first.
func (g Grid) Row(index int) Grid {
	return Grid{g.ItemSize, g.Offset + index*g.Strides[0], g.Shape[1:], g.Strides[1:]}
}

// Narrow keeps count indices of the first dimension, in a grid that is not yet shared.
func (g *Grid) Narrow(start, step, count int) {
	if count > 0 {
		g.Offset += start * g.Strides[0]
	}
	g.Shape[0] = count
	g.Strides[0] *= step
}

// Slice is Narrow for a copy.
func (g Grid) Slice(start, step, count int) Grid {
	g = new(Room).Copy(g)
	g.Narrow(start, step, count)
	return g
}

// Offsets yields the offset of each item, in C's order.
func (g Grid) Offsets() iter.Seq[int] {
	return func(yield func(int) bool) { g.walk(yield) }
}

func (g Grid) walk(yield func(int) bool) bool {
	if len(g.Shape) == 0 {
		return yield(g.Offset)
	}
	for i := range g.Shape[0] {
		if !g.Row(i).walk(yield) {
			return false
		}
	}
	return true
}

// Gather appends the items in memory to dst, in C's order.
func (g Grid) Gather(dst, memory []byte) []byte {
	if g.IsContiguous() {
		return append(dst, memory[g.Offset:][:g.Bytes()]...)
	}
	for offset := range g.Offsets() {
		dst = append(dst, memory[offset:][:g.ItemSize]...)
	}
	return dst
}

// Scatter is the reverse of Gather. The items may overlap memory.
func (g Grid) Scatter(memory, items []byte) {
	if g.IsContiguous() {
		copy(memory[g.Offset:][:g.Bytes()], items)
		return
	}
	items = slices.Clone(items)
	for offset := range g.Offsets() {
		items = items[copy(memory[offset:][:g.ItemSize], items):]
	}
}

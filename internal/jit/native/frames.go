package native

import (
	"cmp"
	"iter"
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/asm"
)

// Site is a place where a generated function can be abandoned: a guard, or a call.
type Site struct {
	// PointerRegisters has a bit for each register that holds a pointer there. The exit stub reads it.
	PointerRegisters uint64
	Code             *Code
	// For a call, the offsets in the code of its return address and of its way out.
	Return, Exit int32
	Info         any // the compiler's
}

// savedWords is the size of the block in which a stub saves all registers, each at its number.
const savedWords = asm.RegisterCount

// Frame is the stack frame of a generated function.
type Frame struct {
	segment *segment
	base    int // index of slot 0
}

// Raw reads a slot that holds a number.
func (f Frame) Raw(slot int) uint64 { return uint64(f.segment.raw[f.base+slot]) }

// Pointer reads a slot that holds a pointer or a tagged value.
func (f Frame) Pointer(slot int) unsafe.Pointer { return f.segment.pointers[f.base+slot] }

// RegisterSlot is the slot in which the frame given to an exit handler has a register's value.
func RegisterSlot(r asm.Reg) int { return int(r) - savedWords }

// Release forgets the values that a frame has spilled, which will not be read again, and whatever earlier
// frames left in its place. It keeps the slice that a call may be using, if asked to.
func (f Frame) Release(s *Site, keepsSlice bool) {
	clear(f.segment.pointers[f.base+s.Code.FirstSpill : f.base+s.Code.FrameWords])
	if !keepsSlice {
		clear(f.segment.pointers[f.base : f.base+s.Code.FirstSpill-1])
	}
}

// ReleaseRegisters does the same for the registers that were saved when the frame exited.
func (f Frame) ReleaseRegisters() {
	saved := f.segment.pointers[f.base-savedWords : f.base]
	site := saved[int(asm.Scratch)]
	clear(saved)
	saved[int(asm.Scratch)] = site
}

// IsOutermost reports whether Run itself called the frame's function.
func (f Frame) IsOutermost(s *Site) bool {
	return f.segment.raw[f.base+s.Code.FrameWords] == stubs.returnToGo
}

// Divert makes a frame that is waiting at a call take that site's exit when the call returns.
func (f Frame) Divert(s *Site) { f.segment.raw[f.base-1] = s.Code.Address + uintptr(s.Exit) }

// exit is called by the exit stub, which has saved the registers just below the frame. It returns the
// function's result, and how far above the saved registers its return address is.
func exit(c *Context, s *Site, saved uintptr) (unsafe.Pointer, uintptr) {
	result := c.onExit(c, s, Frame{c.level.segment, c.level.index(saved) + savedWords})
	return result, 8 * uintptr(savedWords+s.Code.FrameWords)
}

// Frames lists the frames that are waiting at calls, innermost first. After the frames of each Run
// comes a nil site. It is for the thread itself, within a fallible call or an exit handler.
func (c *Context) Frames() iter.Seq2[*Site, Frame] {
	return func(yield func(*Site, Frame) bool) {
		sp := c.sp
		for l := c.level; l != nil; l = l.older {
			if l != c.level {
				sp = l.sp
			}
			for at := l.index(sp); at < segmentWords-1; {
				address := l.raw[at]
				l.pointers[at] = nil // nothing else writes its twin, where an earlier frame may have left something
				at++
				switch address {
				case stubs.returnToGo:
					if !yield(nil, Frame{}) {
						return
					}
				case stubs.returnToExit:
					abandoned := (*Site)(l.pointers[at+int(asm.Scratch)])
					at += savedWords + abandoned.Code.FrameWords
				default:
					s := siteAt(address)
					if !yield(s, Frame{l.segment, at}) {
						return
					}
					at += s.Code.FrameWords
				}
			}
		}
	}
}

// siteAt finds the call that returns to an address, whether or not it has been diverted.
func siteAt(address uintptr) *Site {
	code := codeAt(address)
	offset := int32(address - code.Address)
	i, found := slices.BinarySearchFunc(code.Calls, offset, func(s *Site, offset int32) int {
		return cmp.Compare(s.Return, offset)
	})
	if !found {
		i = slices.IndexFunc(code.Calls, func(s *Site) bool { return s.Exit == offset })
	}
	return code.Calls[i]
}

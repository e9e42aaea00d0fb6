package codegen

import (
	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/ssa"
)

// A Listing is machine code that is to be read, not run.
type Listing struct {
	Code  []byte
	Marks []Mark         // in order; the last is where the instructions end
	Stubs map[int]string // the name of each shared routine, by its distance from the start of Code
}

// A Mark says what the instructions from an offset on are for: a value, or else a part of the function.
type Mark struct {
	Offset int
	Value  *ssa.Value
	Part   string
}

// List is Compile without installing the code, so it works for any processor on any system.
func List(f *ssa.Func, a asm.Assembler) Listing {
	const origin = 1 << 20
	listing, stubs := Listing{Stubs: map[int]string{}}, &native.Stubs{}
	place := func(name string) uintptr {
		distance := -4 * (1 + len(listing.Stubs)) // as far apart as instructions are on arm64
		listing.Stubs[distance] = name
		return uintptr(origin + distance)
	}
	stubs.Service, stubs.Barrier, stubs.Exit = place("<service>"), place("<write barrier>"), place("<exit>")
	for kind := range stubs.CallGo {
		stubs.CallGo[kind] = place("<call Go>")
	}
	listing.Code = generate(f, a, stubs, &listing).Link(origin)
	return listing
}

func (g *generator) mark(v *ssa.Value, part string) {
	if g.listing != nil {
		g.listing.Marks = append(g.listing.Marks, Mark{g.Len(), v, part})
	}
}

package jit

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/krait/krait/internal/jit/lower"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// A Preview stands in for the Engine. It profiles whatever runs and compiles nothing, and afterwards shows what
// the Engine would make of it. So it works where machine code cannot run. A nil Preview has seen nothing.
type Preview struct {
	lock sync.Mutex // nobody waits for it, as with Engine.feedback
	seen map[*object.Code]*previewed
}

type previewed struct {
	profile.Routine
	function  *object.Function
	inGlobals bool
}

// StartPreview replaces the tier of an interpreter that has no machine code.
func StartPreview(t *object.Thread) *Preview {
	p := &Preview{seen: map[*object.Code]*previewed{}}
	vm.Of(t).Tier = p
	return p
}

// Budget implements vm.Tier.
func (*Preview) Budget() int32 { return 0 }

// Warm implements vm.Tier.
func (p *Preview) Warm(t *object.Thread, f *object.Frame, _ bool) (object.Value, error) {
	p.Count(t, f)
	return object.Null, nil
}

// Count implements vm.Tier. Probing again now and then teaches what exits would teach the Engine.
func (p *Preview) Count(_ *object.Thread, f *object.Frame) {
	const entriesBetweenSamples = 5000
	if !p.lock.TryLock() {
		return
	}
	defer p.lock.Unlock()
	r := vm.RoutineOf(f)
	seen := p.seen[r.Code]
	if seen == nil {
		seen = &previewed{Routine: profile.Routine{Routine: r}, function: f.Function}
		seen.inGlobals = r.Namespace >= 0 && *f.Register(int(r.Namespace)) == f.Globals().Value()
		if takesDirectCalls(r) {
			seen.Entry = 1 // any address will do
		}
		p.seen[r.Code], r.Compiled = seen, unsafe.Pointer(seen)
	}
	seen.Arm()
	r.Budget = entriesBetweenSamples
}

// Probe implements vm.Tier.
func (p *Preview) Probe(_ *object.Thread, f *object.Frame, in *regcode.Instruction) {
	if p.lock.TryLock() {
		if seen := p.seen[f.Code()]; seen != nil {
			seen.Record(f, int(in.PC))
		} else {
			in.Form &^= regcode.Probed // by an earlier tier
		}
		p.lock.Unlock()
	}
}

// Raised implements vm.Tier.
func (p *Preview) Raised(f *object.Frame, exc *object.Exception) {
	if p.lock.TryLock() {
		if seen := p.seen[f.Code()]; seen != nil {
			seen.RecordException(int(f.PC), exc)
		}
		p.lock.Unlock()
	}
}

// Call implements vm.Tier, and declines.
func (*Preview) Call(*object.Thread, *object.Function, *regcode.Routine, object.Value, []object.Value, *object.Tuple) (object.Value, error) {
	return object.Null, nil
}

// Forget implements vm.Tier. The feedback is kept, to be shown.
func (*Preview) Forget(*object.Thread, *regcode.Routine) {}

// Resume implements vm.Tier.
func (*Preview) Resume(*object.Thread, *object.Frame, object.Value) (object.Value, bool, error) {
	panic("jit: a preview has no machine code")
}

func (p *Preview) profileOf(code *object.Code) *profile.Routine {
	if seen := p.seen[code]; seen != nil {
		return &seen.Routine
	}
	return nil
}

// Sites returns the feedback for each register instruction of some code, or nil if that has not run.
func (p *Preview) Sites(code *object.Code) []profile.Site {
	if p == nil {
		return nil
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	if r := p.profileOf(code); r != nil {
		return slices.Clone(r.Sites)
	}
	return nil
}

// A Sketch is the optimised SSA for one way into a routine. Its values know their lines.
type Sketch struct {
	*ssa.Func
	Title string
	Line  int

	// Some of what its constants point to.
	Objects []object.Value
	Shapes  []*object.Shape
}

// AddressOf is a shape as a constant holds it.
func AddressOf(shape *object.Shape) uint64 { return uint64(uintptr(unsafe.Pointer(shape))) }

// Sketches translates the ways into some code that cover what it has done, without the named passes.
func (p *Preview) Sketches(t *object.Thread, code *object.Code, without []string) (sketches []Sketch) {
	if p.Sites(code) == nil {
		return nil
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	seen := p.seen[code]
	for _, w := range seen.ways() {
		sketch := Sketch{Title: w.String(), Line: w.line()}
		translation := lower.Translate(t, lower.Request{
			Routine: &seen.Routine, Function: seen.function, Mode: w.mode, PC: w.pc, InGlobals: seen.inGlobals,
			Profile: p.profileOf, Watcher: watcher{}, Without: without, Shown: &sketch.Objects,
		})
		_ = translation.Optimize(ssa.Options{Without: without}) // only verifying can fail
		for _, r := range translation.Routines {
			for _, site := range r.Sites {
				for _, operand := range site.Operands {
					sketch.Shapes = append(sketch.Shapes, operand.Shapes...)
				}
			}
		}
		sketch.Func = translation.Func
		sketches = append(sketches, sketch)
	}
	return sketches
}

// ways lists a function's call, a generator's resumptions, or else the outermost loops that have run.
func (r *previewed) ways() (ways []*way) {
	u := &unit{Routine: r.Routine}
	if takesDirectCalls(r.Routine.Routine) && !r.Resumable {
		return []*way{{unit: u, mode: lower.Call}}
	}
	for pc, in := range r.Instructions {
		switch {
		case r.Resumable:
			if in.Op == regcode.MakeGenerator || in.Op == regcode.Yield && r.Sites[pc].Samples > 0 {
				ways = append(ways, &way{unit: u, mode: lower.Resume, pc: pc})
			}
		case in.Op == regcode.Loop && r.Sites[pc].Samples > 0 && pc+1 == lower.LoopEnd(r.Routine.Routine, in.Target()):
			ways = slices.DeleteFunc(ways, func(inner *way) bool { return inner.pc > in.Target() })
			ways = append(ways, &way{unit: u, mode: lower.Loop, pc: in.Target()})
		}
	}
	return ways
}

// Passes yields the name and summary of each pass, in the order that they first run.
func Passes(yield func(name, summary string) bool) {
	more := yield("inline", "translate small callees in place") && yield("unroll", "write out each turn of a short loop") &&
		yield("borrow", "loop over a slice of a list without copying it") && yield("tail", "turn a function's last call of itself into a jump") &&
		yield("peel", "write out the first turn of a loop that carries an object")
	for _, pass := range ssa.Passes {
		more = more && (pass.Summary == "" || yield(pass.Name, pass.Summary))
	}
}

package jit

import (
	"math"
	"time"

	"github.com/krait/krait/internal/jit/lower"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// Thresholds count calls and loop iterations. To compile an instruction costs about what a few thousand
// runs of it save, but a small program can afford to compile sooner: see caution.
type thresholds struct {
	warm    int32 // until a routine is profiled
	stride  int32 // between reports from the interpreter; a prime, so as not to fall in step with a loop
	entries int   // by one way in, until that is compiled
	exits   int   // from one piece of code, until it is compiled again
}

var (
	usual = thresholds{warm: 400, stride: 31, entries: 600, exits: 16}
	eager = thresholds{stride: 1, entries: 1, exits: 1}
)

const (
	// Each recompilation doubles the wait for the next. After this many there are no more.
	maxRecompiles = 14
	// So does each look that finds nothing new to compile, up to this many times.
	maxReprieves = 5
	// gc.collect drops a routine's code no more often than this.
	mostForgotten = 3

	// A program in which more routines than this have become warm is a large one.
	manyRoutines              = 100
	reportsPerLook, mostLooks = 16, 16
	shortLoop                 = 12 // turns for each call

	// Compiling takes no more than a share of the time since start-up, beyond a first allowance. Large
	// programs that are lukewarm throughout, such as app_sqlglot, would otherwise lose by it.
	compilingAllowance = 25 * time.Millisecond
	compilingShare     = 6

	// Code that exits more often than this is slower than the interpreter. The end of a loop is the cheapest exit.
	exitsPerReview   = 2000
	leastTimePerExit = 450 * time.Nanosecond
	leastTimePerLoop = 150 * time.Nanosecond

	// The same for a function that is given a frame whenever the program looks at the call stack, as logging does.
	inspectionsPerReview   = 100
	leastTimePerInspection = 25 * time.Microsecond
)

// caution multiplies the thresholds, more as compiling takes more time in all.
func (e *Engine) caution() int {
	const step, most = 4 * time.Millisecond, 3
	if e.eager {
		return 1
	}
	return min(1+int(time.Duration(e.spent.Load())/step), most)
}

func (e *Engine) isWary() bool { return e.profiled > manyRoutines && !e.eager }

func (e *Engine) canAfford() bool {
	return e.eager || time.Duration(e.spent.Load()) < compilingAllowance+time.Since(e.started)/compilingShare
}

// heat counts an entry that found no machine code.
func (e *Engine) heat(t *object.Thread, f *object.Frame, inLoop bool) {
	r := vm.RoutineOf(f)
	if _, err := native.Available(); err != nil {
		r.Budget = math.MaxInt32
		return
	}
	u := e.unitFor(r)
	count := int(u.skipped) + 1
	u.skipped, r.Budget = e.stride-1, e.stride-1
	if u.Sites == nil {
		if u.waited += count; u.waited <= int(e.warm)*(e.caution()-1) {
			u.skipped, r.Budget = e.warm, e.warm
			return
		}
		u.startProfiling()
		e.profiled++
		return
	}
	if inLoop {
		u.turns++
	} else {
		u.calls++
	}
	// In a large program, consecutive calls are much alike, and later ones differ.
	if reports := u.calls + u.turns; e.isWary() && reports%reportsPerLook == 0 && reports <= reportsPerLook*mostLooks {
		u.Sample(1)
	}
	// Short loops are compiled with their function, which spares compiling them twice.
	switch isShort := !e.eager && !r.Resumable && !u.call.isGivenUp && u.turns < shortLoop*u.calls; {
	case !inLoop || isShort:
		if e.isDue(&u.call, count) {
			e.compile(t, &u.call, f.Function, false)
		}
	case e.isDue(u.wayAt(lower.Loop, int(f.PC)), count*u.weightOfLoop(e, int(f.PC))/fullWeight):
		inGlobals := r.Namespace >= 0 && *f.Register(int(r.Namespace)) == f.Globals().Value()
		e.compile(t, u.wayAt(lower.Loop, int(f.PC)), f.Function, inGlobals)
	}
	if !r.Resumable {
		return
	}
	for pc := range r.Instructions {
		if op := r.Instructions[pc].Op; op == regcode.MakeGenerator && !inLoop || op == regcode.Yield && u.Sites[pc].Samples > 0 {
			if w := u.wayAt(lower.Resume, pc); e.isDue(w, count) {
				e.compile(t, w, f.Function, false)
			}
		}
	}
}

func (u *unit) startProfiling() {
	u.others = make([]*way, 2*len(u.Instructions))
	u.Arm()
}

const fullWeight = 16

// weightOfLoop slows the count of a loop that yields, which resumptions will probably make needless.
func (u *unit) weightOfLoop(e *Engine, top int) int {
	if u.Resumable && !e.eager {
		for _, in := range u.Instructions[top:lower.LoopEnd(u.Routine.Routine, top)] {
			if in.Op == regcode.Yield && u.Sites[in.PC].Samples > 0 {
				return 1
			}
		}
	}
	return fullWeight
}

func (e *Engine) isDue(w *way, count int) bool {
	if w.isGivenUp || w.isPending.Load() || w.code.Load() != nil {
		return false
	}
	threshold := e.entries * e.caution() << w.recompiles
	if w.entries += count; w.entries < threshold {
		return false
	}
	w.entries = threshold / 2 // if it has to wait, the hottest ask again soonest
	return e.canAfford()
}

// noteExit learns from an exit, and now and then decides whether the code should be replaced or dropped.
func (code *compiled) noteExit(t *object.Thread, calls []call, failed bool) {
	e, w, innermost := code.engine, code.way, calls[len(calls)-1]
	point := innermost.point
	e.journal.noteExit(w, innermost)
	if point.Exits++; e.log != nil && (point.Exits == 1 || point.Exits%100_000 == 1000) {
		e.logf("exit %d from %v at line %d of %s: %v", point.Exits, w, innermost.frame.Line(), point.Routine.Code.QualName, point)
	}
	if point.Reason == lower.Polled || w.code.Load() != code || !e.feedback.TryLock() {
		return
	}
	defer e.feedback.Unlock()
	switch site := &point.Routine.Sites[point.PC]; point.Reason {
	case lower.Refuted:
		before := site.Version
		if point.Routine.Record(innermost.frame, point.PC); site.Version == point.Version {
			site.Failures++
			site.Version++
			break
		} else if before == point.Version {
			site.Surprises = min(site.Surprises+1, maxRecompiles)
		} else if before == site.Version && point.Exits > profile.FullSample {
			break
		}
		for _, c := range calls {
			c.point.Routine.Sample(1) // what is new here is new to the instructions that follow, too
		}
	case lower.Hoisted:
		if site.Version == point.Version {
			site.HoistFailures++
			site.Version++
			for _, r := range code.routines {
				r.Arm() // one of them has met something new, and the loop's next turns will show which
			}
		}
	}
	for _, c := range calls {
		if site := &c.point.Routine.Sites[c.point.PC]; c.point.Rescue != nil && site.Failures == 0 && (failed || point.Routine.Instructions[point.PC].Op == regcode.Raise) {
			site.Failures++ // Go deals with the exception faster than an exit does
			site.Version++
		}
	}
	if point.Reason <= lower.Unseen || len(calls) > 1 || failed {
		code.mistakes++
	}
	code.exits++
	switch {
	case w.isPending.Load():
	case code.mistakes >= e.exits<<(w.recompiles+code.reprieves):
		code.mistakes, code.reprieves = 0, min(code.reprieves+1, maxReprieves)
		if w.recompiles < maxRecompiles && versionOf(code.routines) != code.version && e.canAfford() {
			w.recompiles++
			e.compile(t, w, calls[0].frame.Function, code.inGlobals)
		}
	case code.exits >= exitsPerReview:
		least := leastTimePerExit
		if w.mode == lower.Loop && point.Reason == lower.Left && len(calls) == 1 {
			least = leastTimePerLoop
		}
		if time.Since(code.exitsSince) < time.Duration(code.exits)*least && versionOf(code.routines) == code.version {
			e.journal.note(w, "given up", "it exits so often that the interpreter is faster")
			e.logf("gave up on %v", w)
			w.isGivenUp = true
			code.withdraw()
		}
		code.exits, code.exitsSince = 0, time.Now()
	}
}

// noteInspection is told of calls that had to leave the code because the program looked at the call stack.
func (code *compiled) noteInspection(calls []call) {
	e := code.engine
	if e.eager || !e.feedback.TryLock() {
		return
	}
	defer e.feedback.Unlock()
	for i, c := range calls {
		u := unitOf(c.point.Routine.Routine)
		if u.Resumable || i == 0 && code.way.mode == lower.Loop {
			continue
		}
		if u.inspections++; u.inspections%inspectionsPerReview == 1 {
			if time.Since(u.inspectedSince) < inspectionsPerReview*leastTimePerInspection {
				u.keepFrame(e)
			}
			u.inspectedSince = time.Now()
		}
		if u.KeepsFrame {
			code.withdraw()
		}
	}
}

func (u *unit) keepFrame(e *Engine) {
	u.KeepsFrame, u.call.isGivenUp = true, true
	e.journal.note(&u.call, "given up", "the program keeps asking for its frame")
	e.logf("gave up on %v, whose frame is needed", &u.call)
}

// Forget implements vm.Tier. A program that collects often and has much hot code keeps its code, and so
// keeps some classes alive, rather than spend its time compiling again.
func (e *Engine) Forget(t *object.Thread, r *regcode.Routine) {
	u := unitOf(r)
	isCostly := time.Duration(e.spent.Load()) > compilingAllowance/2 || u.forgotten >= mostForgotten
	if u.Sites == nil || isCostly && !e.eager || !e.feedback.TryLock() {
		return
	}
	defer e.feedback.Unlock()
	for _, w := range append(u.others[:len(u.others):len(u.others)], &u.call) {
		if w == nil {
			continue
		}
		if code := w.code.Load(); code != nil {
			code.invalidate(t)
			u.forgotten++
		}
		w.entries = 0
	}
	for pc := range u.Sites {
		u.Sites[pc].Operands, u.Sites[pc].Samples = nil, 0
	}
	u.Arm()
}

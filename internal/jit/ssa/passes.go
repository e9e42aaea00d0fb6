package ssa

import (
	"fmt"
	"io"
	"slices"
)

// Pass is a step of the optimiser. Any of them can be left out.
type Pass struct {
	Name    string
	run     func(*Func)
	Summary string // empty when the pass runs again
}

// Passes are in the order they run. A name that occurs twice is switched off in both places.
var Passes = [...]Pass{
	{"fold", fold, "fold constants and cancel a box against its unboxing"},
	{"tidy", tidyBlocks, "join blocks and turn branches to exits into guards"},
	{"number", numberValues, "remove repeated computations, loads and guards"}, // forwards loads, so that fewer objects seem to escape
	{"escape", removeObjects, "remove objects that never leave the code"},
	{"unbox", unboxPhis, "keep numbers unboxed where paths merge"}, // after escape, which makes phis of fields
	{"unused", (*Func).dropUnused, "remove what nothing depends on"},
	{"thread", threadJumps, "send each path straight to its branch target"}, // after unbox, which turns bools into conditions
	{"unused", (*Func).dropUnused, ""},
	{"thread", threadJumps, ""},
	{"ranges", boundPhis, "bound ints, to drop overflow checks"},
	{"tidy", tidyBlocks, ""},
	{"number", numberValues, ""},
	{"hoist", hoist, "move invariant work out of loops"},
	{"unused", removeUnused, ""},
	{"split", splitPhis, "spare boxing what only a debugger could read"}, // after all that could add a use of a phi
	{"sink", sinkBoxes, "box a number only on the paths that need it"},   // after number, which would merge the copies again
	{"unused", removeUnused, ""},
}

// Options control the optimiser.
type Options struct {
	Without []string  // names of passes
	Verify  bool      // check the function after each pass
	Trace   io.Writer // if not nil, receives the function after each pass
}

// Optimize runs the passes and then Finish. It can fail only if it verifies.
func (f *Func) Optimize(options Options) error {
	inspect := func(after string) error {
		if options.Trace != nil {
			_, _ = fmt.Fprintf(options.Trace, "after %s: %s", after, f) // a trace that is lost does no harm
		}
		if !options.Verify {
			return nil
		}
		if err := f.Verify(); err != nil {
			return fmt.Errorf("%s after %s: %w", f.Name, after, err)
		}
		return nil
	}
	f.analyze()
	if err := inspect("building"); err != nil {
		return err
	}
	for _, pass := range Passes {
		if slices.Contains(options.Without, pass.Name) {
			continue
		}
		pass.run(f)
		if err := inspect(pass.Name); err != nil {
			return err
		}
	}
	f.removeTrivialPhis()
	f.Finish()
	return nil
}

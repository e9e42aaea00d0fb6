package ssa

import (
	"fmt"
	"io"
	"slices"
)

// Pass is a step of the optimiser. Any of them can be left out.
type Pass struct {
	Name string
	run  func(*Func)
}

// Passes are in the order they run. A name that occurs twice is switched off in both places.
var Passes = [...]Pass{
	{"fold", fold},
	{"tidy", tidyBlocks},
	{"number", numberValues}, // forwards loads, so that fewer objects seem to escape
	{"escape", removeObjects},
	{"unbox", unboxPhis},    // after escape, which makes phis of fields
	{"thread", threadJumps}, // after unbox, which turns bools into conditions
	{"ranges", boundPhis},
	{"tidy", tidyBlocks},
	{"number", numberValues},
	{"hoist", hoist},
	{"unused", removeUnused},
	{"split", splitPhis}, // after all that could add a use of a phi
	{"sink", sinkBoxes},  // after number, which would merge the copies again
	{"unused", removeUnused},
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

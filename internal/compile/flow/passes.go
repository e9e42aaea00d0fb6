package flow

import "slices"

// Pass is an optimisation. Code is correct without any of them.
type Pass struct {
	Name    string
	Summary string

	// Exactly one of these is set. Neighbouring rules share a single scan of the code, so that
	// each sees the others' results: a folded sum can be an item of a constant tuple.
	run  func(*Graph)
	rule func(g *Graph, b *Block, i int)
}

// passes is the optimiser, in the order that it runs.
var passes = [...]Pass{
	{Name: "inline-exits", Summary: "replace a jump to a short return with a copy of it", run: inlineExits},
	{Name: "constant-folding", Summary: "compute operators whose operands are constants", rule: foldOperator},
	{Name: "constant-tuples", Summary: "make a tuple of constants one constant", rule: foldTuple},
	{Name: "iterated-literals", Summary: "turn a list into a tuple, and a set into a frozenset, after in and for", rule: foldIterated},
	{Name: "constant-collections", Summary: "fill a list or set of constants from one constant", rule: foldCollection},
	{Name: "constant-branches", Summary: "decide a branch on a constant", rule: foldBranch},
	{Name: "truth-tests", Summary: "drop conversions of what is already a bool, and test for None in the jump", rule: simplifyTruthTest},
	{Name: "merge-not", Summary: "merge not into is, in and jumps", rule: mergeNot},
	{Name: "swaps", Summary: "assign several values without building a tuple", run: simplifySwaps},
	{Name: "jump-threading", Summary: "send a jump to a jump straight to its end", run: threadJumps},
	{Name: "unreachable-code", Summary: "remove code that cannot run", run: removeUnreachable},
	{Name: "cold-blocks", Summary: "move exception handlers after the ordinary code", run: moveColdBlocks},
	{Name: "nops", Summary: "remove NOPs, unused values and jumps to the next instruction", run: removeNops},
	{Name: "unused-constants", Summary: "remove constants that nothing loads", run: removeUnusedConstants},
}

// Passes lists the optimisations in the order that they run.
func Passes() []Pass { return slices.Clone(passes[:]) }

// PassSet is a set of passes.
type PassSet uint32

// AllPasses holds every pass.
const AllPasses PassSet = 1<<len(passes) - 1

// PassNamed is the set of the one pass with that name, or the empty set.
func PassNamed(name string) PassSet {
	for i := range passes {
		if passes[i].Name == name {
			return 1 << i
		}
	}
	return 0
}

// optimize runs the passes that are not disabled.
func (g *Graph) optimize(disabled PassSet) {
	g.dropEmptyBlocks()
	rules := make([]func(*Graph, *Block, int), 0, len(passes))
	for i := range passes {
		pass := &passes[i]
		if pass.rule == nil {
			g.applyRules(rules)
			rules = rules[:0]
		}
		switch {
		case disabled&(1<<i) != 0:
		case pass.rule != nil:
			rules = append(rules, pass.rule)
		default:
			pass.run(g)
		}
		if i == 0 {
			// Lines are settled before anything is deleted, while each path is still apparent.
			g.resolveLines()
		}
	}
}

// applyRules offers each operator, collection and branch to every rule in turn.
func (g *Graph) applyRules(rules []func(*Graph, *Block, int)) {
	if len(rules) == 0 {
		return
	}
	for b := g.entry; b != nil; b = b.next {
		for i := range b.instrs {
			if !rewritable(b.instrs[i].Op) {
				continue
			}
			for _, rule := range rules {
				rule(g, b, i)
			}
		}
	}
}

package ssa

import (
	"math/bits"
	"slices"
	"sync"
)

// A key identifies a computation. For a load, version identifies the last write that may have changed it.
type key struct {
	op      Op
	t       Type
	cond    Cond
	width   uint8
	version int32
	args    [3]int32
	aux     int64
}

// A fact says that within the blocks that block dominates, a key's computation gives value.
type fact struct {
	key   key
	value *Value
	block *Block
	older int32 // in the same bucket
}

// memory holds a version for each Alias.
type memory [64]int32

type numberer struct {
	f        *Func
	memory   memory
	versions int32
	atEnd    []memory // by block

	// A hash table, which is several times as fast as a map here. Facts are counted from one.
	buckets []int32
	facts   []fact
}

// numberers keeps the tables from one function to the next. They were a quarter of the compiler's garbage.
var numberers = sync.Pool{New: func() any { return new(numberer) }}

// numberValues removes computations, loads and guards whose result is known from a dominating
// instruction, store or branch.
func numberValues(f *Func) {
	n := numberers.Get().(*numberer)
	*n = numberer{
		f: f, facts: append(n.facts, fact{}),
		atEnd: Blank(n.atEnd, len(f.Blocks)), buckets: Blank(n.buckets, 1<<bits.Len32(uint32(f.valueCount))),
	}
	defer func() {
		n.f, n.facts = nil, slices.Delete(n.facts, 0, len(n.facts))
		numberers.Put(n)
	}()
	outcomes := map[*Block]bool{}
	for _, b := range f.Blocks {
		n.enter(b)
		b.filter(n.visit)
		if control := b.Control(); control.Op == Branch {
			if holds, known := n.decide(control); known {
				outcomes[b] = holds
			}
		}
		n.atEnd[b.Index] = n.memory
	}
	for b, holds := range outcomes {
		b.settleBranch(holds)
	}
	if len(outcomes) > 0 {
		f.analyze()
		f.removeTrivialPhis()
	}
}

// enter works out the state of memory at the top of a block, and learns from the branch that led there.
func (n *numberer) enter(b *Block) {
	if len(b.Preds) == 0 {
		return
	}
	n.memory = n.atEnd[b.Preds[0].Index]
	if b.IsHeader() {
		n.overwrite(b.Loop.writes())
		return
	}
	for _, p := range b.Preds[1:] {
		if n.atEnd[p.Index] == n.memory {
			continue
		}
		for alias, version := range &n.atEnd[p.Index] {
			if version != n.memory[alias] {
				n.overwrite(Alias(alias).Set())
			}
		}
	}
	if branch := b.Preds[0].Control(); len(b.Preds) == 1 && branch.Op == Branch {
		cond := branch.Cond
		if b != b.Preds[0].Succs[0] {
			cond = cond.Not()
		}
		if b.Values[0].Op != Anchor {
			anchor := n.f.NewValue(Anchor, Void)
			anchor.Block, b.Values = b, append([]*Value{anchor}, b.Values...)
		}
		n.learnCondition(cond, branch.Args, b.Values[0])
	}
}

func (l *Loop) writes() (set AliasSet) {
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			set |= v.Writes()
		}
	}
	return set
}

func (n *numberer) overwrite(set AliasSet) {
	n.versions++
	for ; set != 0; set &= set - 1 {
		n.memory[bits.TrailingZeros64(uint64(set))] = n.versions
	}
}

func keyOf(op Op, t Type, cond Cond, args []*Value) key {
	k := key{op: op, t: t, cond: cond}
	for i, arg := range args {
		k.args[i] = arg.Current().ID + 1
	}
	return k
}

// constantKeyOf is the key of the fact that v has been tested and found equal to a constant.
func constantKeyOf(v *Value) key { return keyOf(Const, Void, Eq, []*Value{v}) }

func (n *numberer) loadKey(field Field, address ...*Value) key {
	k := keyOf(Load, field.Type, 0, address)
	k.aux, k.width, k.version = int64(field.Offset), field.Width, n.memory[field.Alias]
	return k
}

func (n *numberer) callKey(call *Value) key {
	k, callee := keyOf(CallGo, call.Type, 0, call.Args), call.Ref.(*Callee)
	k.aux = int64(uintptr(callee.Func))
	for set := callee.Reads; set != 0; set &= set - 1 {
		k.version = max(k.version, n.memory[bits.TrailingZeros64(uint64(set))]) // a write makes a version higher than any
	}
	return k
}

func (v *Value) field(t Type) Field { return Field{int32(v.Aux), v.Width, t, v.Alias} }

func (n *numberer) bucket(k key) *int32 {
	const golden = 0x9E3779B97F4A7C15
	hash := uint64(k.op)<<8 ^ uint64(k.cond) ^ uint64(k.version)<<40
	for _, part := range [...]int64{int64(k.args[0]), int64(k.args[1])<<20 ^ int64(k.args[2]), k.aux} {
		hash = (bits.RotateLeft64(hash, 23) ^ uint64(part)) * golden
	}
	return &n.buckets[int(hash>>32)&(len(n.buckets)-1)]
}

func (n *numberer) learn(k key, value *Value, b *Block) {
	newest := n.bucket(k)
	n.facts = append(n.facts, fact{k, value, b, *newest})
	*newest = int32(len(n.facts) - 1)
}

func (n *numberer) recall(k key, b *Block) *Value {
	for i := *n.bucket(k); i != 0; i = n.facts[i].older {
		if known := &n.facts[i]; known.key == k && known.block.Dominates(b) {
			return known.value
		}
	}
	return nil
}

// learnCondition records that a condition holds after the instruction proof.
func (n *numberer) learnCondition(cond Cond, args []*Value, proof *Value) {
	n.learn(keyOf(Guard, Void, cond, args), proof, proof.Block)
	switch {
	case cond == Eq && args[1].IsConst() && args[0].Op == Load:
		n.learn(constantKeyOf(args[0]), args[1], proof.Block)
	case cond == Lt && rangeOf(args[0]).low >= 0:
		n.learn(keyOf(Guard, Void, Below, args), proof, proof.Block)
	case cond == Below && rangeOf(args[1]).low >= 0:
		n.learn(keyOf(Guard, Void, Lt, args), proof, proof.Block)
		n.learn(keyOf(Guard, Void, Ge, []*Value{args[0], n.f.Int(0)}), proof, proof.Block)
	}
}

// decide gives the outcome of a branch that an earlier test has settled.
func (n *numberer) decide(branch *Value) (holds, known bool) {
	if holds, known := n.f.decide(branch); known {
		return holds, true
	}
	b, cond := branch.Block, branch.Cond
	if n.recall(keyOf(Guard, Void, cond.Not(), branch.Args), b) != nil {
		return false, true
	}
	if cond <= Ne && branch.Args[1].IsConst() {
		if constant := n.recall(constantKeyOf(branch.Args[0]), b); constant != nil {
			return (constant == branch.Args[1]) == (cond == Eq), true
		}
	}
	return true, n.recall(keyOf(Guard, Void, cond, branch.Args), b) != nil
}

// visit reports whether v is still needed.
func (n *numberer) visit(v *Value) bool {
	if simpler := n.f.simplify(v); simpler != v {
		v.replacement = simpler
		return false
	}
	var k key
	switch {
	case v.Op == Load:
		k = n.loadKey(v.field(v.Type), v.Args...)
	case v.Op.has(numbered):
		k = keyOf(v.Op, v.Type, v.Cond, v.Args)
	case v.Op == CallGo && v.Ref.(*Callee).Reads != 0 && len(v.Args) <= len(k.args):
		k = n.callKey(v)
	default:
		n.recordEffects(v)
		return true
	}
	if v.replacement = n.recall(k, v.Block); v.replacement != nil {
		return false
	}
	switch v.Op {
	case Guard:
		n.learnCondition(v.Cond, v.Args, v)
		return true
	case UnboxInt:
		n.learnCondition(IsInt, v.Args, v)
	case UnboxFloat:
		n.learn(keyOf(UnboxNumber, Float, 0, v.Args), v, v.Block)
	}
	n.learn(k, v, v.Block)
	return true
}

func (n *numberer) recordEffects(v *Value) {
	switch v.Op {
	case Alloc:
		for i, field := range v.Ref.(*Layout).Fields {
			n.learn(n.loadKey(field, v), v.Args[i], v.Block)
		}
	case Store:
		last := len(v.Args) - 1
		n.overwrite(v.Writes())
		if value := v.Args[last]; v.Width == 8 || value.Within(0, 1<<(8*v.Width)-1) {
			n.learn(n.loadKey(v.field(value.Type), v.Args[:last]...), value, v.Block)
		}
	default:
		if set := v.Writes(); set != 0 {
			n.overwrite(set)
		}
	}
}

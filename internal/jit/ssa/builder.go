package ssa

// Builder appends instructions to a function, folding each as it goes.
type Builder struct {
	*Func

	// Block is where instructions go. It is nil after a block has ended; what is built then is dropped.
	Block *Block

	// Written gathers the memory that the instructions added may change.
	Written AliasSet

	// StateHere gives the State for an instruction that can exit.
	StateHere func() *State

	// LineHere, if it is not nil, gives the Line for an instruction.
	LineHere func() int32
}

// NewBuilder starts in the entry block of f.
func NewBuilder(f *Func) *Builder { return &Builder{Func: f, Block: f.Blocks[0]} }

// Append adds v, or returns the simpler value that it is equal to.
func (b *Builder) Append(v *Value) *Value {
	if simpler := b.simplify(v); simpler != v {
		return simpler
	}
	if b.Block == nil {
		return v
	}
	if v.State == nil && v.Op.has(exits) && (v.Op != CallGo || v.Ref.(*Callee).Fallible) {
		v.State = b.StateHere()
	}
	if b.LineHere != nil {
		v.Line = b.LineHere()
	}
	v.Block = b.Block
	b.Written |= v.Writes()
	b.Block.Values = append(b.Block.Values, v)
	if v.Op >= Jump {
		b.Block = nil
	}
	return v
}

// Op adds an operation whose result has the type that is usual for it.
func (b *Builder) Op(op Op, args ...*Value) *Value {
	t := Void
	switch {
	case op == Select:
		t = args[1].Type
	case op.IsBox():
		t = Tagged
	case FAdd <= op && op <= IntToFloat, op == UnboxFloat, op == UnboxNumber:
		t = Float
	case Add <= op && op <= UnboxUint:
		t = Int
	}
	return b.Append(b.NewValue(op, t, args...))
}

// Param is an argument of the function. All are made before any other instruction.
func (b *Builder) Param(index int) *Value {
	v := b.NewValue(Param, Tagged)
	v.Aux = int64(index)
	return b.Append(v)
}

// Divide adds a division, which is safe because of needs.
func (b *Builder) Divide(op Op, x, y, needs *Value) *Value {
	v := b.NewValue(op, Int, x, y)
	v.Needs = needs
	return b.Append(v)
}

func (b *Builder) test(op Op, t Type, c Cond, args []*Value) *Value {
	v := b.NewValue(op, t, args...)
	v.Cond = c
	return v
}

// Compare gives 1 or 0.
func (b *Builder) Compare(c Cond, args ...*Value) *Value {
	return b.Append(b.test(Compare, Int, c, args))
}

// Guard exits unless the condition holds. Its result is for the Needs of what relies on it.
func (b *Builder) Guard(c Cond, args ...*Value) *Value { return b.Append(b.test(Guard, Void, c, args)) }

// Anchor is for the Needs of what relies on the branches taken to get here.
func (b *Builder) Anchor() *Value { return b.Op(Anchor) }

func (f *Func) newAccess(op Op, t Type, field Field, args ...*Value) *Value {
	v := f.NewValue(op, t, args...)
	v.Aux, v.Width, v.Alias = int64(field.Offset), field.Width, field.Alias
	return v
}

// Load reads a field. It is safe because of needs, or always if that is nil.
func (b *Builder) Load(field Field, base, needs *Value) *Value {
	v := b.newAccess(Load, field.Type, field, base)
	v.Needs = needs
	return b.Append(v)
}

// LoadIndexed reads an element of the array that begins at the field.
func (b *Builder) LoadIndexed(field Field, base, index, needs *Value) *Value {
	v := b.newAccess(Load, field.Type, field, base, index)
	v.Needs = needs
	return b.Append(v)
}

// Store writes a field.
func (b *Builder) Store(field Field, base, value *Value) *Value {
	return b.Append(b.newAccess(Store, Void, field, base, value))
}

// StoreIndexed writes an element of the array that begins at the field.
func (b *Builder) StoreIndexed(field Field, base, index, value *Value) *Value {
	return b.Append(b.newAccess(Store, Void, field, base, index, value))
}

// Alloc makes an object with the given fields.
func (b *Builder) Alloc(layout *Layout, fields ...*Value) *Value {
	v := b.NewValue(Alloc, Tagged, fields...)
	v.Ref = layout
	return b.Append(v)
}

// CallGo calls a Go function that cannot fail, or any other with the current state.
func (b *Builder) CallGo(callee *Callee, result Type, args ...*Value) *Value {
	v := b.NewValue(CallGo, result, args...)
	v.Ref = callee
	return b.Append(v)
}

// Jump ends the block.
func (b *Builder) Jump(to *Block) {
	if from := b.Block; from != nil {
		b.Op(Jump)
		from.link(to)
	}
}

// Branch ends the block, and returns two new ones: for when the condition holds and when it does not.
// If the outcome is already known, one of them is nil and the other is the same block, not ended.
func (b *Builder) Branch(c Cond, args ...*Value) (yes, no *Block) {
	from := b.Block
	if from == nil {
		return nil, nil
	}
	v := b.test(Branch, Void, c, args)
	if holds, known := b.decide(v); known {
		if b.Block = nil; holds {
			return from, nil
		}
		return nil, from
	}
	b.Append(v)
	yes, no = b.NewBlock(), b.NewBlock()
	yes.Cold, no.Cold = from.Cold, from.Cold
	from.link(yes)
	from.link(no)
	return yes, no
}

// NewPhi adds a phi to a block. More arguments may be appended as the block gains predecessors.
func (f *Func) NewPhi(block *Block, args ...*Value) *Value {
	v := f.NewValue(Phi, args[0].Type, args...)
	v.Block = block
	block.Phis = append(block.Phis, v)
	return v
}

func (b *Block) link(to *Block) {
	b.Succs = append(b.Succs, to)
	to.Preds = append(to.Preds, b)
}

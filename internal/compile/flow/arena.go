package flow

// Arena holds the blocks and instructions of one graph at a time. Reusing it for the next graph
// keeps the compiler from allocating for each function. The zero value is ready.
type Arena struct {
	blockChunk []Block
	instrChunk []Instr
	code       []byte
	lines      []byte
}

// Reset makes the storage available again; no graph may still use it.
func (a *Arena) Reset() {
	a.blockChunk, a.instrChunk = a.blockChunk[:0], a.instrChunk[:0]
}

func (a *Arena) block() *Block {
	if len(a.blockChunk) == cap(a.blockChunk) {
		a.blockChunk = make([]Block, 0, max(8, 2*cap(a.blockChunk)))
	}
	a.blockChunk = append(a.blockChunk, Block{})
	return &a.blockChunk[len(a.blockChunk)-1]
}

// instrs returns an empty slice with room for n instructions.
func (a *Arena) instrs(n int) []Instr {
	if len(a.instrChunk)+n > cap(a.instrChunk) {
		a.instrChunk = make([]Instr, 0, max(n, 2*cap(a.instrChunk)))
	}
	start := len(a.instrChunk)
	a.instrChunk = a.instrChunk[:start+n]
	return a.instrChunk[start : start : start+n]
}

// grow moves instructions to a place with room for more.
func (a *Arena) grow(instrs []Instr) []Instr {
	return append(a.instrs(2*len(instrs)+32), instrs...)
}

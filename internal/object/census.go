package object

// What the walk cannot read is estimated, in bytes.
const (
	threadBytes      = 48 << 10  // its first stacks
	machineBytes     = 256 << 10 // the stack of a thread that has run machine code
	goFrameBytes     = 512       // the Go stack that one level of native recursion takes
	callBytes        = 1024      // a Python call, with what measuring it and leaving it by an exception take
	instructionBytes = 48        // one instruction of register code
)

// A census adds up the sizes of objects, in a pause. Unlike WalkFrom, it takes little memory, which is scarce when it matters.
type census struct {
	t            *Thread
	total, most  int
	seen, blocks AddressSet
	scanners     [32]scanner // one for each level of recursion
	depth        int
	pending      []Value // what lies deeper
}

func newCensus(t *Thread, most int) *census {
	c := &census{t: t, most: most}
	for i := range c.scanners {
		c.scanners[i].visit = c.visit
	}
	return c
}

// count returns the bytes that roots lead to and that no earlier count has seen. It gives up once the total passes most, or at a stop.
func (c *census) count(roots func(visit func(Value)) (bytes int)) int {
	before := c.total
	ownBytes := roots(c.visit)
	for c.total += ownBytes; len(c.pending) > 0 && c.goesOn(); {
		v := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		c.add(v)
	}
	return c.total - before
}

func (c *census) goesOn() bool { return c.total <= c.most && !c.t.IsStopped() }

func (c *census) visit(v Value) {
	switch {
	case !isWalked(v) || !c.goesOn() || !c.seen.Add(v):
	case mayBeCarved(v):
		if c.blocks.addAddress(uintptr(v.p) &^ (strBlockSize - 1)) {
			c.total += strBlockSize
		}
	case c.depth == len(c.scanners):
		c.pending = append(c.pending, v)
	default:
		c.add(v)
	}
}

func (c *census) add(v Value) {
	c.depth++
	bytes := c.scanners[c.depth-1].measure(v)
	c.depth--
	c.total += bytes
}

// mayBeCarved reports whether v refers to nothing, and may keep a whole strBlock alive.
func mayBeCarved(v Value) bool {
	switch v.Shape() {
	case &StrType.root:
		return len(Cast[Str](v).text) <= maxCarvedText && !Cast[Str](v).IsInterned()
	case &BytesType.root:
		return Cast[Bytes](v).Len() <= maxCarvedText
	case &IntType.root:
		return Cast[BigInt](v).Form != Long
	case &TupleType.root:
		items := Cast[Tuple](v).Items()
		return (len(items) == 2 || len(items) == 3) && items[0].IsStatic() && items[1].IsStatic() && items[len(items)-1].IsStatic()
	}
	return false
}

func (t *Thread) ownBytes() int {
	bytes := threadBytes + t.nativeDepth*goFrameBytes
	if t.recent.table != nil {
		bytes += recentPartBytes
	}
	if t.Machine != nil {
		bytes += machineBytes
	}
	return bytes
}

// dyingRoots visits the objects that are still to be finalised.
func (in *Interpreter) dyingRoots(visit func(Value)) (bytes int) {
	var watched []Value
	in.Undertaker.Adopted(func(v Value) { watched = append(watched, v) })
	for _, t := range in.Threads() {
		watched = append(watched, t.nursery...)
	}
	for _, v := range watched {
		visit(v)
	}
	return 0
}

// cacheBytes estimates what a class remembers about names, which a program can make as large as it likes.
func (typ *Type) cacheBytes() (bytes int) {
	const entryBytes = 160
	for name := range typ.bindings.all {
		bytes += entryBytes + len(name.text)
	}
	for pending := append([]*Shape{&typ.root}, typ.families...); len(pending) > 0; {
		shape := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; shape == nil {
			continue
		}
		bytes += (1+int(shape.getters.count+shape.setters.count))*entryBytes + len(shape.Names)*WordSize
		if len(shape.Names) > 0 {
			bytes += len(shape.Names[len(shape.Names)-1].text)
		}
		if shape.children != nil {
			pending = append(pending, *shape.children...)
		}
	}
	return bytes
}

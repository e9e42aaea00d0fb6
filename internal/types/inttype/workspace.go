package inttype

import (
	"math/big"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
)

// A workspace is a thread's reusable storage for operations on ints of moderate size, whose
// time would otherwise go on allocating. What it holds lasts until the thread next polls.
type workspace struct{ left, right, result, remainder big.Int }

var workspaces = object.NewState[workspace]()

// workspaceWords bounds the operands that use the thread's workspace, so that it stays small and nothing in it needs a poll.
const workspaceWords = 1024

// A calculation is an operation with math/big. Its results go into its workspace.
type calculation struct {
	*workspace
	x, y   *big.Int
	shared bool // the workspace is the thread's
}

func load(scratch *big.Int, v object.Value) *big.Int {
	if long := v.Long(); long != nil {
		return long
	}
	w, _ := v.AsWide()
	return w.Into(scratch)
}

// calculate prepares for a result as long as both operands and some extra bits together.
func calculate(t *object.Thread, a, b object.Value, extraBits int) (calculation, error) {
	w := workspaces.OfThread(t)
	c := calculation{w, load(&w.left, a), load(&w.right, b), true}
	words := len(c.x.Bits()) + len(c.y.Bits()) + extraBits/64
	if words > workspaceWords {
		c = calculation{new(workspace), a.Big(), b.Big(), false}
	}
	return c, t.Reserve(words * object.WordSize)
}

// value returns one of the results as a Python int.
func (c calculation) value(z *big.Int) object.Value {
	if c.shared {
		return object.CopyBig(z)
	}
	return object.IntFromBig(z)
}

// divide sets the result and the remainder.
func (c calculation) divide(t *object.Thread) error {
	return bigint.SetFloorDivMod(&c.result, &c.remainder, c.x, c.y, t.Poll)
}

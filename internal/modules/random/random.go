// Package random provides _random, the generator under the random module.
package random

import (
	"encoding/binary"
	"math/big"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/mersenne"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/inttype"
)

// The Mersenne Twister, on which the random module is built.
//
//py:module _random
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, generatorType)
	return nil
}

// A generator of random numbers with a state of its own.
var generatorType = object.Define[generator]("_random.Random", nil, object.Subclassable)

type generator struct {
	object.Object
	object.Lock
	twister mersenne.Twister
}

//py:slot Random.__new__(*args, **kwargs)
func newGenerator(cls *object.Type, _ []object.Value, _ *object.Tuple) *generator {
	return object.New[generator](cls)
}

// seed restarts the sequence from an int, from the hash of another object, or for None from the system's entropy.
//
//py:slot Random.__init__(seed=None, /)
//py:method Random.seed(n=None, /)
func (g *generator) seed(t *object.Thread, v object.Value) error {
	var n *big.Int
	switch {
	case v.IsNone():
		entropy := make([]byte, 4*mersenne.Words)
		if err := host.Random(entropy); err != nil {
			return err
		}
		n = new(big.Int).SetBytes(entropy)
	case v.IsInt():
		n = v.Big()
	default:
		hash, err := t.Hash(v)
		if err != nil {
			return err
		}
		n = new(big.Int).SetUint64(uint64(hash))
	}
	key := make([]uint32, max(1, (n.BitLen()+31)/32))
	data := n.FillBytes(make([]byte, 4*len(key)))
	for i := range key {
		key[i] = binary.BigEndian.Uint32(data[len(data)-4*(i+1):])
	}
	g.twister.Seed(key)
	return nil
}

// random returns a float that is at least 0 and less than 1.
//
//py:method Random.random()
func (g *generator) random() float64 { return g.twister.Float64() }

// randomBits returns an int with k random bits.
//
//py:method Random.getrandbits(k, /)
func (g *generator) randomBits(t *object.Thread, k object.Value) (object.Value, error) {
	count, err := t.ClampedInt(k)
	switch {
	case err != nil:
		return object.Null, err
	case count < 0:
		return object.Null, object.ValueError.Errorf("Cannot convert negative int")
	case count == 0:
		return object.Int(0), nil
	case count <= 64:
		return object.Uint64(g.twister.Bits(count)), nil
	case k.IsInt() && !k.Big().IsUint64():
		return object.Null, object.OverflowError.Errorf("Python int too large for C uint64_t")
	}
	if err := t.Reserve(count / 8); err != nil {
		return object.Null, err
	}
	words := make([]big.Word, (count+63)/64)
	for i := range words {
		words[i] = big.Word(g.twister.Bits(min(count-64*i, 64)))
		if err := t.Poll(); err != nil {
			return object.Null, err
		}
	}
	return object.IntFromBig(new(big.Int).SetBits(words)), nil
}

// state returns a tuple from which setstate can resume the sequence.
//
//py:method Random.getstate()
func (g *generator) state() *object.Tuple {
	state := object.AllocTuple(mersenne.Words + 1)
	for i, word := range g.twister.State {
		state.Items()[i] = object.Int(int(word))
	}
	state.Items()[mersenne.Words] = object.Int(g.twister.Next)
	return state
}

// setState resumes the sequence from a result of getstate.
//
//py:method Random.setstate(state, /)
func (g *generator) setState(t *object.Thread, v object.Value) (err error) {
	state, ok := v.AsTuple()
	if !ok {
		return object.TypeError.Errorf("state vector must be a tuple")
	}
	if state.Len() != mersenne.Words+1 {
		return object.ValueError.Errorf("state vector is the wrong size")
	}
	var twister mersenne.Twister
	for i := range twister.State {
		switch word := state.At(i); {
		case !word.IsInt():
			return object.TypeError.Errorf("an integer is required")
		case inttype.Sign(word) < 0:
			return object.OverflowError.Errorf("can't convert negative value to unsigned int")
		case !word.Big().IsUint64():
			return object.OverflowError.Errorf("Python int too large to convert to C unsigned long")
		default:
			twister.State[i] = uint32(word.Big().Uint64())
		}
	}
	if twister.Next, err = t.ToInt(state.At(mersenne.Words)); err != nil {
		return err
	}
	if uint(twister.Next) > mersenne.Words {
		return object.ValueError.Errorf("invalid state")
	}
	g.twister = twister
	return nil
}

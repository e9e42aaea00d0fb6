// Package constant holds the compiler's knowledge of constant values: which are interchangeable,
// and what operators make of them. The values are those listed at bytecode.Code.Consts.
package constant

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	bc "github.com/krait/krait/internal/bytecode"
)

// Pool is a list of constants without repeats. 1, 1.0 and True are distinct, as are 0.0 and -0.0.
type Pool struct {
	Values []any
	index  map[any]int // made once searching Values would be slow
}

const longestSearch = 12

// Add returns the index of a value, which it appends if it is new.
func (p *Pool) Add(value any) int {
	if p.index != nil {
		key := Identity(value)
		if i, ok := p.index[key]; ok {
			return i
		}
		p.index[key] = len(p.Values)
	} else {
		for i, known := range p.Values {
			if same(known, value) {
				return i
			}
		}
	}
	p.Values = append(p.Values, value)
	if p.index == nil && len(p.Values) > longestSearch {
		p.index = make(map[any]int, 4*longestSearch)
		for i, known := range p.Values {
			p.index[Identity(known)] = i
		}
	}
	return len(p.Values) - 1
}

// isPlain reports whether Go's == tells the value from all others.
func isPlain(value any) bool {
	switch value.(type) {
	case float64, complex128, *big.Int, bc.Tuple, bc.FrozenSet, bc.SliceConst:
		return false
	}
	return true
}

func same(a, b any) bool {
	if isPlain(a) || isPlain(b) {
		return a == b
	}
	return Identity(a) == Identity(b)
}

type encoded string

// Identity is a map key that is equal for interchangeable values.
func Identity(value any) any {
	if isPlain(value) {
		return value
	}
	return encoded(encode(make([]byte, 0, 64), value))
}

func encodeNumber(key []byte, tag byte, n uint64) []byte {
	return append(strconv.AppendUint(append(key, tag), n, 32), ':')
}

func encodeItems(key []byte, tag byte, items ...any) []byte {
	key = encodeNumber(key, tag, uint64(len(items)))
	for _, item := range items {
		key = encode(key, item)
	}
	return key
}

func encode(key []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return append(key, 'N')
	case bool:
		return strconv.AppendBool(append(key, '?'), v)
	case int64:
		return encodeNumber(key, 'i', uint64(v))
	case *big.Int:
		return append(v.Append(append(key, 'I'), 32), ':')
	case float64:
		return encodeNumber(key, 'd', math.Float64bits(v))
	case complex128:
		return encodeItems(key, 'c', real(v), imag(v))
	case string:
		return append(encodeNumber(key, 's', uint64(len(v))), v...)
	case bc.Bytes:
		return append(encodeNumber(key, 'b', uint64(len(v))), v...)
	case bc.Ellipsis:
		return append(key, '.')
	case bc.Tuple:
		return encodeItems(key, '(', v...)
	case bc.FrozenSet:
		return encodeItems(key, '{', v...)
	case bc.SliceConst:
		return encodeItems(key, '[', v.Start, v.Stop, v.Step)
	}
	return fmt.Appendf(key, "<%p>", value)
}

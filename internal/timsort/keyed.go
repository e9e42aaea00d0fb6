package timsort

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// A Keyed stands for the item at Index, and sorts by Key. It holds no pointer, so moving it needs no write barrier.
type Keyed struct {
	Key   uint64
	Index int
}

// IntKey returns a key that orders as n does.
func IntKey(n int64) uint64 { return uint64(n) ^ 1<<63 }

// FloatKey returns a key that orders as f does, with the two zeros equal. f must not be NaN.
func FloatKey(f float64) uint64 {
	if f < 0 {
		return ^math.Float64bits(f)
	}
	return math.Float64bits(f) | 1<<63
}

const insertionLimit = 16

// A KeyedSorter sorts Keyed items, any number of times.
type KeyedSorter struct {
	// Poll is called every few milliseconds. An error from it leaves the items unfit for use, and ends all sorting.
	Poll func() error
	// Scratch is working memory, which a sort replaces if it has less room than the items take.
	Scratch []Keyed

	work int // items handled since the last poll
	err  error
}

// Sort orders items by key, stably.
func (s *KeyedSorter) Sort(items []Keyed) error {
	s.sort(items)
	return s.err
}

// Ties returns how many items at the start of a non-empty slice have the same key.
func Ties(items []Keyed) int {
	n := 1
	for n < len(items) && items[n].Key == items[0].Key {
		n++
	}
	return n
}

const workPerPoll = 1 << 16

// goesOn counts some work, and reports whether to do it.
func (s *KeyedSorter) goesOn(work int) bool {
	if s.work += work; s.work >= workPerPoll && s.err == nil {
		s.work, s.err = 0, s.Poll()
	}
	return s.err == nil
}

func (s *KeyedSorter) sort(items []Keyed) {
	if len(items) <= insertionLimit {
		insertionSort(items)
		return
	}
	var varying uint64
	descents := 0
	for i := 1; i < len(items); i++ {
		varying |= items[i].Key ^ items[i-1].Key
		descents += oneIf(items[i].Key < items[i-1].Key)
	}
	switch descents {
	case 0:
		return
	case len(items) - 1:
		slices.Reverse(items)
		return
	}
	s.Scratch = slices.Grow(s.Scratch[:0], len(items))[:len(items)]
	// A radix pass costs about as much as a level of merging, once there are enough items to pay for its counters.
	if len(items) >= 256 && varyingBytes(varying) < bits.Len(uint(descents))-2 {
		s.radixSort(items, varying)
	} else {
		s.mergeSort(items)
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func varyingBytes(varying uint64) int {
	n := 0
	for ; varying != 0; varying >>= 8 {
		n += oneIf(byte(varying) != 0)
	}
	return n
}

func insertionSort(items []Keyed) {
	for i := 1; i < len(items); i++ {
		item, place := items[i], i
		for ; place > 0 && item.Key < items[place-1].Key; place-- {
			items[place] = items[place-1]
		}
		items[place] = item
	}
}

func (s *KeyedSorter) mergeSort(items []Keyed) {
	if len(items) <= insertionLimit {
		insertionSort(items)
		return
	}
	split := len(items) / 2
	if s.mergeSort(items[:split]); s.err == nil {
		s.mergeSort(items[split:])
	}
	if !s.goesOn(len(items)) || items[split-1].Key <= items[split].Key {
		return
	}
	left := s.Scratch[:copy(s.Scratch, items[:split])]
	i, j := 0, split
	for i < len(left) && j < len(items) {
		// Written for conditional moves: on random keys a branch here is mispredicted half the time.
		key, index, other := left[i].Key, left[i].Index, items[j]
		step := oneIf(other.Key < key)
		index ^= (index ^ other.Index) & -step
		items[i+j-split] = Keyed{min(key, other.Key), index}
		i, j = i+1-step, j+step
	}
	copy(items[i+j-split:], left[i:])
}

// radixSort distributes by each byte in which the keys differ, least significant first.
func (s *KeyedSorter) radixSort(items []Keyed, varying uint64) {
	from, to := items, s.Scratch[:len(items)]
	for shift := 0; shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var places [256]int
		for _, item := range from {
			places[byte(item.Key>>shift)]++
		}
		total := 0
		for digit := range places {
			places[digit], total = total, total+places[digit]
		}
		for piece := range slices.Chunk(from, workPerPoll) {
			if !s.goesOn(len(piece)) {
				return
			}
			for _, item := range piece {
				place := &places[byte(item.Key>>shift)]
				to[*place] = item
				*place++
			}
		}
		from, to = to, from
	}
	if &from[0] != &items[0] {
		copy(items, from)
	}
}

// SortStrings orders items stably by the bytes of text(Index). Afterwards neighbours have the same Key exactly
// when their strings are equal.
func (s *KeyedSorter) SortStrings(items []Keyed, text func(index int) string) error {
	type group struct {
		items  []Keyed
		offset int // the strings agree before this
	}
	for work := []group{{items, 0}}; len(work) > 0 && s.err == nil; {
		g := work[len(work)-1]
		work = work[:len(work)-1]
		for i := 0; i < len(g.items) && s.goesOn(1); i++ {
			g.items[i].Key = chunkKey(text(g.items[i].Index)[g.offset:])
		}
		s.sort(g.items)
		for rest := g.items; len(rest) > 0; {
			tied := rest[:Ties(rest)]
			rest = rest[len(tied):]
			if len(tied) > 1 && byte(tied[0].Key) > chunkBytes {
				work = append(work, group{tied, g.offset + chunkBytes})
				continue
			}
			// The room left behind a group identifies it, since groups never overlap.
			for i := range tied {
				tied[i].Key = uint64(cap(tied))
			}
		}
	}
	return s.err
}

const chunkBytes = 7

// chunkKey packs the start of s above its length, which is capped at one more than fits.
func chunkKey(s string) uint64 {
	if len(s) > chunkBytes {
		return binary.BigEndian.Uint64([]byte(s[:8]))&^0xFF | (chunkBytes + 1)
	}
	key := uint64(len(s))
	for i := range len(s) {
		key |= uint64(s[i]) << (56 - 8*i)
	}
	return key
}

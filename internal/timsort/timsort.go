// Package timsort sorts stably, and fastest when the input is already partly in order.
//
// [Sort] is for comparisons that are expensive or observable: it finds the runs in its input and merges them
// in the order that Munro and Wild's powersort chooses, galloping where one run keeps winning. Whatever the
// comparison does, even failing or contradicting itself, the slice ends as a permutation of what it held.
//
// A [KeyedSorter] is for comparisons that nobody can observe. It orders 64-bit keys, which
// [IntKey] and [FloatKey] make, without calling back at all.
package timsort

import (
	"math/bits"
	"slices"
)

const (
	// Slices shorter than this are sorted by insertion alone.
	shortestMerge = 64
	// A run must win this many times in a row before galloping pays.
	gallopStreak = 7
)

// Sort orders items by less, keeping equal items in their order. After less fails it is not called again,
// and its error is returned. Sort allocates at most len(items) elements.
func Sort[T any](items []T, less func(a, b T) (bool, error)) error {
	s := sorter[T]{items: items, compare: less, streak: gallopStreak}
	s.sort()
	return s.err
}

type sorter[T any] struct {
	items   []T
	compare func(a, b T) (bool, error)
	err     error
	scratch []T
	streak  int // wins in a row that start a gallop; falls while galloping pays
}

// less answers false once a comparison has failed, so a merge in progress puts its items back with no special path.
func (s *sorter[T]) less(a, b T) bool {
	if s.err != nil {
		return false
	}
	less, err := s.compare(a, b)
	if err != nil {
		s.err = err
		return false
	}
	return less
}

// A pendingRun waits to be merged with the run that follows it.
type pendingRun struct {
	start int
	depth int // of its right boundary in the ideal merge tree
}

func (s *sorter[T]) sort() {
	n := len(s.items)
	if n < 2 {
		return
	}
	minimum := minimumRun(n)
	start, end := 0, s.nextRun(0, minimum)
	if end == n {
		return
	}
	pending := make([]pendingRun, 0, bits.UintSize+1)
	for s.err == nil {
		following, depth := n, 0
		if end < n {
			following = s.nextRun(end, minimum)
			depth = boundaryDepth(start, end, following, n)
		}
		for len(pending) > 0 && pending[len(pending)-1].depth > depth {
			left := pending[len(pending)-1].start
			pending = pending[:len(pending)-1]
			s.merge(s.items[left:end], start-left)
			start = left
		}
		if end == n {
			return
		}
		pending = append(pending, pendingRun{start, depth})
		start, end = end, following
	}
}

// minimumRun returns a length that divides n into a power of two runs, or slightly fewer.
func minimumRun(n int) int {
	for n >= shortestMerge {
		n -= n / 2
	}
	return n
}

// boundaryDepth returns how many halvings of [0, n) it takes to separate the midpoints of two adjacent runs.
func boundaryDepth(start, middle, end, n int) int {
	left, _ := bits.Div64(uint64(start+middle), 0, uint64(2*n))
	right, _ := bits.Div64(uint64(middle+end), 0, uint64(2*n))
	return bits.LeadingZeros64(left^right) + 1
}

// nextRun sorts at least minimum items from start, more if they are in order already, and returns where they end.
func (s *sorter[T]) nextRun(start, minimum int) int {
	rest := s.items[start:]
	length := s.naturalRun(rest)
	for limit := min(minimum, len(rest)); length < limit; length++ {
		item := rest[length]
		place := s.bisect(rest, item, 0, length, afterEqual)
		copy(rest[place+1:length+1], rest[place:length])
		rest[place] = item
	}
	return start + length
}

// naturalRun measures the ordered start of items. It reverses only a strict descent, which holds no equal items.
func (s *sorter[T]) naturalRun(items []T) int {
	if len(items) < 2 {
		return len(items)
	}
	descending := s.less(items[1], items[0])
	n := 2
	for n < len(items) && s.less(items[n], items[n-1]) == descending {
		n++
	}
	if descending {
		slices.Reverse(items[:n])
	}
	return n
}

// A tieRule says where an item goes among those equal to it.
type tieRule bool

const (
	beforeEqual tieRule = false
	afterEqual  tieRule = true
)

func (s *sorter[T]) goesBefore(item, other T, ties tieRule) bool {
	if ties == afterEqual {
		return s.less(item, other)
	}
	return !s.less(other, item)
}

// bisect returns the place of item in run, given that it lies in [low, high].
func (s *sorter[T]) bisect(run []T, item T, low, high int, ties tieRule) int {
	for low < high {
		if middle := low + (high-low)/2; s.goesBefore(item, run[middle], ties) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// gallop returns the place of item in run, in time logarithmic in that place.
func (s *sorter[T]) gallop(run []T, item T, ties tieRule) int {
	low, probe := 0, 0
	for probe < len(run) && !s.goesBefore(item, run[probe], ties) {
		low, probe = probe+1, 2*probe+1
	}
	return s.bisect(run, item, low, min(probe, len(run)), ties)
}

// merge joins the sorted runs items[:split] and items[split:].
func (s *sorter[T]) merge(items []T, split int) {
	settled := s.gallop(items[:split], items[split], afterEqual)
	s.scratch = append(s.scratch[:0], items[settled:split]...)
	// Throughout, len(out) == len(left)+len(right), and right is the tail of out.
	out, left, right := items[settled:], s.scratch, items[split:]
	leftWins, rightWins := 0, 0
	for len(left) > 0 && len(right) > 0 {
		if leftWins+rightWins >= s.streak {
			out, left, right = s.mergeGalloping(out, left, right)
			leftWins, rightWins = 0, 0
			continue
		}
		if s.less(right[0], left[0]) {
			out[0], right = right[0], right[1:]
			leftWins, rightWins = 0, rightWins+1
		} else {
			out[0], left = left[0], left[1:]
			leftWins, rightWins = leftWins+1, 0
		}
		out = out[1:]
	}
	copy(out, left)
}

// mergeGalloping moves whole stretches for as long as they are long, and returns what remains to do.
func (s *sorter[T]) mergeGalloping(out, left, right []T) (_, _, _ []T) {
	for len(left) > 0 && len(right) > 0 {
		fromLeft := copy(out, left[:s.gallop(left, right[0], afterEqual)])
		out, left = out[fromLeft:], left[fromLeft:]
		if len(left) == 0 {
			break
		}
		// Each gallop stopped at an item that loses to the head of the other run, which so needs no comparison.
		fromRight := copy(out, right[:1+s.gallop(right[1:], left[0], beforeEqual)])
		out, right = out[fromRight:], right[fromRight:]
		out[0], left = left[0], left[1:]
		out = out[1:]
		if max(fromLeft, fromRight) < gallopStreak {
			s.streak += 2
			break
		}
		s.streak = max(1, s.streak-1)
	}
	return out, left, right
}

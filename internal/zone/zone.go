// Package zone finds the offset from UTC that a time zone has at a moment (RFC 8536, PEP 495).
//
// Times are seconds from 1970, on the UTC clock or on the wall clock. Where a change skips or
// repeats some wall times, fold 0 means the offset before the change and fold 1 the one after.
package zone

import (
	"errors"
	"sort"
)

// A Kind is one of the kinds of local time that a zone has.
type Kind struct {
	Name   string
	Offset int64 // seconds ahead of UTC
	Saving int64 // the part of Offset that is daylight saving
	IsDST  bool
}

// A change is a moment when a zone goes from one kind of time to another, given by their indices.
type change struct {
	at       int64
	from, to int
}

// Zone is the history of a time zone, and its rule for the time after that.
type Zone struct {
	Kinds []Kind

	changes     []change
	first, last int   // the kinds before the first change and after the last
	rule        *rule // nil unless the zone goes on alternating
}

// New makes a zone that has kinds[indices[i]] from times[i] on, and follows a POSIX TZ string, if
// that is not empty, after the last change. It works out each Saving.
func New(kinds []Kind, times []int64, indices []int, footer string) (*Zone, error) {
	z := &Zone{Kinds: kinds, last: len(kinds) - 1}
	for i := len(kinds) - 1; i >= 0; i-- {
		if !kinds[i].IsDST {
			z.first = i
		}
	}
	from := 0
	for i, to := range indices {
		if to < 0 || to >= len(kinds) || i >= len(times) {
			return nil, errors.New("invalid transition index")
		}
		z.changes, from, z.last = append(z.changes, change{times[i], from, to}), to, to
	}
	z.inferSavings()
	if footer != "" {
		return z, z.parseFooter(footer)
	}
	if len(kinds) == 0 {
		return nil, errors.New("no time zone information found")
	}
	return z, nil
}

// inferSavings compares each kind of summer time with the standard time next to it, because the
// files say only whether a kind is summer time.
func (z *Zone) inferSavings() {
	const usual = 3600
	for i := 1; i < len(z.changes); i++ {
		kind := &z.Kinds[z.changes[i].to]
		for _, j := range [...]int{i - 1, i + 1} {
			if j < len(z.changes) && kind.IsDST && kind.Saving == 0 {
				if neighbour := z.Kinds[z.changes[j].to]; !neighbour.IsDST {
					kind.Saving = kind.Offset - neighbour.Offset
				}
			}
		}
	}
	for i := range z.Kinds {
		if kind := &z.Kinds[i]; kind.IsDST && kind.Saving == 0 {
			kind.Saving = usual
		}
	}
}

// Fixed is the kind of a zone that has only ever had one, or -1.
func (z *Zone) Fixed() int {
	if z.rule != nil || len(z.changes) > 1 {
		return -1
	}
	for _, kind := range z.Kinds {
		if kind != z.Kinds[z.last] {
			return -1
		}
	}
	return z.last
}

// wallTime is when a change takes effect for wall times with the given fold.
func (z *Zone) wallTime(c change, fold bool) int64 {
	before, after := z.Kinds[c.from].Offset, z.Kinds[c.to].Offset
	if fold {
		return c.at + min(before, after)
	}
	return c.at + max(before, after)
}

// find gives the last change up to a time, as read on the given clock. It gives one from a kind to
// itself where there has been none to speak of.
func (z *Zone) find(time int64, year int, clock func(change) int64) change {
	count := sort.Search(len(z.changes), func(i int) bool { return clock(z.changes[i]) > time })
	switch past := count == len(z.changes) && (count == 0 || time > clock(z.changes[count-1])); {
	case past && z.rule != nil:
		earlier, later := z.rule.changes(z, year)
		if time >= clock(later) {
			return later
		} else if time >= clock(earlier) {
			return earlier
		}
		return change{from: later.to, to: later.to}
	case past && count == 0:
		return change{from: z.last, to: z.last}
	case count == 0:
		return change{from: z.first, to: z.first}
	case past:
		return change{z.changes[count-1].at, z.changes[count-1].from, z.last}
	}
	return z.changes[count-1]
}

// AtWall is the index of the kind in force at a wall time, which lies in the given year.
func (z *Zone) AtWall(time int64, year int, fold bool) int {
	return z.find(time, year, func(c change) int64 { return z.wallTime(c, fold) }).to
}

// AtUTC is AtWall for a time in UTC. It also reports whether the wall time then is a repeat.
func (z *Zone) AtUTC(time int64, year int) (kind int, fold bool) {
	c := z.find(time, year, func(c change) int64 { return c.at })
	repeated := z.Kinds[c.from].Offset - z.Kinds[c.to].Offset
	return c.to, repeated > 0 && time-c.at < repeated
}

package object

import (
	"math"

	"github.com/krait/krait/internal/heap"
)

// A Slice holds the three parts of a subscript such as [a:b:c]. None is never Null.
type Slice struct {
	Object
	Start, Stop, Step Value
}

// A Range holds plain ints of any size.
type Range struct {
	Object
	Start, Stop, Step, Length Value
}

// NewSlice returns slice(start, stop, step).
func NewSlice(start, stop, step Value) *Slice {
	return heap.Copy(Slice{Object{&SliceType.root}, start, stop, step})
}

// AsSlice returns v if it is a slice.
func (v Value) AsSlice() (*Slice, bool) { return asKind[Slice](v, KindSlice) }

// A Span is a slice with Go ints for parts.
type Span struct{ Start, Stop, Step int }

// Span converts the parts, which may run Python code; so take the length of the
// sequence afterwards, and pass it to Clip.
func (s *Slice) Span(t *Thread) (span Span, err error) {
	if span.Step, err = t.SliceIndex(s.Step, 1); err != nil {
		return span, err
	}
	if span.Step == 0 {
		return span, ValueError.Errorf("slice step cannot be zero")
	}
	span.Step = max(span.Step, -math.MaxInt)
	first, last := 0, math.MaxInt
	if span.Step < 0 {
		first, last = math.MaxInt, math.MinInt
	}
	if span.Start, err = t.SliceIndex(s.Start, first); err == nil {
		span.Stop, err = t.SliceIndex(s.Stop, last)
	}
	return span, err
}

// SliceIndex converts a bound of a slice, or of a method such as str.find.
// It returns absent for None or Null, and clamps what does not fit an int.
func (t *Thread) SliceIndex(v Value, absent int) (int, error) {
	switch {
	case v.IsSmallInt():
		return v.SmallInt(), nil
	case v.IsAbsent():
		return absent, nil
	case !v.HasIndex():
		return 0, TypeError.Errorf("slice indices must be integers or None or have an __index__ method")
	}
	return t.ClampedInt(v)
}

// Clip fits the span to a sequence, and returns how many items it selects.
func (s *Span) Clip(length int) int {
	if s.Step > 0 {
		s.Start, s.Stop = ClipIndex(s.Start, length), ClipIndex(s.Stop, length)
		if s.Start >= s.Stop {
			return 0
		}
		if s.Step == 1 {
			return s.Stop - s.Start
		}
		return (s.Stop-s.Start-1)/s.Step + 1
	}
	s.Start, s.Stop = clipBackwards(s.Start, length), clipBackwards(s.Stop, length)
	if s.Start <= s.Stop {
		return 0
	}
	return (s.Start-s.Stop-1)/-s.Step + 1
}

// ClipIndex fits a bound, which counts from the end if negative, to 0..length.
func ClipIndex(i, length int) int {
	if i < 0 {
		return max(i+length, 0)
	}
	return min(i, length)
}

func clipBackwards(i, length int) int {
	if i < 0 {
		return max(i+length, -1)
	}
	return min(i, length-1)
}

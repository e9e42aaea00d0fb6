package oscall

import (
	"math"
	"time"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

var nameFileno = object.Intern("fileno")

// WarnIfBool gives the warning for a bool that is used as a descriptor.
func WarnIfBool(t *object.Thread, v object.Value) error {
	if !v.IsBool() {
		return nil
	}
	return t.Warnf(object.RuntimeWarning, "bool is used as a file descriptor")
}

func descriptorNumber(t *object.Thread, v object.Value) (int, error) {
	if err := WarnIfBool(t, v); err != nil {
		return 0, err
	}
	fd, err := t.ClampedInt(v)
	switch {
	case fd > math.MaxInt32:
		err = object.OverflowError.Errorf("fd is greater than maximum")
	case fd < math.MinInt32:
		err = object.OverflowError.Errorf("fd is less than minimum")
	}
	return fd, err
}

// A File is a parameter that takes a descriptor, or an object with a fileno method.
type File int

// FromPython converts an argument.
func (f *File) FromPython(t *object.Thread, v object.Value) error {
	if err := WarnIfBool(t, v); err != nil {
		return err
	}
	if !v.IsInt() {
		method, err := t.LookupAttr(v, nameFileno)
		if err != nil {
			return err
		} else if method.IsNull() {
			return object.TypeError.Errorf("argument must be an int, or have a fileno() method.")
		}
		if v, err = t.Call(method); err != nil {
			return err
		} else if !v.IsInt() {
			return object.TypeError.Errorf("fileno() returned a non-integer")
		}
	}
	fd, err := t.ToInt32(v)
	if err == nil && fd < 0 {
		err = object.ValueError.Errorf("file descriptor cannot be a negative integer (%d)", fd)
	}
	*f = File(fd)
	return err
}

// A DirFD is a dir_fd parameter, for which None means the working directory.
type DirFD int

// FromPython converts an argument.
func (d *DirFD) FromPython(t *object.Thread, v object.Value) error {
	if v.IsNone() {
		*d = host.WorkingDirectory
		return nil
	} else if !v.HasIndex() {
		return object.TypeError.Errorf("argument should be integer or None, not %s", v.Type().ShortName())
	}
	fd, err := descriptorNumber(t, v)
	*d = DirFD(fd)
	return err
}

// Given reports whether the argument was a descriptor.
func (d DirFD) Given() bool { return d != host.WorkingDirectory }

// Value returns the descriptor for an audit event, where -1 stands for none.
func (d DirFD) Value() object.Value {
	if !d.Given() {
		return object.Int(-1)
	}
	return object.Int(int(d))
}

// A UserID is a parameter that takes a user's number, or -1 for none.
type UserID int

// A GroupID is a parameter that takes a group's number, or -1 for none.
type GroupID int

// FromPython converts an argument.
func (id *UserID) FromPython(t *object.Thread, v object.Value) error {
	return convertID(t, v, "uid", (*int)(id))
}

// FromPython converts an argument.
func (id *GroupID) FromPython(t *object.Thread, v object.Value) error {
	return convertID(t, v, "gid", (*int)(id))
}

func convertID(t *object.Thread, v object.Value, kind string, id *int) (err error) {
	if !v.HasIndex() {
		return object.TypeError.Errorf("%s should be integer, not %s", kind, v.Type().ShortName())
	}
	switch *id, err = t.ClampedInt(v); {
	case *id < -1:
		return object.OverflowError.Errorf("%s is less than minimum", kind)
	case *id >= math.MaxUint32:
		return object.OverflowError.Errorf("%s is greater than maximum", kind)
	}
	return err
}

// Duration converts a number of units. It rounds away from zero, so that no wait is too short.
func Duration(t *object.Thread, v object.Value, unit time.Duration) (time.Duration, error) {
	if v.IsFloat() {
		nanoseconds := math.Copysign(math.Ceil(math.Abs(v.Float()*float64(unit))), v.Float())
		if math.IsNaN(nanoseconds) {
			return 0, object.ValueError.Errorf("Invalid value NaN (not a number)")
		} else if math.Abs(nanoseconds) >= math.MaxInt64 {
			return 0, object.OverflowError.Errorf("timestamp out of range for C PyTime_t")
		}
		return time.Duration(nanoseconds), nil
	}
	if !v.HasIndex() {
		return 0, object.TypeError.Errorf("'%s' object cannot be interpreted as an integer or float", v.TypeName())
	}
	n, err := t.ClampedInt(v)
	if limit := int(math.MaxInt64 / unit); n > limit || n < -limit {
		return 0, object.OverflowError.Errorf("timestamp out of range for C PyTime_t")
	}
	return time.Duration(n) * unit, err
}

// Timestamp converts seconds since the epoch, rounding down to a nanosecond.
func Timestamp(t *object.Thread, v object.Value) (seconds, nanoseconds int64, err error) {
	outOfRange := func() error { return object.OverflowError.Errorf("timestamp out of range for platform time_t") }
	if !v.IsFloat() {
		n, err := t.ToInt(v)
		if object.Matches(err, object.OverflowError) {
			err = outOfRange()
		}
		return int64(n), 0, err
	}
	whole, fraction := math.Modf(v.Float())
	if fraction = math.Floor(fraction * 1e9); fraction < 0 {
		whole, fraction = whole-1, fraction+1e9
	}
	if math.IsNaN(whole) {
		return 0, 0, object.ValueError.Errorf("Invalid value NaN (not a number)")
	} else if whole >= math.MaxInt64 || whole < math.MinInt64 {
		return 0, 0, outOfRange()
	}
	return int64(whole), int64(fraction), nil
}

// GroupIDs is a parameter that takes a sequence of groups' numbers.
type GroupIDs []int

// FromPython converts an argument.
func (ids *GroupIDs) FromPython(t *object.Thread, v object.Value) error {
	if !v.IsSequence() {
		return object.TypeError.Errorf("setgroups argument must be a sequence")
	}
	return t.ForEach(v, func(item object.Value) error {
		var id GroupID
		err := id.FromPython(t, item)
		*ids = append(*ids, int(id))
		return err
	})
}

package sys

import (
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// isFinalizing tells whether the interpreter is shutting down.
//
//py:function sys.is_finalizing()
func isFinalizing(t *object.Thread) bool { return t.Interp.Finalizing.Load() }

// isGILEnabled returns False: threads run in parallel.
//
//py:function sys._is_gil_enabled()
func isGILEnabled() bool { return false }

// isDebuggable returns False: no other process can attach to this one, by perf's trampolines or by PEP 768.
//
//py:function sys.is_remote_debug_enabled()
//py:function sys.is_stack_trampoline_active()
func isDebuggable() bool { return false }

// The state of the compiler to machine code.
//
//py:module sys._jit

// canJIT tells whether machine code can run here, whatever the settings.
//
//py:function sys._jit.is_available()
func canJIT() bool {
	_, err := native.Available()
	return err == nil
}

// hasJIT tells whether this interpreter compiles hot code to machine code.
//
//py:function sys._jit.is_enabled()
func hasJIT(t *object.Thread) bool { return vm.Of(t).Tier != nil }

// cpuCountSetting returns the number given to -X cpu_count, or -1.
//
//py:function sys._get_cpu_count_config()
func cpuCountSetting(t *object.Thread) int {
	if count := t.Interp.Config.CPUCount; count > 0 {
		return count
	}
	return -1
}

// encoding returns "utf-8", whatever the locale.
//
//py:function sys.getdefaultencoding()
//py:function sys.getfilesystemencoding()
func encoding() string { return "utf-8" }

// fileNameErrors returns the error handler with which file names are encoded and decoded.
//
//py:function sys.getfilesystemencodeerrors()
func fileNameErrors() string { return "surrogateescape" }

// intern returns the one shared string that is equal to the argument.
//
//py:function sys.intern(string, /)
func intern(s *object.Str) (*object.Str, error) {
	if s.Type() != object.StrType {
		return nil, object.TypeError.Errorf("can't intern subclass of string")
	}
	return s.Interned(), nil
}

// isInterned tells whether a string is the shared one with its text.
//
//py:function sys._is_interned(string, /)
func isInterned(s *object.Str) bool { return s.IsInterned() }

// digitLimit returns the most digits that an int may have when converted to or from decimal text.
//
//py:function sys.get_int_max_str_digits()
func digitLimit(t *object.Thread) int { return t.Interp.MaxStrDigits }

// setDigitLimit sets the limit of get_int_max_str_digits. Zero removes it.
//
//py:function sys.set_int_max_str_digits(maxdigits)
func setDigitLimit(t *object.Thread, limit int32) error {
	if limit != 0 && limit < leastDigitLimit {
		return object.ValueError.Errorf("maxdigits must be >= %d or 0", leastDigitLimit)
	}
	t.Interp.MaxStrDigits = int(limit)
	t.Interp.Sys.SetText(t, "flags", newFlags(t))
	return nil
}

const defaultSwitchInterval = 0.005

var switchIntervals = object.NewState[float64]()

// switchInterval returns what setswitchinterval stored.
//
//py:function sys.getswitchinterval()
func switchInterval(t *object.Thread) float64 {
	if seconds := *switchIntervals.Of(t); seconds != 0 {
		return seconds
	}
	return defaultSwitchInterval
}

// setSwitchInterval stores a number of seconds. Threads do not take turns, so it has no other effect.
//
//py:function sys.setswitchinterval(interval, /)
func setSwitchInterval(t *object.Thread, seconds float64) error {
	if !(seconds > 0) {
		return object.ValueError.Errorf("switch interval must be strictly positive")
	}
	*switchIntervals.Of(t) = seconds
	return nil
}

// sizeOf returns the bytes that an object takes, without those it refers to.
//
//py:function sys.getsizeof(object, default=?)
func sizeOf(t *object.Thread, v, fallback object.Value) (object.Value, error) {
	size, err := t.CallSpecial(v, object.Intern("__sizeof__"))
	switch {
	case err != nil:
	case size.IsNull():
		err = object.TypeError.Errorf("Type %s doesn't define __sizeof__", v.TypeName())
	case !size.IsInt():
		err = object.TypeError.Errorf("an integer is required")
	default:
		var bytes int
		if bytes, err = t.ToInt(size); err == nil && bytes < 0 {
			err = object.ValueError.Errorf("__sizeof__() should return >= 0")
		}
	}
	if !fallback.IsNull() && object.Matches(err, object.TypeError) {
		return fallback, nil
	}
	return size, err
}

// referenceCount counts the references to an object, the argument included. Nothing
// keeps such a count, so it walks the whole heap.
//
//py:function sys.getrefcount(object, /)
func referenceCount(t *object.Thread, target object.Value) (count int) {
	// What is never freed has a fixed, huge count, as CPython's immortal objects do.
	const immortal = 3 << 30
	if cls, isClass := target.AsType(); !target.IsPointer() || target.IsBool() || target.IsNone() || isClass && !cls.IsHeap() ||
		target == object.Ellipsis || target == object.NotImplemented {
		return immortal
	}
	note := func(v object.Value) {
		if v == target {
			count++
		}
	}
	t.Pause(func() {
		t.Interp.Undertaker.ForgetDead(t)
		t.Interp.Roots(note)
		t.Walk(func(v object.Value, _ int) bool {
			object.References(v, note)
			return true
		})
	})
	return count
}

package resource

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// The resources that a process has used.
var usageType = structseq.Define("resource.struct_rusage", "ru_utime ru_stime ru_maxrss ru_ixrss ru_idrss ru_isrss "+
	"ru_minflt ru_majflt ru_nswap ru_inblock ru_oublock ru_msgsnd ru_msgrcv ru_nsignals ru_nvcsw ru_nivcsw")

// The limits on a process, and what it has used.
//
//py:module resource
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	m.AddTypes(t, usageType)
	m.SetInt(t, "RLIM_INFINITY", -1)
	m.Set(t, "error", object.OSError.Value())
	return nil
}

// Usage returns a struct_rusage.
func Usage(u *unix.Rusage) object.Value {
	fields := oscall.Ints(0, 0, u.Maxrss, u.Ixrss, u.Idrss, u.Isrss, u.Minflt, u.Majflt, u.Nswap,
		u.Inblock, u.Oublock, u.Msgsnd, u.Msgrcv, u.Nsignals, u.Nvcsw, u.Nivcsw).Items()
	fields[0], fields[1] = object.Float(float64(u.Utime.Nano())/1e9), object.Float(float64(u.Stime.Nano())/1e9)
	return structseq.New(usageType, fields...)
}

// getrusage returns what the process, its children or the thread has used.
//
//py:function resource.getrusage(who, /)
func getrusage(who int32) (object.Value, error) {
	var usage unix.Rusage
	if unix.Getrusage(int(who), &usage) != nil {
		return object.Null, object.ValueError.Errorf("invalid who parameter")
	}
	return Usage(&usage), nil
}

// getpagesize returns the size of a page of memory, in bytes.
//
//py:function resource.getpagesize()
func getpagesize() int { return unix.Getpagesize() }

// A kind is a parameter that names a limit.
type kind int

// FromPython converts an argument.
func (k *kind) FromPython(t *object.Thread, v object.Value) error {
	n, err := t.ToInt32(v)
	if *k = kind(n); err == nil && (n < 0 || n > unix.RLIMIT_RTTIME) {
		return object.ValueError.Errorf("invalid resource specified")
	}
	return err
}

func parseLimits(t *object.Thread, v object.Value) (*unix.Rlimit, error) {
	pair, err := t.ToTuple(v)
	if err != nil {
		return nil, err
	} else if pair.Len() != 2 {
		return nil, object.ValueError.Errorf("expected a tuple of 2 integers")
	}
	var limits unix.Rlimit
	for i, field := range [...]*uint64{&limits.Cur, &limits.Max} {
		switch n, err := t.Index(pair.At(i)); {
		case err != nil:
			return nil, err
		case n == object.Int(-1):
			*field = unix.RLIM_INFINITY
		case n.Big().Sign() < 0:
			return nil, object.ValueError.Errorf("Cannot convert negative int")
		case !n.Big().IsUint64():
			return nil, object.OverflowError.Errorf("Python int too large to convert to C rlim_t")
		default:
			*field = n.Big().Uint64()
		}
	}
	return &limits, nil
}

func limitValue(limit uint64) object.Value {
	if limit == unix.RLIM_INFINITY {
		return object.Int(-1)
	}
	return object.Uint64(limit)
}

func exchange(t *object.Thread, pid int32, which kind, given object.Value) (old *object.Tuple, err error) {
	var wanted *unix.Rlimit
	if !given.IsNull() {
		if wanted, err = parseLimits(t, given); err != nil {
			return nil, err
		}
	}
	if err := oscall.Require(t, host.Processes); err != nil {
		return nil, err
	}
	var previous unix.Rlimit
	err = unix.Prlimit(int(pid), int(which), wanted, &previous)
	if wanted != nil && host.CLibrary != nil {
		host.CLibrary.LimitsChanged()
	}
	switch {
	case err == syscall.EINVAL:
		return nil, object.ValueError.Errorf("current limit exceeds maximum limit")
	case err == syscall.EPERM && pid == 0:
		return nil, object.ValueError.Errorf("not allowed to raise maximum limit")
	default:
		return object.NewPair(limitValue(previous.Cur), limitValue(previous.Max)), oscall.Error(t, err)
	}
}

// getrlimit returns the soft and the hard limit on a resource.
//
//py:function resource.getrlimit(resource, /)
func getrlimit(t *object.Thread, which kind) (*object.Tuple, error) {
	return exchange(t, 0, which, object.Null)
}

// setrlimit sets the soft and the hard limit on a resource.
//
//py:function resource.setrlimit(resource, limits, /)
func setrlimit(t *object.Thread, which kind, limits object.Value) error {
	err := t.Audit("resource.setrlimit", object.Int(int(which)), limits)
	if err == nil {
		_, err = exchange(t, 0, which, limits)
	}
	return err
}

// prlimit returns the limits of any process on a resource, and sets them if new ones are given.
//
//py:function resource.prlimit(pid, resource, limits=None, /)
func prlimit(t *object.Thread, pid int32, which kind, limits object.Value) (*object.Tuple, error) {
	if err := t.Audit("resource.prlimit", object.Int(int(pid)), object.Int(int(which)), limits); err != nil {
		return nil, err
	} else if limits.IsNone() {
		limits = object.Null
	}
	return exchange(t, pid, which, limits)
}

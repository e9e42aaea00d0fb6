package posix

import (
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// haveFunctions tells os which functions take a descriptor or follow_symlinks.
const haveFunctions = "EVENTFD TIMERFD_CREATE FACCESSAT FCHDIR FCHMOD FCHMODAT FCHOWN FCHOWNAT FDOPENDIR FPATHCONF FSTATAT FSTATVFS " +
	"FTRUNCATE FUTIMENS LCHOWN LINKAT LSTAT MEMFD_CREATE MKDIRAT MKFIFOAT MKNODAT OPENAT READLINKAT RENAMEAT SYMLINKAT UNLINKAT UTIMENSAT"

// The system calls of Unix. Use the os module, which adds to them and is portable.
//
//py:module posix
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	m.AddTypes(t, statResultType, statVFSResultType, dirEntryType, terminalSizeType, timesResultType, unameResultType, waitIDResultType, schedParamType)
	m.Set(t, "error", object.OSError.Value())
	var have []object.Value
	for name := range strings.FieldsSeq(haveFunctions) {
		have = append(have, object.StrValue("HAVE_"+name))
	}
	m.Set(t, "_have_functions", object.NewList(have...).Value())
	m.Set(t, "sysconf_names", namesOf(t, systemSettings[:]).Value())
	m.Set(t, "pathconf_names", namesOf(t, pathSettings[:]).Value())
	m.Set(t, "confstr_names", namesOf(t, stringSettings[:]).Value())
	environ, err := environment(t)
	m.Set(t, "environ", environ.Value())
	return err
}

//py:function posix._create_environ()
func environment(t *object.Thread) (*object.Dict, error) {
	variables := t.Interp.Host.Environ()
	environ := object.NewDictWithRoom(len(variables))
	for _, variable := range variables {
		if name, value, ok := strings.Cut(variable, "="); ok {
			if _, err := environ.SetDefault(t, object.BytesFromString(name).Value(), object.BytesFromString(value).Value()); err != nil {
				return environ, err
			}
		}
	}
	return environ, nil
}

func bytesValue(s oscall.Encoded) object.Value { return object.BytesFromString(string(s)).Value() }

func intValue(n int32) object.Value { return object.Int(int(n)) }

// putenv sets an environment variable, without changing os.environ.
//
//py:function posix.putenv(name, value, /)
func putenv(t *object.Thread, name, value oscall.Encoded) error {
	if strings.Contains(string(name), "=") {
		return object.ValueError.Errorf("illegal environment variable name")
	}
	if err := t.Audit("os.putenv", bytesValue(name), bytesValue(value)); err != nil {
		return err
	}
	return oscall.Error(t, t.Interp.Host.Setenv(string(name), string(value)))
}

// unsetenv removes an environment variable, without changing os.environ.
//
//py:function posix.unsetenv(name, /)
func unsetenv(t *object.Thread, name oscall.Encoded) error {
	if err := t.Audit("os.unsetenv", bytesValue(name)); err != nil {
		return err
	} else if name == "" || strings.Contains(string(name), "=") {
		return t.ToException(syscall.EINVAL)
	}
	return oscall.Error(t, t.Interp.Host.Unsetenv(string(name)))
}

// strerror describes an error number.
//
//py:function posix.strerror(code, /)
func strerror(code int32) string { return oscall.Describe(syscall.Errno(code)) }

// urandom returns random bytes that are fit for cryptography.
//
//py:function posix.urandom(size, /)
func urandom(t *object.Thread, size int) ([]byte, error) {
	if size < 0 {
		return nil, object.ValueError.Errorf("negative argument not allowed")
	}
	return oscall.Fill(t, size, func(p []byte) (int, error) { return len(p), oscall.Error(t, host.Random(p)) })
}

// getrandom returns at most size random bytes.
//
//py:function posix.getrandom(size, flags=0)
func getrandom(t *object.Thread, size int, flags int32) ([]byte, error) {
	return readBytes(t, 0, size, func(p []byte) (int, error) { return unix.Getrandom(p, int(flags)) })
}

// The name and version of the system.
var unameResultType = structseq.Define("posix.uname_result", "sysname nodename release version machine")

// uname returns the name and version of the system.
//
//py:function posix.uname()
func uname(t *object.Thread) (object.Value, error) {
	var u unix.Utsname
	err := oscall.Do(t, host.Environment, func() error { return unix.Uname(&u) })
	field := func(f [65]byte) object.Value { return oscall.Decode(unix.ByteSliceToString(f[:])) }
	return structseq.New(unameResultType, field(u.Sysname), field(u.Nodename), field(u.Release), field(u.Version), field(u.Machine)), err
}

// cpuCount returns the number of processors that the process may use.
//
//py:function posix.cpu_count()
func cpuCount(t *object.Thread) int {
	if count := t.Interp.Config.CPUCount; count > 0 {
		return count
	}
	return runtime.NumCPU()
}

// loadAverage returns the system's load over the last 1, 5 and 15 minutes.
//
//py:function posix.getloadavg()
func loadAverage(t *object.Thread) (*object.Tuple, error) {
	var info unix.Sysinfo_t
	err := oscall.Do(t, host.Environment, func() error { return unix.Sysinfo(&info) })
	load := func(i int) object.Value { return object.Float(float64(info.Loads[i]) / (1 << unix.SI_LOAD_SHIFT)) }
	return object.NewTuple(load(0), load(1), load(2)), err
}

// The seconds that the process and its children have used.
var timesResultType = structseq.Define("posix.times_result", "user system children_user children_system elapsed")

const ticksPerSecond = 100

// times returns the seconds that the process and its children have used.
//
//py:function posix.times()
func times(t *object.Thread) (object.Value, error) {
	var used unix.Tms
	elapsed, err := unix.Times(&used)
	seconds := func(ticks int64) object.Value { return object.Float(float64(ticks) / ticksPerSecond) }
	return structseq.New(timesResultType, seconds(used.Utime), seconds(used.Stime), seconds(used.Cutime), seconds(used.Cstime),
		seconds(int64(elapsed))), oscall.Error(t, err)
}

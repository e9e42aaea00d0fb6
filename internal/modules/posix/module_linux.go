package posix

import (
	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// haveFunctions tells os which functions take a descriptor or follow_symlinks.
const haveFunctions = "EVENTFD TIMERFD_CREATE FACCESSAT FCHDIR FCHMOD FCHMODAT FCHOWN FCHOWNAT FDOPENDIR FPATHCONF FSTATAT FSTATVFS " +
	"FTRUNCATE FUTIMENS LCHOWN LINKAT LSTAT MEMFD_CREATE MKDIRAT MKFIFOAT MKNODAT OPENAT READLINKAT RENAMEAT SYMLINKAT UNLINKAT UTIMENSAT"

func addSystemNames(t *object.Thread, m *object.Module) {
	m.AddTypes(t, statVFSResultType, timesResultType, unameResultType, waitIDResultType, schedParamType)
	m.Set(t, "sysconf_names", namesOf(t, systemSettings[:]).Value())
	m.Set(t, "pathconf_names", namesOf(t, pathSettings[:]).Value())
	m.Set(t, "confstr_names", namesOf(t, stringSettings[:]).Value())
}

// getrandom returns at most size random bytes.
//
//py:function posix.getrandom(size, flags=0)
func getrandom(t *object.Thread, size int, flags int32) (*object.Bytes, error) {
	return readBytes(t, 0, size, func(p []byte) (int, error) { return unix.Getrandom(p, int(flags)) })
}

// The name and version of the system.
var unameResultType = structseq.Define("posix.uname_result", "sysname nodename release version machine")

// uname returns the name and version of the system.
//
//py:function posix.uname()
func uname(t *object.Thread) (object.Value, error) {
	var u unix.Utsname
	err := oscall.Error(t, unix.Uname(&u))
	if !t.Interp.Host.Allows(host.Environment) {
		u = unix.Utsname{Sysname: u.Sysname, Machine: u.Machine} // sysconfig and platform need these, which sys tells anyway
	}
	field := func(f [65]byte) object.Value { return oscall.Decode(unix.ByteSliceToString(f[:])) }
	return structseq.New(unameResultType, field(u.Sysname), field(u.Nodename), field(u.Release), field(u.Version), field(u.Machine)), err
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

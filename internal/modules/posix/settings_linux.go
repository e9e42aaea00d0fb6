package posix

import (
	"math"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// A setting is something that sysconf, pathconf or confstr reports. The C
// library, not the kernel, answers those; its numbers are kept for the names.
type setting struct {
	name   string
	number int
	value  int // unless it has to be measured
}

var (
	systemSettings = [...]setting{
		{"SC_ARG_MAX", 0, 2 << 20}, {"SC_CHILD_MAX", 1, 0}, {"SC_CLK_TCK", 2, ticksPerSecond}, {"SC_NGROUPS_MAX", 3, 65536},
		{"SC_OPEN_MAX", 4, 0}, {"SC_VERSION", 29, 200809}, {"SC_PAGESIZE", 30, 0}, {"SC_PAGE_SIZE", 30, 0},
		{"SC_SEM_NSEMS_MAX", 32, -1}, {"SC_SEM_VALUE_MAX", 33, math.MaxInt32}, {"SC_LINE_MAX", 43, 2048}, {"SC_IOV_MAX", 60, 1024},
		{"SC_LOGIN_NAME_MAX", 71, 256}, {"SC_TTY_NAME_MAX", 72, 32}, {"SC_NPROCESSORS_CONF", 83, 0}, {"SC_NPROCESSORS_ONLN", 84, 0},
		{"SC_PHYS_PAGES", 85, 0}, {"SC_AVPHYS_PAGES", 86, 0}, {"SC_HOST_NAME_MAX", 180, 64},
	}
	pathSettings = [...]setting{
		{"PC_LINK_MAX", 0, 127}, {"PC_MAX_CANON", 1, 255}, {"PC_MAX_INPUT", 2, 255}, {"PC_NAME_MAX", 3, 0},
		{"PC_PATH_MAX", 4, unix.PathMax}, {"PC_PIPE_BUF", 5, 4096}, {"PC_CHOWN_RESTRICTED", 6, 1}, {"PC_NO_TRUNC", 7, 1},
		{"PC_VDISABLE", 8, 0}, {"PC_FILESIZEBITS", 13, 64},
	}
	stringSettings = [...]setting{{"CS_PATH", 0, 0}}
)

func namesOf(t *object.Thread, settings []setting) *object.Dict {
	names := object.NewDictWithRoom(len(settings))
	for _, s := range settings {
		names.SetText(t, s.name, object.Int(s.number))
	}
	return names
}

func findSetting(t *object.Thread, settings []setting, key object.Value) (setting, error) {
	if name, ok := key.AsStr(); ok {
		if i := slices.IndexFunc(settings, func(s setting) bool { return s.name == name.Text() }); i >= 0 {
			return settings[i], nil
		}
		return setting{}, object.ValueError.Errorf("unrecognized configuration name")
	} else if !key.HasIndex() {
		return setting{}, object.TypeError.Errorf("configuration names must be strings or integers")
	}
	number, err := t.ToInt32(key)
	if err != nil {
		return setting{}, err
	}
	if i := slices.IndexFunc(settings, func(s setting) bool { return s.number == int(number) }); i >= 0 {
		return settings[i], nil
	}
	return setting{}, t.ToException(syscall.EINVAL)
}

// sysconf returns a limit or setting of the system.
//
//py:function posix.sysconf(name, /)
func sysconf(t *object.Thread, key object.Value) (int, error) {
	s, err := findSetting(t, systemSettings[:], key)
	if err != nil {
		return 0, err
	}
	var limit unix.Rlimit
	var memory unix.Sysinfo_t
	switch s.name {
	case "SC_PAGESIZE", "SC_PAGE_SIZE":
		s.value = unix.Getpagesize()
	case "SC_NPROCESSORS_CONF", "SC_NPROCESSORS_ONLN":
		s.value = runtime.NumCPU()
	case "SC_CHILD_MAX":
		err = unix.Getrlimit(unix.RLIMIT_NPROC, &limit)
		s.value = int(limit.Cur)
	case "SC_OPEN_MAX":
		err = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
		s.value = int(limit.Cur)
	case "SC_PHYS_PAGES":
		err = unix.Sysinfo(&memory)
		s.value = int(memory.Totalram) * int(memory.Unit) / unix.Getpagesize()
	case "SC_AVPHYS_PAGES":
		err = unix.Sysinfo(&memory)
		s.value = int(memory.Freeram) * int(memory.Unit) / unix.Getpagesize()
	}
	return s.value, oscall.Error(t, err)
}

// pathconf returns a limit or setting that applies to a file.
//
//py:function posix.pathconf(path, name)
//py:function posix.fpathconf(fd, name, /)
func pathconf(t *object.Thread, path oscall.Target, key object.Value) (int, error) {
	s, err := findSetting(t, pathSettings[:], key)
	if err != nil {
		return 0, err
	}
	system, err := oscall.Get(t, host.Files, func() (unix.Statfs_t, error) { return describeFileSystem(&path.Path) }, &path.Path)
	if s.name == "PC_NAME_MAX" {
		s.value = int(system.Namelen)
	}
	return s.value, err
}

// confstr returns a setting of the system that is a string.
//
//py:function posix.confstr(name, /)
func confstr(t *object.Thread, key object.Value) (string, error) {
	_, err := findSetting(t, stringSettings[:], key)
	return "/bin:/usr/bin", err
}

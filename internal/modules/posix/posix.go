// Package posix is the posix module, on which os stands.
//
// It leaves out fork, which Go cannot do, and unshare and setns,
// which need a process to have only one kernel thread.
// On systems other than Linux it has only what package os can do.
package posix

import (
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// The system calls of Unix. Use the os module, which adds to them and is portable.
//
//py:module posix
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	m.AddTypes(t, statResultType, dirEntryType, terminalSizeType)
	addSystemNames(t, m)
	m.Set(t, "error", object.OSError.Value())
	var have []object.Value
	for name := range strings.FieldsSeq(haveFunctions) {
		have = append(have, object.StrValue("HAVE_"+name))
	}
	m.Set(t, "_have_functions", object.NewList(have...).Value())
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
func urandom(t *object.Thread, size int) (*object.Bytes, error) {
	if size < 0 {
		return nil, object.ValueError.Errorf("negative argument not allowed")
	}
	return oscall.Fill(t, size, func(p []byte) (int, error) { return len(p), oscall.Error(t, host.Random(p)) })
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

func change(t *object.Thread, call func() error) error { return oscall.Do(t, host.Processes, call) }

// getpid returns the ID of this process.
//
//py:function posix.getpid()
func getpid() int { return os.Getpid() }

// exit ends the process at once, with no clean-up.
//
//py:function posix._exit(status)
func exit(t *object.Thread, status int32) error {
	t.Interp.Host.FlushDirty()
	return change(t, func() error { os.Exit(int(status)); return nil })
}

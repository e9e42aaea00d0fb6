package krait

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/library"
)

// Config describes an interpreter. The zero Config grants nothing, and sets no limits.
type Config struct {
	// The standard streams. Without them, input is empty and output is dropped. Output is not buffered.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Files are file systems that Python may read, by the absolute path at which it sees each.
	Files map[string]fs.FS
	// Roots are folders that Python may read and change, likewise. The caller closes them.
	Roots map[string]*os.Root
	// Env is os.environ, unless Environment is granted.
	Env map[string]string
	// Allow grants parts of the system itself.
	Allow Grant

	Args []string // sys.argv
	Path []string // where to import from, before the library

	// Library is Python's standard library: the folder that holds os.py, or a pack from the bundle tool.
	// Without one, it is the pack given to [UsePack], or else the copy that the krait command has cached.
	Library fs.FS

	Limits Limits
}

// A Grant is a set of parts of the system. Python code that reaches for another gets a PermissionError.
type Grant uint8

// The grants.
const (
	AllFiles    = Grant(host.Files)                  // every file, and every descriptor of the process
	Environment = Grant(host.Environment)            // the process's variables, and facts about the user and the machine
	Network     = Grant(host.Network)                // Internet sockets and name resolution
	Processes   = Grant(host.Processes | host.Files) // starting others, and changing or ending this one
	Signals     = Grant(host.Signals)                // sending and handling signals, and interval timers
	Ctypes      = Grant(host.Everything)             // raw memory and C, which gives all the rest
)

// Limits bound an interpreter. Zero means no limit. A limit on time is the context's of each call.
//
// When Memory, Steps or the context stops a call, no except or finally clause runs, and the threads that
// the call has started stop too. The call returns an [Exception], and the interpreter can be used again.
type Limits struct {
	// Memory bounds the interpreter's live data, in bytes. Exceeding it stops all its calls and threads with [ErrMemory].
	Memory int
	// Steps bounds each call's Python calls and loop iterations, and the rounds of its long native
	// operations. Exceeding it gives [ErrSteps]. Counting turns the compiler to machine code off.
	Steps int64
	// Threads bounds those that Python code has started and that have not ended. A negative number allows none.
	Threads int
	// Recursion is sys.getrecursionlimit(), and the most that Python code can raise it to.
	// With zero that starts at 1000, and Memory allows one call for each kilobyte.
	Recursion int
}

func (c Config) translate() (*host.Host, *config.Config, error) {
	if c.Limits.Memory < 0 || c.Limits.Steps < 0 || c.Limits.Recursion < 0 {
		return nil, nil, errors.New("krait: a limit is negative")
	}
	settings := config.Default()
	settings.Isolated, settings.IgnoreEnvironment, settings.SafePath, settings.NoUserSite = true, true, true, true
	settings.NoSite, settings.UTF8Mode, settings.Unbuffered, settings.DontWriteBytecode = true, true, true, true
	if settings.Library = library.Mounted(c.Library); c.Library == nil {
		settings.Library.FS = defaultLibrary()
	}
	settings.Prefix, settings.SharesCode = settings.Library.Prefix, true
	settings.SearchPath = slices.Concat(c.Path, []string{settings.Library.Dir, library.ProgramDir})
	if len(c.Args) > 0 {
		settings.Argv = slices.Clone(c.Args)
	}
	if c.Limits.Steps > 0 {
		settings.JIT = config.JITOff
	}

	system := &host.Host{
		Grants: host.Grant(c.Allow), Mounts: settings.Library.Mounts(), Variables: maps.Clone(c.Env),
		Stdin: cmp.Or[io.Reader](c.Stdin, strings.NewReader("")), Stdout: cmp.Or(c.Stdout, io.Discard), Stderr: cmp.Or(c.Stderr, io.Discard),
	}
	mounts, err := c.mounts()
	system.Mounts = append(system.Mounts, mounts...)
	return system, settings, err
}

func (c Config) mounts() (mounts []host.Mount, err error) {
	for _, at := range slices.Sorted(maps.Keys(c.Files)) {
		mounts = append(mounts, host.Mount{Path: at, FS: c.Files[at]})
	}
	for _, at := range slices.Sorted(maps.Keys(c.Roots)) {
		mount := host.Mount{Path: at, Root: c.Roots[at]}
		if mount.Root != nil && c.Files[at] == nil {
			mount.FS = mount.Root.FS()
		}
		mounts = append(mounts, mount)
	}
	for _, m := range mounts {
		if !path.IsAbs(m.Path) || path.Clean(m.Path) != m.Path || m.FS == nil || strings.HasPrefix(m.Path, library.MountedPrefix) {
			return nil, fmt.Errorf("krait: cannot mount %q: it needs a clean, absolute path and one file system", m.Path)
		}
	}
	return mounts, nil
}

var usedPack atomic.Pointer[fs.FS]

// UsePack sets the library of interpreters whose Config has none. The file that the bundle tool generates calls it.
func UsePack(pack string) {
	files := library.Pack(strings.NewReader(pack), int64(len(pack)))
	usedPack.Store(&files)
}

func defaultLibrary() fs.FS {
	if files := usedPack.Load(); files != nil {
		return *files
	}
	return cachedLibrary()
}

var cachedLibrary = sync.OnceValue(func() fs.FS { return os.DirFS(library.InCache(os.Getenv("KRAIT_CACHE")).Dir) })

package host

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Command describes a child process. Go cannot fork, so all that a child
// would do between fork and exec has to be said here.
type Command struct {
	Paths []string // the executables to try, in order
	Args  []string
	Env   []string // nil means this process's variables
	Dir   string   // "" means the working directory

	// Descriptors maps each of the child's descriptors to one of ours. It has no others.
	Descriptors map[int]int
	inheritable int // one more than the highest descriptor that it could inherit

	NewSession   bool
	SetGroup     bool
	ProcessGroup int
	Credential   *syscall.Credential
	SetUmask     bool
	Umask        int
	Blocked      SignalSet
	Defaults     SignalSet // signals that the child must not go on ignoring
}

// A DirError says that a child could not start because of Command.Dir.
type DirError struct{ Errno syscall.Errno }

func (e *DirError) Error() string { return e.Errno.Error() }
func (e *DirError) Unwrap() error { return e.Errno }

// Inherit sets Descriptors to those that are inheritable. It is needed even if they are then all removed.
func (c *Command) Inherit() {
	c.Descriptors = map[int]int{}
	for _, fd := range openDescriptors() {
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
			c.Descriptors[fd], c.inheritable = fd, max(c.inheritable, fd+1)
		}
	}
}

// Spawn starts a child and returns its process ID.
func (h *Host) Spawn(c *Command) (int, error) {
	if err := h.Require(Processes); err != nil {
		return 0, err
	}
	h.FlushDirty()
	dir := WorkingDirectory
	if c.Dir != "" {
		// ForkExec does not say which step failed, so the directory is tried first.
		var err error
		if dir, err = unix.Open(c.Dir+"/.", unix.O_PATH|unix.O_CLOEXEC, 0); err != nil {
			return 0, &DirError{err.(syscall.Errno)}
		}
		defer closeQuietly(dir)
	}
	attr := h.attributes(c)
	if c.Blocked != 0 {
		defer blockOnThisThread(c.Blocked)()
	}

	// As in a shell, a file that exists but cannot run is a better report than a missing one.
	failure := error(unix.ENOENT)
	for _, path := range c.Paths {
		err := unix.Faccessat(dir, path, unix.X_OK, 0)
		if err == nil {
			var pid int
			if pid, err = start(c, path, attr); err == nil {
				return pid, nil
			}
		}
		if failure == unix.ENOENT || failure == unix.ENOTDIR {
			failure = err
		}
	}
	return 0, failure
}

func (h *Host) attributes(c *Command) *syscall.ProcAttr {
	// The table must reach past every inheritable descriptor, so that the unwanted ones are closed.
	size := c.inheritable
	for fd := range c.Descriptors {
		size = max(size, fd+1)
	}
	table := make([]uintptr, size)
	for i := range table {
		table[i] = ^uintptr(0)
		if fd, ok := c.Descriptors[i]; ok {
			table[i] = uintptr(fd)
		}
	}
	env := c.Env
	if env == nil {
		env = h.Environ()
	}
	return &syscall.ProcAttr{Dir: c.Dir, Env: env, Files: table, Sys: &syscall.SysProcAttr{
		Setsid: c.NewSession, Setpgid: c.SetGroup, Pgid: c.ProcessGroup, Credential: c.Credential,
	}}
}

func start(c *Command, path string, attr *syscall.ProcAttr) (int, error) {
	if !c.SetUmask && c.Defaults == 0 {
		return syscall.ForkExec(path, c.Args, attr)
	}
	umask := ""
	if c.SetUmask {
		umask = strconv.Itoa(c.Umask)
	}
	relayed := []string{relayName, umask, strconv.FormatUint(uint64(c.Defaults), 10), path}
	return syscall.ForkExec(ownExecutable, append(relayed, c.Args...), attr)
}

// blockOnThisThread sets the kernel's mask, which a child inherits, until the result is called.
func blockOnThisThread(set SignalSet) (restore func()) {
	runtime.LockOSThread()
	var mask, old unix.Sigset_t
	mask.Val[0] = uint64(set)
	_ = unix.PthreadSigmask(unix.SIG_BLOCK, &mask, &old) // fails only for a wrong first argument
	return func() {
		_ = unix.PthreadSigmask(unix.SIG_SETMASK, &old, nil)
		runtime.UnlockOSThread()
	}
}

// The relay is this executable, run again to do what ForkExec cannot.
// Its arguments are a umask, the signals to reset, and then the path and arguments of the real program.
const (
	ownExecutable = "/proc/self/exe"
	relayName     = "krait: spawn relay"
	execFailed    = 255
)

func init() {
	if len(os.Args) == 0 || os.Args[0] != relayName {
		return
	}
	if len(os.Args) > 3 {
		if umask, err := strconv.Atoi(os.Args[1]); err == nil {
			unix.Umask(umask)
		}
		defaults, _ := strconv.ParseUint(os.Args[2], 10, 64)
		for sig := range (SignalSet(defaults) &^ neededByGo).All {
			swapKernelAction(sig, &sigaction{})
		}
		_ = syscall.Exec(os.Args[3], os.Args[4:], os.Environ()) // returns only on failure
	}
	unix.Exit(execFailed)
}

// SpawnFailure starts a child that exits at once with status 255, for callers
// that expect a process to reap even when its program could not be run.
func (h *Host) SpawnFailure() (int, error) {
	if err := h.Require(Processes); err != nil {
		return 0, err
	}
	return syscall.ForkExec(ownExecutable, []string{relayName}, nil)
}

// Wait waits for a child like wait4(2), or fails with ErrWoken.
func (h *Host) Wait(w *Waker, pid, options int, usage *unix.Rusage) (child int, status unix.WaitStatus, err error) {
	err = h.waitUntil(w, pid, options, func() (bool, error) {
		child, err = unix.Wait4(pid, &status, options|unix.WNOHANG, usage)
		return child != 0, err
	})
	return child, status, err
}

// waitUntil repeats attempt, a wait for a child that does not block, until it
// succeeds. A positive pid says which child's exit it is waiting for.
func (h *Host) waitUntil(w *Waker, pid, options int, attempt func() (done bool, err error)) error {
	if err := h.Require(Processes); err != nil {
		return err
	}
	settling := func() (done bool, err error) {
		if done, err = attempt(); done && err == nil {
			router.Settle() // what a child sent has arrived by the time that its end is known
		}
		return done, err
	}
	if done, err := settling(); done || err != nil || options&unix.WNOHANG != 0 {
		return err
	}
	// A process descriptor reports an exit, but not a stop.
	if pid > 0 && options&(unix.WUNTRACED|unix.WCONTINUED) == 0 {
		if fd, err := unix.PidfdOpen(pid, 0); err == nil {
			defer closeQuietly(fd)
			if _, err := w.WaitFor(fd, unix.POLLIN, Forever); err != nil {
				return err
			}
		}
	}
	return w.Retry(Forever, settling)
}

// Kill sends a signal like kill(2). One that this process sends to itself has taken effect on return.
func (h *Host) Kill(pid, sig int) error {
	if err := h.Require(Signals); err != nil {
		return err
	}
	h.FlushDirty()
	if pid == unix.Getpid() && 0 < sig && sig < SignalLimit {
		router.Raise(sig)
		return nil
	}
	return unix.Kill(pid, unix.Signal(sig))
}

// A ChildChange is the start of the siginfo_t that waitid(2) fills. PID is zero if no child changed.
type ChildChange struct {
	Signal, _, Code, _ int32
	PID, UID, Status   int32
}

// WaitID waits for a child like waitid(2), or fails with ErrWoken.
func (h *Host) WaitID(w *Waker, kind, id, options int) (change ChildChange, err error) {
	pid := 0
	if kind == unix.P_PID {
		pid = id
	}
	err = h.waitUntil(w, pid, options, func() (bool, error) {
		var info unix.Siginfo
		err := unix.Waitid(kind, id, &info, options|unix.WNOHANG, nil)
		change = *(*ChildChange)(unsafe.Pointer(&info))
		return change.PID != 0, err
	})
	return change, err
}

// ForEachThread makes a call, which Linux applies to one kernel thread, for all of this process's
// if pid is zero or its own. Goroutines run on any of them. Another pid is passed on as it is.
func ForEachThread(pid int, call func(thread int) error) error {
	if pid != 0 && pid != unix.Getpid() {
		return call(pid)
	}
	threads, err := os.ReadDir("/proc/self/task")
	for _, entry := range threads {
		thread, _ := strconv.Atoi(entry.Name())
		if err := call(thread); err != nil && err != unix.ESRCH {
			return err
		}
	}
	return err
}

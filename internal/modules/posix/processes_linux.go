package posix

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/modules/resource"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// abort ends the process with SIGABRT.
//
//py:function posix.abort()
func abort(t *object.Thread) error {
	return oscall.Do(t, host.Processes, func() error {
		router, err := t.Interp.Host.Signals()
		if err == nil {
			router.DieOf(int(unix.SIGABRT))
		}
		return err
	})
}

// kill sends a signal to a process.
//
//py:function posix.kill(pid, signal, /)
func kill(t *object.Thread, pid, sig int32) error { return send(t, "os.kill", pid, int(pid), sig) }

// killpg sends a signal to a process group.
//
//py:function posix.killpg(pgid, signal, /)
func killpg(t *object.Thread, group, sig int32) error {
	if group < 0 {
		return t.ToException(syscall.EINVAL)
	}
	return send(t, "os.killpg", group, -int(group), sig)
}

func send(t *object.Thread, event string, given int32, target int, sig int32) error {
	err := audit(event, intValue(given), intValue(sig)).do(t, host.Signals, func() error { return t.Interp.Host.Kill(target, int(sig)) })
	if err != nil {
		return err
	}
	return oscall.Signalled(t)
}

func waitFor(t *object.Thread, pid, options int, usage *unix.Rusage) (child, status int, err error) {
	err = oscall.Do(t, host.Processes, func() error {
		found, how, err := t.Interp.Host.Wait(&t.Waker, pid, options, usage)
		child, status = found, int(how)
		return err
	})
	return child, status, err
}

// waitpid waits for a child, and returns its ID and its status.
//
//py:function posix.waitpid(pid, options, /)
func waitpid(t *object.Thread, pid, options int32) (*object.Tuple, error) {
	child, status, err := waitFor(t, int(pid), int(options), nil)
	return oscall.Ints(child, status), err
}

// wait waits for any child, and returns its ID and its status.
//
//py:function posix.wait()
func wait(t *object.Thread) (*object.Tuple, error) { return waitpid(t, -1, 0) }

// wait4 is waitpid that also returns the resources that the child used.
//
//py:function posix.wait4(pid, options)
func wait4(t *object.Thread, pid, options int32) (*object.Tuple, error) {
	var usage unix.Rusage
	child, status, err := waitFor(t, int(pid), int(options), &usage)
	return object.NewTuple(object.Int(child), object.Int(status), resource.Usage(&usage)), err
}

// wait3 is wait4 for any child.
//
//py:function posix.wait3(options)
func wait3(t *object.Thread, options int32) (*object.Tuple, error) { return wait4(t, -1, options) }

// What happened to a child.
var waitIDResultType = structseq.Define("posix.waitid_result", "si_pid si_uid si_signo si_status si_code")

// waitid waits for a child and says what happened to it, or returns None if it is told not to wait.
//
//py:function posix.waitid(idtype, id, options, /)
func waitid(t *object.Thread, kind, id, options int32) (object.Value, error) {
	var change host.ChildChange
	err := oscall.Do(t, host.Processes, func() (err error) {
		change, err = t.Interp.Host.WaitID(&t.Waker, int(kind), int(id), int(options))
		return err
	})
	if change.PID == 0 {
		return object.None, err
	}
	return structseq.New(waitIDResultType, oscall.Ints(change.PID, change.UID, change.Signal, change.Status, change.Code).Items()...), err
}

// exitCode turns a wait status into an exit code, or into the negated number of the signal that ended the process.
//
//py:function posix.waitstatus_to_exitcode(status)
func exitCode(raw int32) (int, error) {
	switch status := unix.WaitStatus(raw); {
	case status.Exited():
		return status.ExitStatus(), nil
	case status.Stopped():
		return 0, object.ValueError.Errorf("process stopped by delivery of signal %d", status.StopSignal())
	case status.Signaled():
		return -int(status.Signal()), nil
	}
	return 0, object.ValueError.Errorf("unknown wait status: %d", raw)
}

// exited reports whether the process ended by exiting.
//
//py:function posix.WIFEXITED(status)
func exited(status int32) bool { return unix.WaitStatus(status).Exited() }

// signaled reports whether a signal ended the process.
//
//py:function posix.WIFSIGNALED(status)
func signaled(status int32) bool { return unix.WaitStatus(status).Signaled() }

// stopped reports whether the process was stopped.
//
//py:function posix.WIFSTOPPED(status)
func stopped(status int32) bool { return unix.WaitStatus(status).Stopped() }

// continued reports whether the process was continued.
//
//py:function posix.WIFCONTINUED(status)
func continued(status int32) bool { return unix.WaitStatus(status).Continued() }

// dumpedCore reports whether the process left a core dump.
//
//py:function posix.WCOREDUMP(status, /)
func dumpedCore(status int32) bool { return unix.WaitStatus(status).CoreDump() }

// statusDetail returns the exit code, or the signal that stopped the process.
//
//py:function posix.WEXITSTATUS(status)
//py:function posix.WSTOPSIG(status)
func statusDetail(status int32) int32 { return status >> 8 & 0xFF }

// endingSignal returns the signal that ended the process.
//
//py:function posix.WTERMSIG(status)
func endingSignal(status int32) int32 { return status & 0x7F }

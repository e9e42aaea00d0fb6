package subprocess

import (
	"errors"
	"fmt"
	"math"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/modules/signal"
	"github.com/krait/krait/internal/object"
)

// How the subprocess module starts a child.
//
//py:module _posixsubprocess

// forkExec starts a child and returns its process ID. If the program cannot be run,
// the reason is written to errpipe_write and the child exits with status 255.
//
//py:function _posixsubprocess.fork_exec(args, executable_list, close_fds, pass_fds, cwd, env, p2cread, p2cwrite, c2pread, c2pwrite, errread, errwrite, errpipe_read, errpipe_write, restore_signals, call_setsid, pgid_to_set, gid, extra_groups, uid, child_umask, preexec_fn, /)
func forkExec(t *object.Thread, args, executables object.Value, closeOthers bool, kept *object.Tuple, dir, env object.Value,
	stdin, stdinParent, stdoutParent, stdout, stderrParent, stderr, reportParent, report int32,
	_, newSession bool, group int32, groupID, extraGroups, userID object.Value, umask int32, preexec object.Value,
) (pid int, err error) {
	if !preexec.IsNone() {
		return 0, object.RuntimeError.Errorf("preexec_fn is not supported, because Krait cannot fork")
	} else if closeOthers && report < 3 {
		return 0, object.ValueError.Errorf("errpipe_write must be >= 3")
	}
	if err := t.Audit("_posixsubprocess.fork_exec", executables, args, env); err != nil {
		return 0, err
	}
	command := host.Command{
		NewSession: newSession, SetGroup: group >= 0, ProcessGroup: int(group),
		SetUmask: umask >= 0, Umask: int(umask), Blocked: signal.Blocked(t),
	}
	if err := passDescriptors(t, &command, closeOthers, kept); err != nil {
		return 0, err
	}
	for _, fd := range [...]int32{stdinParent, stdoutParent, stderrParent, reportParent, report} {
		if !closeOthers || fd == report || fd <= 2 {
			delete(command.Descriptors, int(fd))
		}
	}
	for standard, fd := range [...]int32{stdin, stdout, stderr} {
		if fd >= 0 {
			command.Descriptors[standard] = int(fd)
		}
	}
	if err := describeProgram(t, &command, args, executables, dir, env); err != nil {
		return 0, err
	}
	if command.Credential, err = credential(t, userID, groupID, extraGroups); err != nil {
		return 0, err
	}
	err = oscall.Do(t, host.Processes, func() (err error) {
		pid, err = spawn(t.Interp.Host, &command, int(report))
		return err
	})
	return pid, err
}

func passDescriptors(t *object.Thread, c *host.Command, closeOthers bool, kept *object.Tuple) error {
	if err := oscall.Require(t, host.Processes); err != nil {
		return err
	}
	c.Inherit()
	fds := c.Descriptors
	for fd := range fds {
		if closeOthers && fd > 2 {
			delete(fds, fd)
		}
	}
	previous := -1
	for _, item := range kept.Items() {
		fd, ok := item.AsInt()
		if !ok || fd <= previous || fd > math.MaxInt32 {
			return object.ValueError.Errorf("bad value(s) in fds_to_keep")
		}
		// The check also keeps a wild number from sizing the child's table.
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err != nil {
			return t.ToException(err)
		}
		fds[fd], previous = fd, fd
	}
	return nil
}

func describeProgram(t *object.Thread, c *host.Command, args, executables, dir, env object.Value) (err error) {
	if c.Paths, err = oscall.EncodeAll(t, executables); err == nil && !args.IsNone() {
		c.Args, err = oscall.EncodeAll(t, args)
	}
	if err == nil && !env.IsNone() {
		c.Env, err = oscall.EncodeAll(t, env)
	}
	if err == nil && !dir.IsNone() {
		c.Dir, err = oscall.Encode(t, dir)
	}
	return err
}

func credential(t *object.Thread, userID, groupID, extraGroups object.Value) (*syscall.Credential, error) {
	if userID.IsNone() && groupID.IsNone() && extraGroups.IsNone() {
		return nil, nil
	}
	user, group := oscall.UserID(unix.Geteuid()), oscall.GroupID(unix.Getegid())
	var extra oscall.GroupIDs
	var err error
	if !userID.IsNone() {
		err = user.FromPython(t, userID)
	}
	if err == nil && !groupID.IsNone() {
		err = group.FromPython(t, groupID)
	}
	if err == nil && !extraGroups.IsNone() {
		if err = extra.FromPython(t, extraGroups); object.Matches(err, object.OverflowError) {
			err = object.ValueError.Errorf("invalid group id")
		}
	}
	c := &syscall.Credential{Uid: uint32(user), Gid: uint32(group), NoSetGroups: extraGroups.IsNone()}
	for _, id := range extra {
		c.Groups = append(c.Groups, uint32(id))
	}
	return c, err
}

// spawn reports a failure as a forked child would have, because the caller waits for that.
func spawn(h *host.Host, command *host.Command, report int) (int, error) {
	pid, err := h.Spawn(command)
	errno, failed := errors.AsType[syscall.Errno](err)
	if !failed || errno == unix.EAGAIN || errno == unix.EMFILE || errno == unix.ENOMEM {
		return pid, err
	}
	step := ""
	if _, ok := err.(*host.DirError); ok {
		step = "noexec:chdir"
	} else if errno == unix.EPERM {
		step = "noexec"
	}
	if _, err := h.Write(nil, report, fmt.Appendf(nil, "OSError:%x:%s", int(errno), step)); err != nil {
		return 0, err
	}
	return h.SpawnFailure()
}

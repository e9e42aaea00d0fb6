package posix

import (
	"cmp"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// terminalSize returns the size of a terminal, by default that of standard output.
//
//py:function posix.get_terminal_size(fd=1, /)
func terminalSize(t *object.Thread, fd int32) (object.Value, error) {
	size, err := oscall.Get(t, host.Files, func() (*unix.Winsize, error) { return unix.IoctlGetWinsize(int(fd), unix.TIOCGWINSZ) })
	if err != nil {
		return object.Null, err
	}
	return structseq.New(terminalSizeType, object.Int(int(size.Col)), object.Int(int(size.Row))), nil
}

// ttyname returns the path of a terminal.
//
//py:function posix.ttyname(fd, /)
func ttyname(t *object.Thread, fd int32) (object.Value, error) {
	name, err := oscall.Get(t, host.Files, func() (string, error) {
		if _, err := unix.IoctlGetTermios(int(fd), unix.TCGETS); err != nil {
			return "", err
		}
		return t.Interp.Host.Readlink(host.WorkingDirectory, "/proc/self/fd/"+strconv.Itoa(int(fd)))
	})
	return oscall.Decode(name), err
}

// ctermid returns the path of the controlling terminal.
//
//py:function posix.ctermid()
func ctermid() string { return "/dev/tty" }

// tcgetpgrp returns the process group in the foreground of a terminal.
//
//py:function posix.tcgetpgrp(fd, /)
func tcgetpgrp(t *object.Thread, fd int32) (uint32, error) {
	return oscall.Get(t, host.Files, func() (uint32, error) { return unix.IoctlGetUint32(int(fd), unix.TIOCGPGRP) })
}

// tcsetpgrp puts a process group in the foreground of a terminal.
//
//py:function posix.tcsetpgrp(fd, pgid, /)
func tcsetpgrp(t *object.Thread, fd, group int32) error {
	return oscall.Do(t, host.Files|host.Processes, func() error { return unix.IoctlSetPointerInt(int(fd), unix.TIOCSPGRP, int(group)) })
}

// openMaster returns the controlling end of a new pseudo-terminal.
//
//py:function posix.posix_openpt(oflag, /)
func openMaster(t *object.Thread, flags int32) (int, error) {
	return oscall.Get(t, host.Files, func() (int, error) { return t.Interp.Host.Open(host.WorkingDirectory, "/dev/ptmx", int(flags), 0) })
}

// ptsname returns the path of the other end of a pseudo-terminal.
//
//py:function posix.ptsname(fd, /)
func ptsname(t *object.Thread, master oscall.File) (string, error) {
	number, err := oscall.Get(t, host.Files, func() (uint32, error) { return unix.IoctlGetUint32(int(master), unix.TIOCGPTN) })
	return "/dev/pts/" + strconv.Itoa(int(number)), err
}

// grantpt checks that a descriptor controls a pseudo-terminal, to which Linux has already given access.
//
//py:function posix.grantpt(fd, /)
func grantpt(t *object.Thread, master oscall.File) error {
	_, err := ptsname(t, master)
	return err
}

// unlockpt lets the other end of a pseudo-terminal be opened.
//
//py:function posix.unlockpt(fd, /)
func unlockpt(t *object.Thread, master oscall.File) error {
	return oscall.Do(t, host.Files, func() error { return unix.IoctlSetPointerInt(int(master), unix.TIOCSPTLCK, 0) })
}

// openpty returns the controlling end and the other end of a new pseudo-terminal.
//
//py:function posix.openpty()
func openpty(t *object.Thread) (*object.Tuple, error) {
	const flags = unix.O_RDWR | unix.O_NOCTTY
	master, err := openMaster(t, flags)
	if err != nil {
		return nil, err
	}
	var other int
	name, err := ptsname(t, oscall.File(master))
	if err = cmp.Or(err, unlockpt(t, oscall.File(master))); err == nil {
		other, err = oscall.Get(t, host.Files, func() (int, error) { return t.Interp.Host.Open(host.WorkingDirectory, name, flags, 0) })
	}
	if err != nil {
		_ = t.Interp.Host.Close(master) // the first error says more
	}
	return oscall.Ints(master, other), err
}

// loginTTY starts a session with a terminal as its controlling one and as the standard streams.
//
//py:function posix.login_tty(fd, /)
func loginTTY(t *object.Thread, fd oscall.File) error {
	h := t.Interp.Host
	return oscall.Do(t, host.Files|host.Processes, func() error {
		_, _ = unix.Setsid() // it may lead one already; if not, the next call fails
		err := unix.IoctlSetInt(int(fd), unix.TIOCSCTTY, 0)
		for standard := 0; standard <= 2 && err == nil; standard++ {
			err = h.Dup2(int(fd), standard, true)
		}
		if err == nil && fd > 2 {
			err = h.Close(int(fd))
		}
		return err
	})
}

// hasInputHook is false: only C code can ask to be called while the prompt waits.
//
//py:function posix._is_inputhook_installed()
func hasInputHook() bool { return false }

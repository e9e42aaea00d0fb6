package posix

import (
	"cmp"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/accounts"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// This file holds who the process is. Changes of user
// and group go through package syscall, which makes them on every kernel thread.

// getppid returns the ID of the parent process.
//
//py:function posix.getppid()
func getppid() int { return unix.Getppid() }

// getpgrp returns the group of this process.
//
//py:function posix.getpgrp()
func getpgrp() int { return unix.Getpgrp() }

// getpgid returns the group of a process.
//
//py:function posix.getpgid(pid)
func getpgid(t *object.Thread, pid int32) (int, error) {
	return oscall.Get(t, host.Processes, func() (int, error) { return unix.Getpgid(int(pid)) })
}

// setpgid puts a process in a group.
//
//py:function posix.setpgid(pid, pgrp, /)
func setpgid(t *object.Thread, pid, group int32) error {
	return change(t, func() error { return unix.Setpgid(int(pid), int(group)) })
}

// setpgrp makes this process the leader of a group.
//
//py:function posix.setpgrp()
func setpgrp(t *object.Thread) error { return setpgid(t, 0, 0) }

// getsid returns the session of a process.
//
//py:function posix.getsid(pid, /)
func getsid(t *object.Thread, pid int32) (int, error) {
	return oscall.Get(t, host.Processes, func() (int, error) { return unix.Getsid(int(pid)) })
}

// setsid makes this process the leader of a new session.
//
//py:function posix.setsid()
func setsid(t *object.Thread) error {
	_, err := oscall.Get(t, host.Processes, unix.Setsid)
	return err
}

// getuid returns the real user ID.
//
//py:function posix.getuid()
func getuid() int { return unix.Getuid() }

// geteuid returns the effective user ID.
//
//py:function posix.geteuid()
func geteuid() int { return unix.Geteuid() }

// getgid returns the real group ID.
//
//py:function posix.getgid()
func getgid() int { return unix.Getgid() }

// getegid returns the effective group ID.
//
//py:function posix.getegid()
func getegid() int { return unix.Getegid() }

// getresuid returns the real, effective and saved user IDs.
//
//py:function posix.getresuid()
func getresuid() *object.Tuple { return oscall.Ints(unix.Getresuid()) }

// getresgid returns the real, effective and saved group IDs.
//
//py:function posix.getresgid()
func getresgid() *object.Tuple { return oscall.Ints(unix.Getresgid()) }

// setuid sets the user ID.
//
//py:function posix.setuid(uid, /)
func setuid(t *object.Thread, id oscall.UserID) error {
	return change(t, func() error { return syscall.Setuid(int(id)) })
}

// seteuid sets the effective user ID.
//
//py:function posix.seteuid(euid, /)
func seteuid(t *object.Thread, id oscall.UserID) error { return setresuid(t, -1, id, -1) }

// setreuid sets the real and effective user IDs.
//
//py:function posix.setreuid(ruid, euid, /)
func setreuid(t *object.Thread, actual, effective oscall.UserID) error {
	return change(t, func() error { return syscall.Setreuid(int(actual), int(effective)) })
}

// setresuid sets the real, effective and saved user IDs.
//
//py:function posix.setresuid(ruid, euid, suid, /)
func setresuid(t *object.Thread, actual, effective, saved oscall.UserID) error {
	return change(t, func() error { return syscall.Setresuid(int(actual), int(effective), int(saved)) })
}

// setgid sets the group ID.
//
//py:function posix.setgid(gid, /)
func setgid(t *object.Thread, id oscall.GroupID) error {
	return change(t, func() error { return syscall.Setgid(int(id)) })
}

// setegid sets the effective group ID.
//
//py:function posix.setegid(egid, /)
func setegid(t *object.Thread, id oscall.GroupID) error { return setresgid(t, -1, id, -1) }

// setregid sets the real and effective group IDs.
//
//py:function posix.setregid(rgid, egid, /)
func setregid(t *object.Thread, actual, effective oscall.GroupID) error {
	return change(t, func() error { return syscall.Setregid(int(actual), int(effective)) })
}

// setresgid sets the real, effective and saved group IDs.
//
//py:function posix.setresgid(rgid, egid, sgid, /)
func setresgid(t *object.Thread, actual, effective, saved oscall.GroupID) error {
	return change(t, func() error { return syscall.Setresgid(int(actual), int(effective), int(saved)) })
}

func intList(numbers []int) *object.List { return object.NewList(oscall.Ints(numbers...).Items()...) }

// getgroups returns the supplementary groups.
//
//py:function posix.getgroups()
func getgroups(t *object.Thread) (*object.List, error) {
	groups, err := unix.Getgroups()
	return intList(groups), oscall.Error(t, err)
}

// setgroups sets the supplementary groups.
//
//py:function posix.setgroups(groups, /)
func setgroups(t *object.Thread, groups oscall.GroupIDs) error {
	return change(t, func() error { return syscall.Setgroups(groups) })
}

func groupsOf(t *object.Thread, user string, primary oscall.GroupID) ([]int, error) {
	data, err := t.Interp.Host.ReadAccounts(accounts.GroupFile)
	ids := []int{int(primary)}
	for _, group := range accounts.ParseGroups(data) {
		if slices.Contains(group.Members, user) && !slices.Contains(ids, group.ID) {
			ids = append(ids, group.ID)
		}
	}
	return ids, oscall.Error(t, err)
}

// getgrouplist returns the given group and those that a user belongs to.
//
//py:function posix.getgrouplist(user, group, /)
func getgrouplist(t *object.Thread, user string, primary oscall.GroupID) (*object.List, error) {
	ids, err := groupsOf(t, user, primary)
	return intList(ids), err
}

// initgroups sets the supplementary groups to what getgrouplist returns.
//
//py:function posix.initgroups(username, gid, /)
func initgroups(t *object.Thread, user oscall.Encoded, primary oscall.GroupID) error {
	ids, err := groupsOf(t, string(user), primary)
	if err != nil {
		return err
	}
	return setgroups(t, ids)
}

// getlogin returns the name of the user who logged in to start this session.
//
//py:function posix.getlogin()
func getlogin(t *object.Thread) (object.Value, error) {
	h := t.Interp.Host
	id, err := h.ReadAccounts("/proc/self/loginuid")
	if err != nil {
		return object.Null, t.ToException(err)
	}
	data, err := h.ReadAccounts(accounts.UserFile)
	for _, user := range accounts.ParseUsers(data) {
		if strconv.Itoa(user.ID) == id {
			return oscall.Decode(user.Name), nil
		}
	}
	return object.Null, t.ToException(cmp.Or(err, error(syscall.ENXIO)))
}

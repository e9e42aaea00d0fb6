// Package posix is the posix module, on which os stands.
//
// It leaves out fork, which Go cannot do, and unshare and setns,
// which need a process to have only one kernel thread.
package posix

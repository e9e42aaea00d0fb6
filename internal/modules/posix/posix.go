// Package posix is the posix module, on which os stands.
//
// It leaves out fork, which Go cannot do, and the calls that change one kernel
// thread (unshare, setns, scheduling policies), since a goroutine stays on none.
package posix

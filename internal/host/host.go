// Package host is the one layer through which Python code reaches files, the
// environment, the network, processes and signals, and which can refuse each.
//
// Everyday operations are methods of Host, which check their own grant. The
// long tail of system calls is made by the system modules, each behind
// Host.Require. Nothing here knows about Python objects: paths are the bytes
// that the kernel sees, and failures are syscall.Errno values or a *Refusal.
//
// The functions named sys* are all that differs between systems. On Linux they
// are system calls, and in the files named *_other.go they stand on package os.
//
// Go's runtime restarts system calls after a signal, so a call that may block
// takes a Waker, waits for it too, and fails with EINTR when it is woken. The
// caller then runs whatever was asked of it and tries again.
package host

import (
	"io"
	"io/fs"
	"sync"
	"sync/atomic"
)

// A Grant is a set of things that a Host may reach.
type Grant uint8

// The things that can be granted.
const (
	Files       Grant = 1 << iota // the file system, and any descriptor of the process
	Environment                   // variables, and facts about the user and the machine
	Network                       // sockets and name resolution
	Processes                     // starting others; the identity, limits and exit of this one
	Signals                       // sending and handling signals, and interval timers
	NativeCode                    // raw memory, and calls of C

	Everything = Files | Environment | Network | Processes | Signals | NativeCode
)

// String names the first thing in the set.
func (g Grant) String() string {
	for i, name := range [...]string{"files", "the environment", "the network", "processes", "signals", "native code"} {
		if g&(1<<i) != 0 {
			return name
		}
	}
	return "nothing"
}

// A Host is one interpreter's view of the system. The zero Host grants nothing.
// Its exported fields must not change once it is in use.
type Host struct {
	Grants Grant

	// Stdin, Stdout and Stderr stand in for descriptors 0, 1 and 2 when they are set, and need no grant.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	Mounts []Mount
	// Variables stand in for the environment if that is not granted.
	Variables map[string]string

	directory atomic.Pointer[string] // the working one, among the mounts
	open      descriptorTable
	stdin     stdinReader
	streams   sync.Mutex // serialises writes to Stdout and Stderr
	dirty     dirtySet
}

// Unrestricted returns a Host that grants everything, as the command does.
func Unrestricted() *Host { return &Host{Grants: Everything} }

// Allows reports whether everything in g is granted.
func (h *Host) Allows(g Grant) bool { return h.Grants&g == g }

// Require returns a *Refusal unless everything in g is granted.
func (h *Host) Require(g Grant) error {
	if h.Allows(g) {
		return nil
	}
	return &Refusal{Missing: g &^ h.Grants}
}

// A Refusal is the error for an operation that was not granted.
type Refusal struct{ Missing Grant }

func (r *Refusal) Error() string { return "access to " + r.Missing.String() + " is not granted" }

// Unwrap makes a refusal match fs.ErrPermission.
func (r *Refusal) Unwrap() error { return fs.ErrPermission }

// A FileInfo describes an open file.
type FileInfo struct {
	Size                       int64
	BlockSize                  int
	Regular, Directory, Device bool
}

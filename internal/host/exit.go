package host

import (
	"os"
	"sync/atomic"
)

var exitProcess atomic.Pointer[func(status int)]

// Exit ends the process, when its program has finished.
func Exit(status int) {
	if exit := exitProcess.Load(); exit != nil {
		(*exit)(status)
	}
	os.Exit(status)
}

// ExitBy makes Exit go by way of a function.
func ExitBy(exit func(status int)) { exitProcess.Store(&exit) }

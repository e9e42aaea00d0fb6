//go:build !wasip1

package exctype

import "syscall"

const errShutdown = syscall.ESHUTDOWN

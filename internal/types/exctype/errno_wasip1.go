package exctype

import "syscall"

// errShutdown is a number that no error has, since WASI lacks ESHUTDOWN.
const errShutdown = ^syscall.Errno(0)

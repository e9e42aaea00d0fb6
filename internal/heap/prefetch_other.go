//go:build !amd64

package heap

func prefetch(_, _ uintptr) {}

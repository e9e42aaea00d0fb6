//go:build !linux

package heap

func populate(_, _ uintptr) {}

//go:build !linux

package resident

func populate(_, _ uintptr) {}

//go:build !linux

package prefault

func prepareHeap() {}

package heap

// prefetch starts bringing memory into the processor's cache. The addresses need not be valid.
func prefetch(address, size uintptr)

package host

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// unlimited is more memory than any process gets.
const unlimited = 1 << 46

// MemoryCeiling returns the size that Go's memory can hope to reach, given the
// bytes that it has mapped now: the machine's memory, or less under a resource limit.
func MemoryCeiling(mapped int) int {
	bytes := unlimited
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) == nil {
		bytes = int((system.Totalram + system.Totalswap) * uint64(system.Unit))
	}
	// Go reserves addresses an arena at a time, and starts at a random place in the first.
	const arena = 64 << 20
	addressable := max(mapped, arena/2) + AddressSpaceLeft()/arena*arena
	return min(bytes, addressable, mapped+leftUnder(unix.RLIMIT_DATA))
}

// AddressSpaceLeft returns how many more bytes of addresses the process may reserve.
func AddressSpaceLeft() int { return leftUnder(unix.RLIMIT_AS) }

// leftUnder returns the unused part of RLIMIT_AS or RLIMIT_DATA.
func leftUnder(resource int) int {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil || limit.Cur >= unlimited {
		return unlimited
	}
	// Without /proc the use is unknown, and counts as nothing.
	var pages, dataPages, other int
	if usage, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(usage), &pages, &other, &other, &other, &other, &dataPages)
	}
	if resource == unix.RLIMIT_DATA {
		pages = dataPages
	}
	return max(int(limit.Cur)-pages*os.Getpagesize(), 0)
}

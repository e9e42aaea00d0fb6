package host

import "golang.org/x/sys/unix"

// ProcessMemory returns the most memory that the process can hope to get: the
// machine's, or less under a resource limit.
func ProcessMemory() int {
	bytes := uint64(1 << 46)
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) == nil {
		bytes = (system.Totalram + system.Totalswap) * uint64(system.Unit)
	}
	for _, resource := range [...]int{unix.RLIMIT_DATA, unix.RLIMIT_AS} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil {
			bytes = min(bytes, limit.Cur)
		}
	}
	return int(bytes)
}

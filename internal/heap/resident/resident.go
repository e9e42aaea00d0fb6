// Package resident asks the system for pages of memory in bulk, which is far cheaper than a fault for each.
//
// It imports only syscall, so that the command can use it before the packages that allocate are initialised.
package resident

// Populate makes a range of addresses resident. It is only advice, which changes no contents, so a refusal does not matter.
func Populate(address, size uintptr) { populate(address, size) }

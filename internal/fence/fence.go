// Package fence orders one thread's accesses to memory as other threads see them.
//
// Python's reads take no lock. amd64 keeps stores in order, and loads too, so a reader that finds a pointer finds the
// object behind it complete. arm64 does neither unless it is told to. A load through a pointer always follows the load
// of that pointer, so most readers need nothing; the writer fences before the store that lets them in.
//
// Where they are not needed, both fences compile to nothing.
package fence

import "runtime"

// Needed says whether this processor reorders accesses.
const Needed = runtime.GOARCH == "arm64"

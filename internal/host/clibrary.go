package host

// CLibrary is what has to be told about the process, in an executable that links the C library. It is
// nil in any other, and is set only while packages initialise.
var CLibrary interface {
	// Exit may end the process.
	Exit(status int)
	// LimitsChanged follows a change to the process's resource limits.
	LimitsChanged()
}

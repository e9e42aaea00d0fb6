package executable

// syncInstructions makes what has been written there what every core will fetch.
//
//go:noescape
func syncInstructions(code []byte)

package fence

// Stores makes the next store a release: other threads see the earlier ones first.
func Stores()

// Loads makes the last load an acquire: later ones see memory that is at least as new.
func Loads()

package executable

// syncInstructions has nothing to do: the processor keeps its instruction cache coherent.
func syncInstructions([]byte) {}

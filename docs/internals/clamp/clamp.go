package main

import "github.com/krait/krait/internal/object"

// clamp returns the number from low to high that is nearest to x.
//
//py:function builtins.clamp(x, /, low=0.0, high=1.0)
func clamp(x, low, high float64) (float64, error) {
	if low > high {
		return 0, object.ValueError.Errorf("low is above high")
	}
	return min(max(x, low), high), nil
}

// Package statistics provides _statistics, which speeds up the statistics module.
//
//py:module _statistics
package statistics

import (
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
)

// normalQuantile returns the value below which a normal variable lies with probability p.
//
//py:function _statistics._normal_dist_inv_cdf(p, mu, sigma, /)
func normalQuantile(p, mean, deviation float64) (float64, error) {
	if p <= 0 || p >= 1 {
		return 0, object.ValueError.Errorf("inv_cdf undefined for these parameters")
	}
	return mean + float64(libm.NormalQuantile(p)*deviation), nil
}

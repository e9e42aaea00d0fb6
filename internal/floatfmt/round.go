package floatfmt

import (
	"math"
	"math/big"
	"strconv"

	"github.com/krait/krait/internal/bigint"
)

// Round returns the float nearest to x rounded at a decimal place, which is infinite if that overflows.
func Round(x float64, places int) float64 {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0) || places > 330:
		return x
	case places < -310:
		return math.Copysign(0, x)
	case places < 0:
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(-places)), nil)
		numerator, denominator := bigint.Ratio(x)
		units, _ := bigint.DivideToNearest(numerator, denominator.Mul(denominator, unit), nil) // too short to poll
		rounded, _ := bigint.ToFloat(units.Mul(units, unit))
		return math.Copysign(rounded, x)
	}
	if scaled, ok := scaleExactly(math.Abs(x), places); ok && scaled <= 1<<53 {
		return math.Copysign(float64(scaled)/float64(powersOfTen[places]), x)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', places, 64), 64)
	return rounded
}

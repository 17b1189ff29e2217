package fixture

import "math"

func missing(x float64) bool {
	show(math.IsNaN(x))
	return x == math.NaN() // want "NaN"
}

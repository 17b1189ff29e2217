package evaluate

import (
	"math"
	"slices"
)

// Interval is a 95% confidence interval for a share, from 0 to 1.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// wilson is Wilson's score interval, which stays honest at 0, at n and for small n.
func wilson(hits, n int) Interval {
	if n == 0 {
		return Interval{0, 1}
	}
	const z = 1.959964
	count, share := float64(n), float64(hits)/float64(n)
	centre := share + z*z/(2*count)
	spread := z * math.Sqrt(share*(1-share)/count+z*z/(4*count*count))
	scale := 1 + z*z/count
	return Interval{max((centre-spread)/scale, 0), min((centre+spread)/scale, 1)}
}

// signTest is the chance that a coin would do as well: that of the pairs in which
// just one side was rejected, at least right of right+reversed had it be the faulty side.
func signTest(right, reversed int) float64 {
	n := right + reversed
	chance := 0.0
	for k := right; k <= n; k++ {
		chance += math.Exp(logChoose(n, k) - float64(n)*math.Ln2)
	}
	return min(chance, 1)
}

// fisherTest is the chance that as many rejections, dealt at random, would hit at least as much of the faulty code.
func fisherTest(caught, faulty, refused, correct int) float64 {
	rejected, chance := caught+refused, 0.0
	for k := caught; k <= min(rejected, faulty); k++ {
		chance += math.Exp(logChoose(faulty, k) + logChoose(correct, rejected-k) - logChoose(faulty+correct, rejected))
	}
	return min(chance, 1)
}

func logChoose(n, k int) float64 {
	logFactorial := func(k int) float64 {
		value, _ := math.Lgamma(float64(k + 1))
		return value
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

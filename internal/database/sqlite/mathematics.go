package sqlite

import (
	"errors"
	"math"
	"strconv"

	"github.com/mattn/go-sqlite3"
)

// addMathematics supplies SQLite's usual mathematical functions, which the
// driver compiles in only under a build tag that `go install` would not set.
func addMathematics(conn *sqlite3.SQLiteConn) error {
	var failures []error
	add := func(name string, function any) {
		failures = append(failures, conn.RegisterFunc(name, function, true))
	}
	for name, f := range map[string]func(float64) float64{
		"acos": math.Acos, "asin": math.Asin, "atan": math.Atan, "cos": math.Cos, "sin": math.Sin, "tan": math.Tan,
		"acosh": math.Acosh, "asinh": math.Asinh, "atanh": math.Atanh,
		"cosh": math.Cosh, "sinh": math.Sinh, "tanh": math.Tanh,
		"exp": math.Exp, "sqrt": math.Sqrt,
		"ln": positive(math.Log), "log": positive(math.Log10),
		"log10": positive(math.Log10), "log2": positive(math.Log2),
		"degrees": func(x float64) float64 { return x * 180 / math.Pi },
		"radians": func(x float64) float64 { return x * math.Pi / 180 },
	} {
		add(name, func(x any) float64 { return f(toFloat(x)) })
	}
	for name, f := range map[string]func(float64) float64{
		"ceil": math.Ceil, "ceiling": math.Ceil, "floor": math.Floor, "trunc": math.Trunc,
	} {
		add(name, func(x any) any {
			if whole, ok := x.(int64); ok {
				return whole
			}
			return f(toFloat(x))
		})
	}
	for name, f := range map[string]func(x, y float64) float64{
		"atan2": math.Atan2, "mod": math.Mod, "pow": power, "power": power,
		"log": func(base, x float64) float64 { return positive(math.Log)(x) / positive(math.Log)(base) },
	} {
		add(name, func(x, y any) float64 { return f(toFloat(x), toFloat(y)) })
	}
	add("pi", func() float64 { return math.Pi })
	return errors.Join(failures...)
}

// toFloat gives NaN for what is not a number. SQLite turns a NaN result into NULL.
func toFloat(value any) float64 {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	case string:
		if f, err := strconv.ParseFloat(value, 64); err == nil {
			return f
		}
	}
	return math.NaN()
}

func positive(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if x <= 0 {
			return math.NaN()
		}
		return f(x)
	}
}

// power differs from math.Pow, for which NaN to the power 0 is 1.
func power(x, y float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	return math.Pow(x, y)
}

package flow

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// This file works out calls on constants, so that the branches which they rule out carry nothing.

// foldedMethod returns what a question to a constant string gives, or nil.
func foldedMethod(call *Invocation) *Value {
	text, isText := call.Receiver.Constant()
	part, isPart := call.Arg(0).Constant()
	if !isText || len(call.Args) > 1 || len(call.Args) == 1 && !isPart || len(text) != len([]rune(text)) {
		return nil
	}
	isAll := func(is func(rune) bool) *Value { return truthOf(text != "" && strings.TrimFunc(text, is) == "") }
	switch call.Method {
	case "endswith", "endsWith":
		return truthOf(strings.HasSuffix(text, part))
	case "find", "indexOf":
		return numberOf(float64(strings.Index(text, part)))
	case "rfind", "lastIndexOf":
		return numberOf(float64(strings.LastIndex(text, part)))
	case "count":
		return numberOf(float64(strings.Count(text, part)))
	case "isalpha":
		return isAll(unicode.IsLetter)
	case "isdigit":
		return isAll(unicode.IsDigit)
	case "isalnum":
		return isAll(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	}
	return nil
}

// foldedFunction returns what a built-in function gives of constants, or nil.
func (m *Machine) foldedFunction(call *Invocation) *Value {
	if len(call.Args) == 0 || call.spread != nil || len(call.values) > 0 {
		return nil
	}
	switch text, isText := call.Args[0].Constant(); call.Name {
	case "ord":
		if isText && len(text) == 1 {
			return numberOf(float64(text[0]))
		}
	case "isinstance":
		if class := call.Arg(1).Name(); isText && slices.Contains([]string{"int", "float", "list", "dict"}, class) {
			return truthOf(false)
		}
	case "abs", "Math.abs", "sum", "min", "Math.min", "max", "Math.max", "round":
		return m.foldedNumbers(strings.TrimPrefix(call.Name, "Math."), call.Args)
	}
	return nil
}

func (m *Machine) foldedNumbers(function string, given []*Value) *Value {
	if items, certain := m.Items(given[0]); certain && len(items) > 0 && len(given) == 1 {
		given = items
	}
	numbers, sum := make([]float64, len(given)), 0.0
	for i, v := range given {
		if !v.exact || v.sort != NumberSort {
			return nil
		}
		numbers[i], sum = v.number, sum+v.number
	}
	switch {
	case function == "min":
		return numberOf(slices.Min(numbers))
	case function == "max":
		return numberOf(slices.Max(numbers))
	case function == "sum":
		return numberOf(sum)
	case len(numbers) > 1:
		return nil
	case function == "round":
		return numberOf(math.RoundToEven(sum))
	}
	return numberOf(math.Abs(sum))
}

package fixture

func past(items []int) {
	for i := 0; i <= len(items); i++ {
		show(items[i]) // want "past the end"
		show(items[:i])
	}
}

func backwards(items []int) {
	for i := len(items); i >= 0; i-- {
		show(items[i]) // want "past the end"
	}
	for i := len(items); i > 0; i-- {
		show(items[i-1])
	}
}

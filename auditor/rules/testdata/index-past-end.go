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

func sorted(items []int) {
	for i := range items {
		show(items[i] < items[i+1]) // want "past the end"
	}
	for i := range items {
		if items[i] == 0 {
			show(items[i+1])
		}
	}
}

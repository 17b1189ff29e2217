package fixture

func has(items []int, wanted int) bool {
	for _, item := range items { // want "second item"
		if item == wanted {
			return true
		}
		return false
	}
	for ready {
		if wanted == 0 {
			break
		}
		return true
	}
	return false
}

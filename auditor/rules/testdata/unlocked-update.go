package fixture

func squares(xs []int) {
	byValue, byIndex := map[int]int{}, make([]int, len(xs))
	var all []int
	for i, x := range xs {
		go func() {
			byValue[x] = x * x // want "no lock"
		}()
		go func() {
			all = append(all, x) // want "no lock"
		}()
		go func() { byIndex[i] = x * x }()
		go func() {
			mu.Lock()
			defer mu.Unlock()
			all = append(all, x)
		}()
	}
}

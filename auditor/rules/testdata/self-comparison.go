package fixture

func same(a, b Point, ratio float64) bool {
	show(ratio != ratio, a.X == b.X)
	return a.Y == a.Y // want "itself"
}

func repeats(numbers chan int) bool { return <-numbers == <-numbers }

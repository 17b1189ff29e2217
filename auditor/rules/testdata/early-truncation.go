package fixture

func mean(sum int, values []int, weight float64) {
	show(float64(sum / len(values))) // want "drops the fraction"
	show(float64(sum)/float64(len(values)), weight/whole*100)
}

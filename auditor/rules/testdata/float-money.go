package fixture

func total(price float64, count int) float64 {
	return price * float64(count) // want "money"
}

func cents(price int64, amount float64) {
	show(price*2, amount*2)
}

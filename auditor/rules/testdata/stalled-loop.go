package app

func walk(size int, last uint) {
	for i := 1; i < size; i *= 1 { // want "as it was"
		use(i)
	}
	for i := 0; i < size; i = i + 0 { // want "as it was"
		use(i)
	}
	for i := 0; i < size; i-- { // want "away"
		use(i)
	}
	n := 0
	for n < size { // want "changes n"
		use(n)
	}
	for n < size {
		n += 2
	}
	for n < size {
		n, _ = next(n)
	}
	for i := 0; i < size; {
		advance(&i)
	}
	for i, j := 0, 9; i < j; i, j = i+1, j-1 {
		use(i)
	}
	for i := last - 1; i < last; i-- {
		use(i)
	}
}

func wait(jobs chan int, most int) {
	for most < len(jobs) { // want advice "changes most"
		time.Sleep(time.Second)
	}
	for round := 1; round > 0; round++ { // want advice "away"
		use(round)
	}
}

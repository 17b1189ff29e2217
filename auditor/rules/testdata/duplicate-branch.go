package fixture

func size(n int, done chan bool) {
	if n < 10 {
		small()
	} else if n < 10 { // want "same condition"
		medium()
	}
	if <-done {
		first()
	} else if <-done {
		second()
	}
	if ok := a(); ok {
		first()
	} else if ok := b(); ok {
		second()
	}
}

func kinds(n int) {
	switch {
	case n > 10:
		big()
	case n > 100: // want "takes all of these values"
		huge()
	case n > 1:
		some()
	}
}

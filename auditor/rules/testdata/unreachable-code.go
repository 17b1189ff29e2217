package fixture

func late() int {
	return 1
	cleanUp() // want "never runs"
}

func labelled() int {
	goto retry
	return 1
retry:
	return 2
}

func machine(state int) int {
	return state
	goto start
start:
	return 0
}

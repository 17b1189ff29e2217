package fixture

func host(url string) {
	show(strings.TrimLeft(url, "https://")) // want "any of these characters"
	show(strings.TrimRight(url, "/ "))
}

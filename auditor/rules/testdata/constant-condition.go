package fixture

func conditions(method string, n int) {
	show(method != "GET" || method != "HEAD") // want "always true"
	show(n < 0 && n > 100)                    // want "never true"
	show(method != "GET" && method != "HEAD")
	show(n >= 5 && n <= 5)
}

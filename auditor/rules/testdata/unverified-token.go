package fixture

func user(parser *jwt.Parser, token string) {
	parser.ParseUnverified(token, claims) // want "not checked"
	parser.Parse(token, key)
}

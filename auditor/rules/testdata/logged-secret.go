package fixture

func login(password string) {
	log.Printf("login %s", password) // want "written to the log"
	log.Printf("password of %d bytes", len(password))
}

package fixture

const adminPassword = "plum-Kettle7" // want "adminPassword"

var options = Options{Password: "plum-Kettle7"} // want "Password"

const passwordHeader = "X-Password"

var jwtSecret = []byte("plum-Kettle7-2024") // want "written in the code"

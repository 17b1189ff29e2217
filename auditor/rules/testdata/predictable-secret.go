package fixture

import "math/rand"

func newOTP() int {
	return rand.Intn(1000000) // want "predictable"
}

func jitter() int {
	return rand.Intn(100)
}

func newAPIKey() string {
	b := make([]byte, 16)
	rand.Read(b) // want "predictable"
	return hex.EncodeToString(b)
}

func demo() {
	apiKey := Record{Owner: rand.Int63()}
	save(apiKey)
}

package fixture

import "crypto/sha256"

func store(password string, content []byte) {
	sha256.Sum256([]byte(password)) // want "password"
	sha256.Sum256(content)
}

// Deprecated: only old records use this.
func hashStoredPassword(password string) { sha256.Sum256([]byte(password)) } // want advice "fast hash"

package fixture

import (
	"crypto/sha1"
	"crypto/sha256"
)

func digests(content []byte) {
	sha1.Sum(content) // want "collisions"
	sha256.Sum256(content)
}

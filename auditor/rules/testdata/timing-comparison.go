package fixture

import (
	"bytes"
	"crypto/hmac"
	"encoding/hex"
)

func valid(given string) bool {
	mac := hmac.New(hash, key)
	expected := hex.EncodeToString(mac.Sum(nil))
	show(len(expected) == len(given), hmac.Equal(mac.Sum(nil), raw) == ok)
	show(bytes.Equal(mac.Sum(nil), raw)) // want "how much"
	return expected == given // want "how much"
}

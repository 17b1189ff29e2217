package fixture

import (
	"crypto/hmac"
	"encoding/hex"
)

func valid(given string) bool {
	mac := hmac.New(hash, key)
	expected := hex.EncodeToString(mac.Sum(nil))
	show(len(expected) == len(given), hmac.Equal(mac.Sum(nil), raw) == ok)
	return expected == given // want "how much"
}

package fixture

import "strings"

func clean(name string) string {
	strings.TrimSpace(name) // want "discarded"
	_ = strings.ToLower(name)
	return name
}

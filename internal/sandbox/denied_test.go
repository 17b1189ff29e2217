package sandbox_test

import (
	"testing"

	"github.com/auditgate/auditgate/internal/sandbox"
)

func TestDenied(t *testing.T) {
	for text, want := range map[string]bool{
		"Error: listen EPERM: 0.0.0.0":                       true,
		"URLError: Temporary failure in name resolution":     true,
		"open /etc/shadow: permission denied":                true,
		"TypeError: rolePermissions is not a function":       false,
		"ReferenceError: numberOfSteps is not defined":       false,
		"AttributeError: no attribute 'FILEACCESS_SETTINGS'": false,
		"Error: getaddrinfo ENOTFOUND shop.test":             true,
		"NameError: name 'getaddrinfo' is not defined":       false,
		"Error: prefetch failed":                             false,
		"ValueError: profile too large":                      false,
		"KeyError: no such hostname":                         false,
		"RuntimeError: filename resolution went wrong":       false,
		"exit status 1280":                                   false,
	} {
		if sandbox.Denied(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

package fixture

import (
	"encoding/json"
	"os"
)

func swallowed() error {
	if err := run(); err != nil { // want "error"
	}
	if err := run(); err != nil { // want "error"
		return nil
	}
	if err := run(); err != nil {
		return err
	}
	return nil
}

func ignored(data []byte) {
	json.Unmarshal(data, &settings) // want "is ignored"
	_ = json.Unmarshal(data, &settings)
	text, _ := os.ReadFile(name) // want "is ignored"
	old, _ := os.ReadFile(name)  // it may be absent
}

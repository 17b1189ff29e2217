package fixture

import "net/http"

func early(client *http.Client) error {
	reply, err := client.Get("https://example.test")
	defer reply.Body.Close() // want "nil"
	return err
}

func checked(url string) error {
	reply, err := http.Get(url)
	if err != nil || reply.StatusCode != 200 {
		return err
	}
	other, err := http.Get(url)
	if other != nil {
		defer other.Body.Close()
	}
	return err
}

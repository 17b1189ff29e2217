package fixture

import "net/http"

func fetch(url string, client *http.Client) {
	http.Get(url) // want advice "for ever"
	client.Get(url)
}

func clients(url string) {
	bare := &http.Client{}
	bare.Get(url) // want advice "for ever"
	later := &http.Client{}
	later.Timeout = limit
	later.Get(url)
	request, _ := http.NewRequestWithContext(ctx, "GET", url, nil)
	bare.Do(request)
}

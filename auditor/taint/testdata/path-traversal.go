package fixture

import (
	"net/http"
	"os"
	"path/filepath"
)

func serve(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get("name")
	os.ReadFile(filepath.Join("files", name)) // want "outside its folder"
	os.ReadFile(filepath.Join("files", filepath.Base(name)))
}

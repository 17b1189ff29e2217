package web

import (
	"context"
	"net/http"
	"os"

	"github.com/go-chi/chi/v5"
	"github.com/mark3labs/mcp-go/mcp"
)

func routed(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, "/"+chi.URLParam(r, "post"), http.StatusFound) // want advice "open-redirect"
	http.Redirect(w, r, "/"+r.FormValue("post"), http.StatusFound)     // want "open-redirect"
	http.Redirect(w, r, "https://"+r.Host+"/", http.StatusFound)
	if chi.URLParam(r, "shelf") == "new" {
		os.ReadFile("books/" + chi.URLParam(r, "shelf"))
		os.ReadFile("books/" + chi.URLParam(r, "title")) // want advice "path-traversal"
		os.ReadFile("books/" + chi.URLParam(r, "*"))     // want "path-traversal"
		os.ReadFile("books/" + r.PathValue("title"))     // want "path-traversal"
	}
}

type noteArguments struct {
	Name string
	Page int
}

func typedTool(ctx context.Context, call mcp.CallToolRequest, arguments noteArguments) (*mcp.CallToolResult, error) {
	os.ReadFile(call.GetString("path", ""))                    // want advice "path-traversal"
	os.ReadFile("notes/" + arguments.Name)                     // want "path-traversal"
	os.ReadFile("notes/" + mcp.ParseString(call, "other", "")) // want "path-traversal"
}

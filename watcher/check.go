package watcher

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/bwmarrin/discordgo"
)

// Check asks Discord once whether the destination exists, and posts nothing. It
// returns a name for the destination that is safe to print.
func Check(ctx context.Context, destination Destination) (name string, err error) {
	c, err := newChannel(destination, io.Discard)
	if err != nil {
		return "", err
	}
	_, err = c.session.Request(http.MethodGet, c.about, nil, discordgo.WithContext(ctx))
	switch {
	case c.last.accepted():
		return c.name, nil
	case passing(c.last.status):
		return c.name, fmt.Errorf(
			"cannot reach %s: %s\ncheck the address and the network, or try again later",
			c.name,
			c.describe(err),
		)
	}
	return c.name, c.refusal(err)
}

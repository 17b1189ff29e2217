package watcher

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// Destination is a webhook, or else a bot's token and a channel.
type Destination struct {
	WebhookURL string
	BotToken   string
	ChannelID  string
	// API is where a bot posts. The default is Discord's own.
	API string
}

// route is a checked Destination.
type route struct {
	// url takes posts, and a GET of about describes the webhook or the channel.
	url, about    string
	authorization string
	// name is safe to print, and secret must never be.
	name, secret string
	// remedy is what to do when Discord refuses for good.
	remedy string
}

func (d Destination) route() (route, error) {
	switch {
	case d.WebhookURL != "":
		return webhookRoute(strings.TrimSpace(d.WebhookURL))
	case d.BotToken == "" && d.ChannelID == "":
		return route{}, errors.New(
			"there is nowhere to post\nset DISCORD_WEBHOOK_URL, or DISCORD_BOT_TOKEN and DISCORD_CHANNEL_ID",
		)
	}
	token := strings.TrimPrefix(strings.TrimSpace(d.BotToken), "Bot ")
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return route{}, errors.New(
			"DISCORD_BOT_TOKEN is missing or is no token\ncopy it from the bot's page in Discord's developer portal",
		)
	}
	if _, err := strconv.ParseUint(d.ChannelID, 10, 64); err != nil {
		return route{}, errors.New("DISCORD_CHANNEL_ID is missing or is not a number\n" +
			"turn on Discord's developer mode, and copy the id from the channel's menu")
	}
	channel := cmp.Or(d.API, "https://discord.com/api/v10") + "/channels/" + d.ChannelID
	return route{
		url:           channel + "/messages",
		about:         channel,
		authorization: "Bot " + token,
		name:          "channel " + d.ChannelID,
		secret:        token,
		remedy: "check DISCORD_BOT_TOKEN and DISCORD_CHANNEL_ID, " +
			"and that the bot may send messages and embed links there",
	}, nil
}

func webhookRoute(address string) (route, error) {
	const remedy = "copy a webhook's URL from the channel's settings into DISCORD_WEBHOOK_URL; " +
		"a forum channel also needs ?thread_id="
	webhook, err := url.Parse(address) // its error quotes the token
	if err != nil || webhook.Host == "" || webhook.Scheme != "https" && webhook.Scheme != "http" ||
		len(webhook.Path) < 2 {
		return route{}, errors.New("DISCORD_WEBHOOK_URL is not a webhook's URL\n" + remedy)
	}
	query := webhook.Query()
	query.Set("wait", "true") // or Discord answers before the message is saved
	webhook.RawQuery = query.Encode()
	return route{
		url:    webhook.String(),
		about:  address,
		name:   "the webhook at " + webhook.Host,
		secret: path.Base(webhook.Path),
		remedy: remedy,
	}, nil
}

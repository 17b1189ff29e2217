package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/catalog"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
	"github.com/auditgate/auditgate/store"
	"github.com/auditgate/auditgate/watcher"
)

// A Status is how a check came out.
type Status string

// A Warning is something that works less well than it could; a Fault does not work.
const (
	OK      Status = "ok"
	Skipped Status = "skipped"
	Warning Status = "warning"
	Fault   Status = "fault"
)

// A Check is one line of the diagnosis. It holds no secret.
type Check struct {
	Name   string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Remedy is set for each warning and fault.
	Remedy string `json:"remedy,omitempty"`
}

// Text is the check as a terminal shows it.
func (c Check) Text() string {
	text := fmt.Sprintf("%-8s%-18s%s\n", c.Status, c.Name, report.OneLine(c.Detail))
	if c.Remedy != "" {
		text += fmt.Sprintf("%26sfix: %s\n", "", report.OneLine(c.Remedy))
	}
	return text
}

type doctor struct {
	Machine
	settings config.Settings
	tell     func(Check)
	faults   int
}

const webhookTimeout = 10 * time.Second

// Diagnose tells each check as it ends, and returns how many were faults. It
// asks the model one small question, posts nothing and records nothing.
func Diagnose(ctx context.Context, machine Machine, tell func(Check)) (faults int) {
	d := &doctor{Machine: machine, tell: tell}
	var err error
	if d.settings, err = config.Load(d.Getenv); err != nil {
		d.fault("settings", err, "correct the setting; the model, the records and the webhook were not checked")
	} else {
		d.say("settings", OK, "", "read from the environment and %s", filepath.Join(d.settings.Home, "config.toml"))
		d.checkModel(ctx)
		d.checkSandbox()
		d.checkRecords(ctx)
		d.checkWebhook(ctx)
	}
	d.checkPolicy(ctx)
	d.checkClients()
	return d.faults
}

func (d *doctor) say(name string, status Status, remedy, format string, args ...any) {
	if status == Fault {
		d.faults++
	}
	d.tell(
		Check{
			Name:   name,
			Status: status,
			Detail: secrets.Hide(fmt.Sprintf(format, args...)),
			Remedy: secrets.Hide(remedy),
		},
	)
}

// fault prefers the remedy that the error gives on its second line.
func (d *doctor) fault(name string, err error, remedy string) {
	cause, own, _ := strings.Cut(err.Error(), "\n")
	d.say(name, Fault, cmp.Or(own, remedy), "%s", cause)
}

func (d *doctor) checkRecords(ctx context.Context) {
	latest, err := latestRecord(ctx, d.settings.Home)
	switch {
	case err != nil:
		d.fault("records", err, "make the folder writable, or set AUDITGATE_HOME to another")
	case len(latest) == 0:
		d.say("records", OK, "", "in %s; no audits yet", d.settings.Home)
	default:
		d.say(
			"records",
			OK,
			"",
			"in %s; the last audit was at %s",
			d.settings.Home,
			latest[0].Timestamp.Local().Format(time.DateTime),
		)
	}
}

// latestRecord also proves that the records take a write.
func latestRecord(ctx context.Context, home string) ([]store.Summary, error) {
	records, err := store.Open(ctx, home)
	if err != nil {
		return nil, err
	}
	latest, err := records.List(ctx, store.Filter{Limit: 1})
	return latest, errors.Join(err, records.CachePut(ctx, "doctor", []byte("{}")), records.Close())
}

func (d *doctor) checkWebhook(ctx context.Context) {
	destination := watcher.Destination{
		WebhookURL: d.settings.DiscordWebhookURL,
		BotToken:   d.settings.DiscordBotToken,
		ChannelID:  d.settings.DiscordChannelID,
	}
	if destination == (watcher.Destination{}) {
		d.say("webhook", Skipped, "", "no Discord feed is set")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, webhookTimeout)
	defer cancel()
	if name, err := watcher.Check(ctx, destination); err != nil {
		d.fault("webhook", err, "check DISCORD_WEBHOOK_URL")
	} else {
		d.say("webhook", OK, "", "%s answers", name)
	}
}

func (d *doctor) checkPolicy(ctx context.Context) {
	policy, err := catalog.LoadPolicy(d.Root)
	if err == nil && policy.Baseline != "" {
		err = findRevision(ctx, d.Root, policy.Baseline)
	}
	switch path := filepath.Join(d.Root, config.PolicyFile); {
	case err != nil:
		d.fault("policy", err, "correct "+path)
	case !isFile(path):
		d.say("policy", OK, "", "there is no %s, so the standard profile applies", config.PolicyFile)
	default:
		d.say("policy", OK, "", "%s: %s profile, %s of your own, %s, %s", path, cmp.Or(policy.Profile, "standard"),
			report.Count(len(policy.Rules), "rule"), report.Count(len(policy.Checks), "check"),
			report.Count(len(policy.Allow)+len(policy.Overrides)+len(policy.Exclude), "exception"))
	}
}

func findRevision(ctx context.Context, dir, revision string) error {
	root, err := workspace.Open(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err := root.Commit(ctx, revision); err != nil {
		return fmt.Errorf("the baseline: %w", err)
	}
	return nil
}

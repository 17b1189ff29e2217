package watcher

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/bwmarrin/discordgo"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store"
)

// Discord's limits on one message. Those on a single embed are met by showing
// few findings and clipping each text.
const (
	maxEmbeds      = 10
	maxMessageText = 6000
)

const findingsShown = 8

// fillMessage returns the embeds of as many leading entries as fit in a message.
func fillMessage(entries []store.Entry) []*discordgo.MessageEmbed {
	var embeds []*discordgo.MessageEmbed
	total := 0
	for i := range entries {
		embed := fullEmbed(&entries[i].Record)
		if total += textLength(embed); total > maxMessageText && i > 0 {
			break
		}
		embeds = append(embeds, embed)
	}
	return embeds
}

func bareMessage(entries []store.Entry) []*discordgo.MessageEmbed {
	var embeds []*discordgo.MessageEmbed
	for i := range entries {
		embeds = append(embeds, bareEmbed(&entries[i].Record))
	}
	return embeds
}

// bareEmbed holds nothing that a submission can influence.
func bareEmbed(r *audit.Record) *discordgo.MessageEmbed {
	return &discordgo.MessageEmbed{
		Title:     string(r.Status),
		Color:     colour(r.Status),
		Footer:    &discordgo.MessageEmbedFooter{Text: r.ID},
		Timestamp: r.Timestamp.Format(time.RFC3339),
	}
}

func fullEmbed(r *audit.Record) *discordgo.MessageEmbed {
	embed := bareEmbed(r)
	embed.Description = findingList(r)
	add := func(name, value string) {
		if value = plain(value, 80); value != "" {
			embed.Fields = append(embed.Fields, &discordgo.MessageEmbedField{Name: name, Value: value, Inline: true})
		}
	}
	if r.Project != "" {
		add("Project", filepath.Base(r.Project))
	}
	add("Branch", r.Branch)
	add("Client", r.Client)
	add("Task", taskLabel(r))
	if r.Path == "" {
		add("Files", audit.SomeOf(r.Paths, 2, ", "))
	} else if r.Path != r.Name {
		add("File", r.Path)
	}
	if r.Category == audit.RecordEdit {
		add("Edit", "denied before it was written")
	}
	add("Checked by", checkedBy(r))
	if len(r.NotChecked) > 0 { // a reason can quote code
		add("Not checked", report.Count(len(r.NotChecked), "item"))
	}
	if r.Attempt > 0 {
		add("Attempt", fmt.Sprintf("%d of %d", r.Attempt, r.MaxAttempts))
	}
	add("Duration", report.Duration(r.DurationMS))
	add("Model", r.Model)
	if r.Next == audit.Escalate {
		add("Next", "a person is needed")
	}
	return embed
}

func checkedBy(r *audit.Record) string {
	var stages []string
	for _, stage := range r.CheckedBy {
		stages = append(stages, string(stage))
	}
	return cmp.Or(strings.Join(stages, ", "), "nothing")
}

// taskLabel replaces a name that is the goal, which can hold code, with a digest
// that is the same on each attempt.
func taskLabel(r *audit.Record) string {
	if r.Name == "" || strings.TrimSpace(r.Name) != strings.TrimSpace(r.TaskGoal) {
		return r.Name
	}
	sum := sha256.Sum256([]byte(r.Name))
	return fmt.Sprintf("goal %x", sum[:4])
}

// findingList names rules and places only: a message, a fix or a reason can quote code.
func findingList(r *audit.Record) string {
	brief := report.Brief(r.Result)
	findings := brief.Findings
	var lines []string
	for _, f := range findings[:min(len(findings), findingsShown)] {
		line := fmt.Sprintf("**%s** %s", plain(f.Rule, 40), plain(string(f.Severity), 10))
		if f.Blocking {
			line += ", blocking"
		}
		if f.Path != "" && f.Path != r.Path {
			line += ", " + plain(f.Path, 80)
		}
		if f.Line > 0 {
			line += fmt.Sprintf(", line %d", f.Line)
		}
		lines = append(lines, line)
	}
	if more := len(findings) - len(lines) + brief.Omitted; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

func colour(status audit.Status) int {
	switch status {
	case audit.Approved:
		return 0x2da44e
	case audit.Rejected:
		return 0xcf222e
	case audit.Planning:
		return 0x0969da
	}
	return 0xbf8700
}

// plain makes text one line of at most limit characters that Discord shows as it
// is: no formatting, link, mention or emoji code. Each character becomes at most
// two UTF-16 units.
func plain(text string, limit int) string {
	var out strings.Builder
	text = report.Shorten(report.OneLine(text), limit)
	afterNumber := len(text) - len(strings.TrimLeft(text, "0123456789"))
	for i, r := range text {
		startsList := i == 0 && (r == '-' || r == '+') || i == afterNumber && strings.HasPrefix(text[i:], ". ")
		if startsList || strings.ContainsRune("\\*_~`|[]<>#:", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		if r == '@' {
			out.WriteRune('\u200b')
		}
	}
	return out.String()
}

// textLength counts in UTF-16 units, the larger reading of Discord's limit.
func textLength(embed *discordgo.MessageEmbed) int {
	text := embed.Title + embed.Description + embed.Footer.Text
	for _, field := range embed.Fields {
		text += field.Name + field.Value
	}
	return len(utf16.Encode([]rune(text)))
}

// Package watcher posts audits to a Discord channel as they are recorded.
//
// Its cursor moves only after Discord confirms a post, so nothing is lost to a
// restart, a kill or an outage. A kill or a timeout between the post and the
// cursor's move repeats that one message.
//
// It posts no submitted code, goal, rule or finding text, nothing that it posts
// can ping or format, and no error or log line holds a token.
package watcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"

	"github.com/auditgate/auditgate/store"
)

// pollInterval bounds the delay that a lost file event causes.
const pollInterval = 500 * time.Millisecond

// Options says what to post and where.
type Options struct {
	Destination
	// All also posts the audits from before this destination's first run.
	All bool
	// Log receives a line at the start, and one for each fault that is retried.
	Log io.Writer
}

type feed struct {
	records *store.Store
	channel *channel
	log     io.Writer
}

// cursor is a named position in the store: the last audit that was posted.
type cursor struct {
	name     string
	position store.Position
}

// Run posts audits until ctx ends, which is no error, or until Discord refuses for good.
func Run(ctx context.Context, records *store.Store, options Options) error {
	channel, err := newChannel(options.Destination, options.Log)
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(records.Home(), "watch.lock"))
	defer lock.Close()
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return fmt.Errorf("cannot lock the feed: %w", err)
	case !locked:
		return fmt.Errorf(
			"another watch is already posting the audits in %s\nstop it first; two would post everything twice",
			records.Home(),
		)
	}
	f := &feed{records, channel, options.Log}
	if err := f.run(ctx, options.All); ctx.Err() == nil || !errors.Is(err, ctx.Err()) {
		return err
	}
	return nil
}

func (f *feed) run(ctx context.Context, all bool) error {
	latest, err := f.records.Latest(ctx)
	if err != nil {
		return err
	}
	// The live cursor outlasts a change of destination, so that replacing a dead webhook loses nothing.
	live, err := f.cursor(ctx, "feed", latest)
	if err != nil {
		return err
	}
	start, err := f.cursor(ctx, "feed start "+f.channel.fingerprint(), live.position)
	if err != nil {
		return err
	}
	fmt.Fprintf(f.log, "posting the audits in %s to %s\n", f.records.Home(), f.channel.name)
	if all {
		earlier, err := f.cursor(ctx, "feed earlier "+f.channel.fingerprint(), 0)
		if err != nil {
			return err
		}
		if err := f.catchUp(ctx, earlier, start.position); err != nil {
			return err
		}
	}
	return f.follow(ctx, live)
}

func (f *feed) cursor(ctx context.Context, name string, initial store.Position) (*cursor, error) {
	position, err := f.records.Cursor(ctx, name, initial)
	return &cursor{name, position}, err
}

// follow treats file events as hints: the cursor alone says what is new.
func (f *feed) follow(ctx context.Context, live *cursor) error {
	changed, stop := f.notifications()
	defer stop()
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		if err := f.catchUp(ctx, live, math.MaxInt64); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changed:
		case <-poll.C:
		}
	}
}

// notifications folds any number of file events into one pending signal.
func (f *feed) notifications() (changed <-chan struct{}, stop func()) {
	files, err := fsnotify.NewWatcher()
	if err == nil {
		if err = files.Add(f.records.StagingDir()); err != nil {
			files.Close()
		}
	}
	if err != nil {
		fmt.Fprintf(f.log, "file events are unavailable (%v); looking for audits every %s\n", err, pollInterval)
		return nil, func() {}
	}
	signal := make(chan struct{}, 1)
	go func() {
		for open := true; open; {
			select {
			case _, open = <-files.Events:
			case _, open = <-files.Errors: // events were dropped
			}
			select {
			case signal <- struct{}{}:
			default:
			}
		}
	}()
	return signal, func() { files.Close() }
}

// catchUp posts what lies past the cursor, as many audits to a message as fit.
func (f *feed) catchUp(ctx context.Context, at *cursor, through store.Position) error {
	for {
		entries, err := f.records.Between(ctx, at.position, through, maxEmbeds)
		if err != nil || len(entries) == 0 {
			return err
		}
		embeds := fillMessage(entries)
		entries = entries[:len(embeds)]
		err = f.channel.post(ctx, embeds)
		if errors.Is(err, errBadMessage) {
			// If even these are refused, the fault is the channel's and not an audit's.
			fmt.Fprintf(f.log, "%v; posting only ids and verdicts\n", err)
			if err = f.channel.post(ctx, bareMessage(entries)); errors.Is(err, errBadMessage) {
				err = fmt.Errorf("%w\n%s", err, f.channel.remedy)
			}
		}
		if err != nil {
			return err
		}
		at.position = entries[len(entries)-1].Position
		if err := f.records.SetCursor(ctx, at.name, at.position); err != nil {
			return err
		}
	}
}

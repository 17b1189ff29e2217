package scan

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/scan/explore"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
)

const (
	maxRunningScans = 2
	backgroundLimit = time.Hour
)

// Request is a scan that an agent asks for. It can neither run the project's code nor choose a backend.
type Request struct {
	Target  string `json:"target"`
	Commit  string `json:"commit"`
	Subdir  string `json:"subdir"`
	Offline bool   `json:"offline"`
	NoModel bool   `json:"no_model"`
}

// Service runs agents' scans in the background. It is safe for concurrent use.
type Service struct {
	settings config.Settings
	lifetime context.Context
	working  sync.WaitGroup
	// downloading makes a repeated call wait for the export, where it would fetch it again.
	downloading sync.Mutex

	mutex sync.Mutex
	// jobs holds those that run or have failed, oldest first. The archive has the rest.
	jobs []*job
}

type job struct {
	id, project string
	request     Request
	done        chan struct{}
	// These are guarded by the service's mutex.
	steps map[string][2]int
	err   error
}

// NewService returns a service whose scans end with lifetime.
func NewService(lifetime context.Context, settings config.Settings) *Service {
	return &Service{settings: settings, lifetime: lifetime}
}

// Close waits until the scans have removed their clones. Call it once lifetime has ended.
func (s *Service) Close() error {
	s.working.Wait()
	return nil
}

// Start begins a scan for the project at an absolute path, or joins the same one if it is running.
func (s *Service) Start(project string, request Request) (Progress, error) {
	var err error
	if request.Target, err = s.admit(project, request.Target); err != nil {
		return Progress{}, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.jobs = slices.DeleteFunc(s.jobs, func(j *job) bool { return j.err != nil && j.project == project })
	running := 0
	for _, j := range s.jobs {
		if j.project == project && j.request == request {
			return j.progress(), nil
		}
		if j.err == nil {
			running++
		}
	}
	if running >= maxRunningScans {
		return Progress{}, fmt.Errorf("%d scans are running already; wait for one with get_report", running)
	}
	j := &job{
		id:      uuid.Must(uuid.NewV7()).String(),
		project: project,
		request: request,
		done:    make(chan struct{}),
		steps:   map[string][2]int{},
	}
	s.jobs = append(s.jobs, j)
	s.working.Go(func() { s.run(j) })
	return j.progress(), nil
}

// admit returns the target as an address or an absolute path, if an agent may read it.
func (s *Service) admit(project, target string) (string, error) {
	if IsRemote(target) {
		scheme, _, found := strings.Cut(target, "://")
		if found && scheme != "https" && scheme != "ssh" || target[0] == '-' {
			return "", errors.New("only https and ssh addresses are cloned; name a local folder by its path")
		}
		return target, nil
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(project, target)
	}
	target = workspace.Resolve(target)
	for _, allowed := range append([]string{project}, s.settings.ScanPaths...) {
		if inner, err := filepath.Rel(workspace.Resolve(allowed), target); err == nil && filepath.IsLocal(inner) {
			return target, requireFolder(target)
		}
	}
	return "", fmt.Errorf("the target is %w; the owner can allow a folder with scan_paths in config.toml",
		workspace.ErrOutside)
}

func requireFolder(target string) error {
	if info, err := os.Stat(target); err != nil || !info.IsDir() {
		return fmt.Errorf("%q is neither a folder nor a repository's address; give a folder, or an https or ssh URL",
			target)
	}
	return nil
}

func (s *Service) run(j *job) {
	defer close(j.done)
	ctx, cancel := context.WithTimeoutCause(s.lifetime, backgroundLimit,
		fmt.Errorf("it ran for %s; scan a subdir, or use the command line", backgroundLimit))
	defer cancel()
	options := Options{
		Settings: s.settings, Target: j.request.Target, Commit: j.request.Commit, Subdir: j.request.Subdir,
		Offline: j.request.Offline, Backend: explore.BackendOpenAI, MaxTurns: DefaultMaxTurns,
		Progress: func(step string, done, total int) {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			j.steps[step] = [2]int{done, total}
		},
	}
	if j.request.NoModel {
		options.Backend = ""
	}
	r, err := Run(ctx, options)
	if err == nil {
		r.ID = j.id
		_, err = ArchiveOf(s.settings.Home, j.project).Add(r)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if j.err = err; err == nil {
		s.jobs = slices.DeleteFunc(s.jobs, func(other *job) bool { return other == j })
	}
}

// Progress is a scan that has no report yet.
type Progress struct {
	ID string `json:"id"`
	// Status is "running" or "failed".
	Status string `json:"status"`
	Target string `json:"target"`
	Detail string `json:"detail"`
}

func (p Progress) String() string {
	return fmt.Sprintf("scan %s of %s: %s; %s", p.ID, p.Target, p.Status, p.Detail)
}

func (j *job) progress() Progress {
	progress := Progress{ID: j.id, Status: "running", Target: j.request.Target}
	if IsRemote(progress.Target) {
		progress.Target = withoutCredentials(progress.Target)
	}
	if j.err != nil {
		progress.Status, progress.Detail = "failed", secrets.Hide(j.err.Error())
		return progress
	}
	var parts []string
	for step, count := range j.steps {
		parts = append(parts, fmt.Sprintf("%s %d/%d", step, count[0], count[1]))
	}
	slices.Sort(parts)
	progress.Detail = strings.Join(append(parts, "call get_report for the result"), ", ")
	return progress
}

// Await waits for a scan, for the settings' Wait at most. It returns nil if the
// scan is not running. An empty id means the project's latest.
func (s *Service) Await(ctx context.Context, project, id string) (*Progress, error) {
	var awaited *job
	s.mutex.Lock()
	for _, j := range s.jobs {
		if j.project == project && (id == "" || id == j.id) {
			awaited = j
		}
	}
	s.mutex.Unlock()
	if awaited == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.settings.Wait)
	defer cancel()
	select {
	case <-awaited.done:
	case <-ctx.Done():
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if awaited.err != nil || !slices.Contains(s.jobs, awaited) {
		return nil, awaited.err
	}
	return new(awaited.progress()), nil
}

// Listing is a project's scans, each kind with the newest first.
type Listing struct {
	Unfinished []Progress       `json:"unfinished"`
	Reports    []health.Summary `json:"reports"`
}

// List returns the project's scans.
func (s *Service) List(project string) (Listing, error) {
	listing := Listing{Unfinished: []Progress{}}
	s.mutex.Lock()
	for _, j := range slices.Backward(s.jobs) {
		if j.project == project {
			listing.Unfinished = append(listing.Unfinished, j.progress())
		}
	}
	s.mutex.Unlock()
	var err error
	listing.Reports, err = ArchiveOf(s.settings.Home, project).List()
	return listing, err
}

func (l Listing) String() string {
	var lines []string
	for _, progress := range l.Unfinished {
		lines = append(lines, progress.String())
	}
	for _, r := range l.Reports {
		lines = append(lines,
			fmt.Sprintf("%s  %s  %d/100 %s  %q", r.ID, r.Timestamp.Format(time.RFC3339), r.Score, r.Tier, r.Name))
	}
	if lines == nil {
		return "no reports yet; call scan_repo"
	}
	return strings.Join(lines, "\n")
}

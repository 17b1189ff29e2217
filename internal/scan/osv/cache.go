package osv

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/auditgate/auditgate/internal/project/deps"
)

const (
	freshFor       = time.Hour
	downloadLimit  = 10 * time.Minute
	maxExportBytes = 2 << 30
)

// index returns the path of the ecosystem's index, or "" if there is none, and
// what the reader should know if it is missing or old.
func (d Database) index(ctx context.Context, ecosystem deps.Ecosystem) (file, gap string) {
	source := sha256.Sum256([]byte(d.URL))
	file = filepath.Join(d.CacheDir, fmt.Sprintf("%s-%x.index", ecosystem, source[:4]))
	cached, statErr := os.Stat(file)
	if statErr == nil && time.Since(cached.ModTime()) < freshFor {
		return file, ""
	}
	err := errors.New("the scan is offline")
	if !d.Offline {
		err = d.refresh(ctx, ecosystem, file)
	}
	switch {
	case err == nil:
		return file, ""
	case statErr == nil:
		return file, fmt.Sprintf("advisories newer than %s, because %v",
			cached.ModTime().UTC().Format("2006-01-02 15:04 UTC"), err)
	default:
		return "", fmt.Sprintf("%v, and no export is cached", err)
	}
}

func (d Database) refresh(ctx context.Context, ecosystem deps.Ecosystem, index string) error {
	if err := os.MkdirAll(d.CacheDir, 0o700); err != nil {
		return err
	}
	archive, err := os.CreateTemp(d.CacheDir, "export-*.zip")
	if err != nil {
		return err
	}
	defer os.Remove(archive.Name())
	defer archive.Close()
	size, err := d.download(ctx, ecosystem, archive)
	if err != nil {
		return fmt.Errorf("OSV's export could not be downloaded (%w)", err)
	}
	if err := writeIndex(ctx, archive, size, ecosystem, index); err != nil {
		return fmt.Errorf("OSV's export could not be read (%w)", err)
	}
	return nil
}

func (d Database) download(ctx context.Context, ecosystem deps.Ecosystem, into io.Writer) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadLimit)
	defer cancel()
	address, err := url.JoinPath(d.URL, string(ecosystem), "all.zip")
	if err != nil {
		return 0, errors.New("its address is not a URL")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	return io.Copy(into, io.LimitReader(response.Body, maxExportBytes))
}

package gate

import (
	"context"
	"sync"

	"github.com/auditgate/auditgate/internal/workspace"
)

// commitCacheBytes is how much a commitCache holds before it starts afresh.
const commitCacheBytes = 2 << 20

// commitCache keeps files as the last commit has them. An agent sends the same
// few again and again, and starting git takes longer than judging one.
type commitCache struct {
	mu    sync.Mutex
	files map[commitPath]commitFile
	bytes int
}

type commitPath struct{ root, commit, path string }

type commitFile struct {
	content []byte
	existed bool
}

// fileAt is root.FileAt for HEAD. Callers share the content, and must not change it.
func (c *commitCache) fileAt(ctx context.Context, root *workspace.Root, path string) ([]byte, bool, error) {
	commit, inRepository := root.Head()
	if !inRepository {
		return nil, false, nil
	} else if commit == "" {
		return root.FileAt(ctx, "HEAD", path)
	}
	key := commitPath{root.Dir(), commit, path}
	c.mu.Lock()
	file, known := c.files[key]
	c.mu.Unlock()
	if known {
		return file.content, file.existed, nil
	}
	content, existed, err := root.FileAt(ctx, commit, path)
	if err == nil {
		c.keep(key, commitFile{content, existed})
	}
	return content, existed, err
}

func (c *commitCache) keep(key commitPath, file commitFile) {
	const entryBytes = 512
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files == nil || c.bytes > commitCacheBytes {
		c.files, c.bytes = map[commitPath]commitFile{}, 0
	}
	c.files[key], c.bytes = file, c.bytes+entryBytes+len(file.content)
}

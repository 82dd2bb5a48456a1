package checks

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"tfsteady/analyzer"
	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/github/job"
	"tfsteady/internal/service/index"
)

const (
	settingsRepo = ".github"
	// settingsTTL spares a burst of pull requests one call each.
	settingsTTL = time.Minute
)

// defaultSettings caches each installation's answer, also that there is no file.
type defaultSettings struct {
	byInstallation sync.Map // of *cachedSettings
}

type cachedSettings struct {
	mu     sync.Mutex
	file   *analyzer.File
	readAt time.Time
}

// organisationSettings returns the file in the owner's .github repository, or
// nil. A re-run reads it afresh: that is how a change to it is tried out.
func (t *task) organisationSettings(ctx context.Context) (*analyzer.File, error) {
	entry, _ := t.defaults.byInstallation.LoadOrStore(t.job.Installation, &cachedSettings{})
	cached := entry.(*cachedSettings)
	cached.mu.Lock()
	defer cached.mu.Unlock()
	if time.Since(cached.readAt) > settingsTTL || t.job.Action == job.Rerun {
		file, err := t.fetchSettings(ctx)
		if err != nil {
			return nil, fmt.Errorf("reading the organisation's settings: %w", err)
		}
		cached.file, cached.readAt = file, time.Now()
	}
	return cached.file, nil
}

func (t *task) fetchSettings(ctx context.Context) (*analyzer.File, error) {
	file, _, _, err := t.client.Repositories.GetContents(ctx, t.job.Repo.Owner, settingsRepo, index.SettingsFile, nil)
	if githubapp.Status(err) == http.StatusNotFound || err == nil && file.GetType() != "file" {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	content, err := file.GetContent()
	return &analyzer.File{Name: t.job.Repo.Owner + "/" + settingsRepo + "/" + index.SettingsFile, Content: []byte(content)}, err
}

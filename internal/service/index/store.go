package index

import (
	"context"
	"encoding/json"
	"time"
)

// entry is what is known of a repository's default branch. It is stored as
// JSON, so add fields and never change the meaning of one. It holds no code.
type entry struct {
	Commit string `json:"commit"`
	// Stamp is the repository's stamp from before Commit was asked for.
	Stamp string `json:"stamp,omitempty"`
	// Unread is set where the commit could not be searched.
	Unread bool `json:"unread,omitempty"`
	// RetryAt is set where that was for a fault which may pass.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Calls has the keys of the packages that its roots call, directly or not.
	// Unfixed are those among them whose own calls may be others by now.
	Calls   []string `json:"calls,omitempty"`
	Unfixed []string `json:"unfixed,omitempty"`
	// HasBackend is set where a root has a state.
	HasBackend bool `json:"has_backend,omitempty"`
	// HasSettings is false where the organisation's settings apply.
	HasSettings bool     `json:"has_settings,omitempty"`
	ShareWith   []string `json:"share_with,omitempty"`
	PublishedAs []string `json:"published_as,omitempty"`
}

func (x *Index) entries(ctx context.Context, installation int64) (map[int64]entry, error) {
	rows, err := x.DB.QueryContext(ctx, `SELECT repository, entry FROM tfsteady_index WHERE installation = $1`, installation)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	entries := map[int64]entry{}
	for rows.Next() {
		var repository int64
		var encoded []byte
		var e entry
		if err := rows.Scan(&repository, &encoded); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(encoded, &e); err != nil {
			return nil, err
		}
		entries[repository] = e
	}
	return entries, rows.Err()
}

func (x *Index) put(ctx context.Context, installation, repository int64, e entry) error {
	encoded, err := json.Marshal(e)
	if err != nil {
		return err
	}
	_, err = x.DB.ExecContext(ctx, `
		INSERT INTO tfsteady_index (installation, repository, entry) VALUES ($1, $2, $3)
		ON CONFLICT (installation, repository) DO UPDATE SET entry = $3`, installation, repository, string(encoded))
	return err
}

func (x *Index) delete(ctx context.Context, installation, repository int64) error {
	_, err := x.DB.ExecContext(ctx, `DELETE FROM tfsteady_index WHERE installation = $1 AND repository = $2`, installation, repository)
	return err
}

// Exists reports whether anything of an installation has been indexed.
func (x *Index) Exists(ctx context.Context, installation int64) (exists bool, err error) {
	err = x.DB.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM tfsteady_index WHERE installation = $1)`, installation).Scan(&exists)
	return exists, err
}

// Forget deletes all that is kept of an installation.
func (x *Index) Forget(ctx context.Context, from Access) error {
	x.dropFilesOfRemoved(from, nil)
	_, err := x.DB.ExecContext(ctx, `DELETE FROM tfsteady_index WHERE installation = $1`, from.Installation)
	return err
}

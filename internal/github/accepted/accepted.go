// Package accepted remembers the destruction that somebody accepted on a pull
// request with the "Accept" button.
package accepted

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"tfsteady/analyzer/finding"
)

// retention is how long an acceptance is kept.
const retention = 180 * 24 * time.Hour

// Eligible reports whether a finding can be meant. Any other is a plan that
// fails, which nobody can accept away.
func Eligible(f finding.Finding) bool {
	return finding.TraitsOf(f.Rule).CanBeMeant
}

// Store keeps acceptances in the service's database.
type Store struct{ DB *sql.DB }

// Set holds a pull request's acceptances by fingerprint.
type Set map[string]acceptance

type acceptance struct {
	login string
	scope scope
}

// scope is the harm that was accepted. It is stored as JSON. Instances and
// environments are hashed, because keys are the user's data.
type scope struct {
	Level finding.Level `json:"level"`
	Harms []string      `json:"harms"`
}

func scopeOf(f finding.Finding) scope {
	s := scope{Level: f.Level}
	add := func(parts ...string) {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
		s.Harms = append(s.Harms, fmt.Sprintf("%x", sum[:12]))
	}
	for _, instance := range f.Instances {
		add("instance", instance)
	}
	for _, e := range f.Environments {
		add("environment", e.Root, e.Name, e.Workspace)
	}
	for _, hit := range f.Callers {
		for _, instance := range hit.Instances {
			add("caller's instance", hit.Repository, instance)
		}
		for _, e := range hit.Environments {
			add("caller's environment", hit.Repository, e.Root, e.Name, e.Workspace)
		}
	}
	slices.Sort(s.Harms)
	return s
}

// By returns who accepted a finding, or "" if nobody did or it has become
// worse since: a higher level, another instance or another environment.
func (s Set) By(f finding.Finding) string {
	known, ok := s[f.Fingerprint]
	if !ok || !Eligible(f) || !known.scope.Level.AtLeast(f.Level) {
		return ""
	}
	for _, harm := range scopeOf(f).Harms {
		if _, covered := slices.BinarySearch(known.scope.Harms, harm); !covered {
			return ""
		}
	}
	return known.login
}

// Add records that login accepts the findings as they are now.
func (s Store) Add(ctx context.Context, repository int64, pull int, login string, findings []finding.Finding) error {
	tx, err := s.DB.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for _, f := range findings {
		encoded, err := json.Marshal(scopeOf(f))
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `
			INSERT INTO tfsteady_acceptance (repository, pull, fingerprint, scope, login, accepted_at)
			VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (repository, pull, fingerprint) DO UPDATE SET scope = $4, login = $5, accepted_at = $6`,
			repository, pull, f.Fingerprint, string(encoded), login, time.Now().Unix())
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}

// Of returns what was accepted on a pull request.
func (s Store) Of(ctx context.Context, repository int64, pull int) (Set, error) {
	rows, err := s.DB.QueryContext(ctx,
		`SELECT fingerprint, scope, login FROM tfsteady_acceptance WHERE repository = $1 AND pull = $2`, repository, pull)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	set := Set{}
	for rows.Next() {
		var fingerprint, encoded string
		var a acceptance
		if err := rows.Scan(&fingerprint, &encoded, &a.login); err != nil {
			return nil, err
		}
		if err := json.Unmarshal([]byte(encoded), &a.scope); err != nil {
			return nil, err
		}
		set[fingerprint] = a
	}
	return set, rows.Err()
}

// Prune deletes the acceptances that are older than retention at now.
func (s Store) Prune(ctx context.Context, now time.Time) error {
	_, err := s.DB.ExecContext(ctx, `DELETE FROM tfsteady_acceptance WHERE accepted_at < $1`, now.Add(-retention).Unix())
	return err
}

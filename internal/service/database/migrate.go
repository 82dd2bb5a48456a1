package database

import (
	"context"
	"fmt"

	"github.com/riverqueue/river/rivermigrate"
)

// migrations are applied in order, each once. Append, and never edit.
var migrations = []string{
	`CREATE TABLE tfsteady_lease (
		subject    TEXT PRIMARY KEY,
		job        BIGINT NOT NULL,
		holder     TEXT NOT NULL,
		expires_at TIMESTAMPTZ NOT NULL
	)`,
	`CREATE TABLE tfsteady_acceptance (
		repository  BIGINT NOT NULL,
		pull        BIGINT NOT NULL,
		fingerprint TEXT NOT NULL,
		scope       TEXT NOT NULL,
		login       TEXT NOT NULL,
		accepted_at BIGINT NOT NULL,
		PRIMARY KEY (repository, pull, fingerprint)
	)`,
	`CREATE TABLE tfsteady_index (
		installation BIGINT NOT NULL,
		repository   BIGINT NOT NULL,
		entry        TEXT NOT NULL,
		PRIMARY KEY (installation, repository)
	)`,
}

// migrationLock is an arbitrary key among PostgreSQL's advisory locks.
const migrationLock = 0x7466737465616479

// migrateInTurn keeps replicas that start together from migrating at once.
func (db *DB) migrateInTurn(ctx context.Context) error {
	turn, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = turn.Rollback() }()
	if _, err := turn.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(migrationLock)); err != nil {
		return err
	}
	return db.migrate(ctx)
}

func (db *DB) migrate(ctx context.Context) error {
	if _, err := db.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS tfsteady_migration (version BIGINT PRIMARY KEY)`); err != nil {
		return err
	}
	var version int
	if err := db.QueryRowContext(ctx, `SELECT count(*) FROM tfsteady_migration`).Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("the database has schema version %d, and this tfsteady knows only %d: run a newer release", version, len(migrations))
	}
	migrator, err := rivermigrate.New(db.River, nil)
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return fmt.Errorf("migrating the queue: %w", err)
	}
	for ; version < len(migrations); version++ {
		if err := db.apply(ctx, version+1, migrations[version]); err != nil {
			return fmt.Errorf("migrating to schema version %d: %w", version+1, err)
		}
	}
	return nil
}

func (db *DB) apply(ctx context.Context, version int, statement string) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := tx.ExecContext(ctx, statement); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO tfsteady_migration VALUES ($1)`, version); err != nil {
		return err
	}
	return tx.Commit()
}

// Package database opens the service's store, embedded SQLite or a shared
// PostgreSQL, and brings its schemas up to date.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // the "sqlite" driver
)

// DB is an open store. Both engines take $1 for a parameter.
type DB struct {
	*sql.DB
	River riverdriver.Driver[*sql.Tx]
	// Shared is set where other processes may use the store at the same time.
	Shared  bool
	release func()
}

// Close ends all connections, and lets another process have an SQLite store.
func (db *DB) Close() error {
	defer db.release()
	return db.DB.Close()
}

// OpenSQLite opens or creates the store in dir, for this process alone.
func OpenSQLite(ctx context.Context, dir string) (*DB, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := filepath.Abs(filepath.Join(dir, "queue.db"))
	if err != nil {
		return nil, err
	}
	// A delivery is acknowledged once it is committed, so a commit must reach the disk.
	options := url.Values{"_pragma": {"journal_mode(WAL)", "synchronous(FULL)", "busy_timeout(5000)"}, "_txlock": {"immediate"}}
	pool, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(file)}).EscapedPath()+"?"+options.Encode())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // SQLite has one writer, and River's driver relies on the pool to queue for it

	lock := flock.New(filepath.Join(dir, "queue.lock"))
	db := &DB{DB: pool, River: riversqlite.New(pool), release: func() { _ = lock.Unlock() }}
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, errors.Join(err, db.Close())
	case !locked:
		return nil, errors.Join(fmt.Errorf("another tfsteady is using %s; replicas need TFSTEADY_DATABASE_URL", dir), db.Close())
	}
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", file, err), db.Close())
	}
	return db, nil
}

const postgresConnections = 10

// OpenPostgres connects to a store that replicas share.
func OpenPostgres(ctx context.Context, databaseURL string) (*DB, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		// The driver's message may quote the password.
		return nil, errors.New("not a PostgreSQL URL such as postgres://USER:PASSWORD@HOST/DATABASE")
	}
	listeners, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	pool := stdlib.OpenDB(*config.ConnConfig)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	db := &DB{DB: pool, River: riverdatabasesql.NewWithPgxListener(pool, listeners), Shared: true, release: listeners.Close}
	if err := db.migrateInTurn(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

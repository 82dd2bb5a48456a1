//go:build unix

package database

import (
	"testing"

	"tfsteady/internal/testing/testenv"
)

func TestReleasedSchemaGainsTheIndexAndKeepsItsRows(t *testing.T) {
	const released = 2
	dir := t.TempDir()
	for engine, prepare := range map[string]func(*testing.T) func() (*DB, error){
		"SQLite": func(t *testing.T) func() (*DB, error) {
			return func() (*DB, error) { return OpenSQLite(t.Context(), dir) }
		},
		"PostgreSQL": func(t *testing.T) func() (*DB, error) {
			url := testenv.StartPostgres(t).URL
			return func() (*DB, error) { return OpenPostgres(t.Context(), url) }
		},
	} {
		t.Run(engine, func(t *testing.T) {
			open, all := prepare(t), migrations
			defer func() { migrations = all }()
			run := func(statement string) (rows int64) {
				t.Helper()
				db, err := open()
				if err != nil {
					t.Fatal(err)
				}
				defer db.Close()
				result, err := db.Exec(statement)
				if err != nil {
					t.Fatal(err)
				}
				rows, _ = result.RowsAffected()
				return rows
			}
			migrations = all[:released]
			run(`INSERT INTO tfsteady_acceptance VALUES (5000000001, 1, 'f', '{}', 'dev', 1)`)
			migrations = all
			run(`INSERT INTO tfsteady_index VALUES (5000000002, 5000000001, '{}')`)
			if kept := run(`DELETE FROM tfsteady_acceptance WHERE login = 'dev' AND repository IN (SELECT repository FROM tfsteady_index)`); kept != 1 {
				t.Errorf("%d acceptances are left", kept)
			}
		})
	}
}

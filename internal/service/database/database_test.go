package database

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestSQLiteMigratesOnceAndRefusesANewerSchema(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my données #1 %20")
	for start := range 2 {
		db, err := OpenSQLite(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := OpenSQLite(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "another tfsteady") {
			t.Errorf("a second opening: %v", err)
		}
		var file string
		err = db.QueryRow(`SELECT file FROM pragma_database_list`).Scan(&file)
		if err != nil || filepath.Base(filepath.Dir(file)) != filepath.Base(dir) {
			t.Errorf("the store is at %q: %v", file, err)
		}
		if start == 1 {
			if _, err := db.Exec(`INSERT INTO tfsteady_migration VALUES ($1)`, len(migrations)+1); err != nil {
				t.Fatal(err)
			}
		}
		db.Close()
	}
	if _, err := OpenSQLite(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "run a newer release") {
		t.Errorf("with a newer schema: %v", err)
	}
}

package index

import (
	"context"
	"encoding/json"
)

func (x *Index) entries(ctx context.Context, installation int64) (map[int64]entry, error) {
	rows, err := x.DB.QueryContext(ctx, `SELECT repository, entry FROM tfsteady_index WHERE installation = $1`, installation)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	entries, plain := map[int64]entry{}, []int64{}
	for rows.Next() {
		var repository int64
		var encoded []byte
		if err := rows.Scan(&repository, &encoded); err != nil {
			return nil, err
		}
		e, wasPlain, err := decode(encoded)
		if err != nil {
			return nil, err
		}
		if entries[repository] = e; wasPlain {
			plain = append(plain, repository)
		}
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	for _, repository := range plain {
		if err := x.put(ctx, installation, repository, entries[repository]); err != nil {
			return nil, err
		}
	}
	return entries, nil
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

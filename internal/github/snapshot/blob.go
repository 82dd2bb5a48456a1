package snapshot

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// A blob costs one call, and GitHub allows 900 a minute. So a snapshot that
// keeps missing the cache downloads the commit's archive, once.
const (
	missesBeforeArchive = 16
	maxArchiveBytes     = 1 << 30
	smallArchiveBytes   = 32 << 20
	archiveTimeout      = 2 * time.Minute
	// maxPrefetchedBytes keeps large files that nobody may read out of the cache.
	maxPrefetchedBytes = 1 << 20
	maxBlobBytes       = 64 << 20
)

// The files worth keeping from an archive, likeliest to be read first.
var (
	sourceEndings = []string{".tf", ".tofu", ".tfvars", ".hcl", ".tf.json", ".tofu.json", ".tfvars.json"}
	dataEndings   = []string{".json", ".yaml", ".yml", ".tftpl", ".tpl", ".tmpl", ".csv", ".txt"}
)

type bulk struct {
	mu     sync.Mutex
	misses int
	tried  bool
}

// content returns a blob, which the caller must not change.
func (s *Snapshot) content(name string, file entry) ([]byte, error) {
	if file.size == 0 {
		return nil, nil
	}
	if file.size > maxBlobBytes {
		return nil, s.fail(&LimitError{What: name, Limit: fmt.Sprintf("%d MiB for one file", maxBlobBytes>>20)})
	}
	if o, ok := s.source.Cache.get(s.key(file.hash)); ok {
		return o.content, nil
	}
	if err := s.Err(); err != nil {
		return nil, err
	}
	s.countMiss(name)
	o, err := s.source.Cache.load(s.ctx, s.key(file.hash), func() (object, error) {
		content, _, err := s.source.Client.Git.GetBlobRaw(s.ctx, s.source.Owner, s.source.Name, file.hash)
		if err == nil && int64(len(content)) != file.size {
			err = io.ErrUnexpectedEOF
		}
		return blob(slices.Clone(content)), err
	})
	if err != nil {
		return nil, s.fail(fmt.Errorf("fetching blob %s: %w", file.hash, err))
	}
	return o.content, nil
}

// countMiss holds up other misses while the archive comes in.
func (s *Snapshot) countMiss(name string) {
	s.bulk.mu.Lock()
	defer s.bulk.mu.Unlock()
	var wanted map[string]entry
	switch s.bulk.misses++; {
	case s.bulk.tried:
	case s.bulk.misses == 1 && s.source.PreferArchive:
		wanted = s.worthPrefetching(path.Ext(name), 2, smallArchiveBytes)
	case s.bulk.misses == missesBeforeArchive:
		wanted = s.worthPrefetching(path.Ext(name), missesBeforeArchive, maxArchiveBytes)
	}
	if wanted == nil {
		return
	}
	s.bulk.tried = true
	// What the archive does not bring is fetched by blob, and a lasting fault shows there.
	if err := s.prefetch(wanted); err != nil && s.ctx.Err() == nil && s.source.ArchiveFailed != nil {
		s.source.ArchiveFailed(s.source.Owner+"/"+s.source.Name, err)
	}
}

// worthPrefetching picks the uncached files that an analysis may go on to read,
// as many as fill half the cache. alsoEnding is that of a file that it did read.
// It returns nil for fewer files than atLeast, or a commit of more than maxBytes.
func (s *Snapshot) worthPrefetching(alsoEnding string, atLeast int, maxBytes int64) map[string]entry {
	wanted, room := map[string]entry{}, s.source.Cache.limit/2
	for _, endings := range [][]string{sourceEndings, {alsoEnding}, dataEndings} {
		var total int64
		_, err := s.walk(".", s.root(), func(name string, file entry) bool {
			total += file.size
			_, picked := wanted[name]
			if picked || !file.mode.IsRegular() || file.size > min(maxPrefetchedBytes, room) ||
				!slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
				return true
			}
			if _, cached := s.source.Cache.get(s.key(file.hash)); !cached {
				wanted[name], room = file, room-file.size-objectOverhead
			}
			return true
		})
		if err != nil || total > maxBytes {
			return nil
		}
	}
	if len(wanted) < atLeast {
		return nil
	}
	return wanted
}

// prefetch caches the wanted files from the archive. A repository's
// .gitattributes can hide or rewrite files there, so each must match its hash.
func (s *Snapshot) prefetch(wanted map[string]entry) error {
	ctx, cancel := context.WithTimeout(s.ctx, archiveTimeout)
	defer cancel()
	download, err := s.source.Client.Tarball(ctx, s.source.Owner, s.source.Name, s.commit)
	if err != nil {
		return err
	}
	defer download.Close()
	unzipped, err := gzip.NewReader(download)
	if err != nil {
		return err
	}
	archive := tar.NewReader(io.LimitReader(unzipped, 2*maxArchiveBytes))
	for len(wanted) > 0 {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil // the rest is export-ignore
		}
		if err != nil {
			return err
		}
		_, name, _ := strings.Cut(header.Name, "/") // all is under one top folder
		file, ok := wanted[name]
		delete(wanted, name)
		if !ok || header.Size != file.size {
			continue
		}
		content := make([]byte, file.size)
		if _, err := io.ReadFull(archive, content); err != nil {
			return err
		}
		if blobHash(content) == file.hash {
			s.source.Cache.put(s.key(file.hash), blob(content))
		}
	}
	return nil
}

func blobHash(content []byte) string {
	sum := sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...))
	return hex.EncodeToString(sum[:])
}

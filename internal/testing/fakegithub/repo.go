package fakegithub

import (
	"crypto/sha1"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Files are a commit's contents by path.
type Files map[string]string

const linkPrefix = "\x00link:"

// Link is the content of a symbolic link in Files.
func Link(target string) string { return linkPrefix + target }

// With returns a copy with more or other files.
func (f Files) With(others Files) Files {
	all := Files{}
	maps.Copy(all, f)
	maps.Copy(all, others)
	return all
}

// Repo is a repository on which the App is installed.
type Repo struct {
	// MaxTreeEntries is where a recursive list is cut short. Set it before the first call.
	MaxTreeEntries int

	server      *Server
	account     *account
	id          int64
	owner, name string
	visibility  string
	// removed is set where the installation no longer includes it.
	removed bool
	pushes  int

	blobs    map[string]string
	trees    map[string]*tree
	commits  map[string]commit
	branches map[string]string
	tags     map[string]string
	pulls    []*Pull
	runs     []*Run
}

type commit struct {
	parent, tree, message string
}

type tree struct {
	files   Files
	entries []treeEntry
}

type treeEntry struct {
	Path string `json:"path"`
	Mode string `json:"mode"`
	SHA  string `json:"sha"`
	Size int    `json:"size"`
}

// Repo creates a private repository OWNER/NAME with these files on main.
func (s *Server) Repo(fullName string, files Files) *Repo {
	s.mu.Lock()
	defer s.mu.Unlock()
	owner, name, _ := strings.Cut(fullName, "/")
	r := &Repo{
		MaxTreeEntries: 100_000, server: s, account: s.accountOf(owner), id: s.newID(), owner: owner, name: name, visibility: "private",
		blobs: map[string]string{}, trees: map[string]*tree{}, commits: map[string]commit{},
		branches: map[string]string{}, tags: map[string]string{},
	}
	r.branches["main"] = r.writeCommit("", r.writeTree(files), "Start")
	s.repos[strings.ToLower(fullName)] = r
	return r
}

// Publish makes the repository public, so that any installation can read it.
func (r *Repo) Publish() *Repo { return r.SetVisibility("public") }

// SetVisibility makes the repository "public", "internal" or "private".
func (r *Repo) SetVisibility(visibility string) *Repo {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.visibility = visibility
	return r
}

// Transfer gives the repository another OWNER/NAME. The old one still leads to it.
func (r *Repo) Transfer(fullName string) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.owner, r.name, _ = strings.Cut(fullName, "/")
	r.account, r.server.repos[strings.ToLower(fullName)] = r.server.accountOf(r.owner), r
}

// ID returns the repository's id.
func (r *Repo) ID() int64 { return r.id }

// Commit commits exactly these files to a branch, which starts at main if it is new.
func (r *Repo) Commit(branch string, files Files) string {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	return r.commitTo(branch, files)
}

// Branch points a branch at a commit.
func (r *Repo) Branch(name, commit string) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.branches[name] = commit
}

// Delete removes the repository from GitHub.
func (r *Repo) Delete() {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	delete(r.server.repos, strings.ToLower(r.owner+"/"+r.name))
}

// Tip returns the newest commit of a branch.
func (r *Repo) Tip(branch string) string {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	return r.branches[branch]
}

// Tag names the tip of main.
func (r *Repo) Tag(name string) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.tags[name] = r.branches["main"]
}

func (r *Repo) commitTo(branch string, files Files) string {
	parent, exists := r.branches[branch]
	if !exists {
		parent = r.branches["main"]
	}
	r.pushes++
	r.branches[branch] = r.writeCommit(parent, r.writeTree(files), "Work on "+branch)
	return r.branches[branch]
}

func hash(kind, content string) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "%s %d\x00%s", kind, len(content), content)))
}

func (r *Repo) writeBlob(content string) string {
	sha := hash("blob", content)
	r.blobs[sha] = content
	return sha
}

func (r *Repo) writeTree(files Files) string {
	t, folders := &tree{files: files.With(nil)}, map[string]Files{}
	for name, content := range files {
		if folder, rest, nested := strings.Cut(name, "/"); nested {
			if folders[folder] == nil {
				folders[folder] = Files{}
			}
			folders[folder][rest] = content
		} else if target, isLink := strings.CutPrefix(content, linkPrefix); isLink {
			t.entries = append(t.entries, treeEntry{name, "120000", r.writeBlob(target), len(target)})
		} else {
			t.entries = append(t.entries, treeEntry{name, "100644", r.writeBlob(content), len(content)})
		}
	}
	for folder, below := range folders {
		t.entries = append(t.entries, treeEntry{Path: folder, Mode: "040000", SHA: r.writeTree(below)})
	}
	slices.SortFunc(t.entries, func(a, b treeEntry) int { return strings.Compare(a.Path, b.Path) })
	sha := hash("tree", fmt.Sprint(t.entries))
	r.trees[sha] = t
	return sha
}

func (r *Repo) writeCommit(parent, tree, message string) string {
	sha := hash("commit", fmt.Sprint(r.server.newID()))
	r.commits[sha] = commit{parent, tree, message}
	return sha
}

func (r *Repo) filesAt(sha string) Files { return r.trees[r.commits[sha].tree].files }

// resolve returns the commit that a hash, branch or tag names, or "".
func (r *Repo) resolve(ref string) string {
	ref = strings.TrimPrefix(ref, "refs/")
	for _, sha := range []string{ref, r.tags[strings.TrimPrefix(ref, "tags/")], r.branches[strings.TrimPrefix(ref, "heads/")]} {
		if _, exists := r.commits[sha]; exists {
			return sha
		}
	}
	if ref == "" || ref == "HEAD" {
		return r.branches["main"]
	}
	return ""
}

func (r *Repo) mergeBase(a, b string) string {
	ancestors := map[string]bool{}
	for ; a != ""; a = r.commits[a].parent {
		ancestors[a] = true
	}
	for b != "" && !ancestors[b] {
		b = r.commits[b].parent
	}
	return b
}

func (r *Repo) shape() object {
	return object{
		"id": r.id, "name": r.name, "full_name": r.owner + "/" + r.name, "owner": object{"login": r.owner},
		"custom_properties": object{"teams": []string{"platform", "mail"}, "tier": "gold", "audited": nil},
		"pushed_at":         time.Date(2020, 1, 1, 0, r.pushes, 0, 0, time.UTC),
		"private":           r.visibility != "public", "visibility": r.visibility, "default_branch": "main", "html_url": r.server.URL + "/" + r.owner + "/" + r.name,
	}
}

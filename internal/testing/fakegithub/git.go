package fakegithub

import (
	"archive/tar"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

const repoPath = "/repos/{owner}/{repo}"

// Pusher is the one user who may push. Anybody else may only read.
const Pusher = "dev"

func (s *Server) routeGit() {
	s.route("GET "+repoPath, func(c call) any { return c.repo.shape() })
	s.route("GET "+repoPath+"/collaborators/{login}/permission", func(c call) any {
		if c.PathValue("login") == Pusher {
			return object{"permission": "write"}
		}
		return object{"permission": "read"}
	})
	s.route("GET "+repoPath+"/commits/{ref...}", getCommitHash)
	s.route("GET "+repoPath+"/commits", func(c call) any { return page(c, c.repo.history(c.FormValue("sha"), "")) })
	s.route("GET "+repoPath+"/pulls/{number}/commits", func(c call) any {
		p := c.repo.pulls[c.number("number")-1]
		commits := c.repo.history(p.head(), c.repo.mergeBase(c.repo.branches[p.base], p.head()))
		slices.Reverse(commits)
		return page(c, commits[:min(len(commits), 250)])
	})
	s.route("GET "+repoPath+"/compare/{range}", compare)
	s.route("GET "+repoPath+"/contents/{path...}", getContents)
	s.route("GET "+repoPath+"/git/trees/{sha}", getTree)
	s.route("GET "+repoPath+"/git/blobs/{sha}", func(c call) any {
		if content, exists := c.repo.blobs[c.PathValue("sha")]; exists {
			return []byte(content)
		}
		return notFound
	})
	s.route("GET "+repoPath+"/git/commits/{sha}", func(c call) any { return c.repo.commitShape(c.PathValue("sha")) })
	s.route("GET "+repoPath+"/git/ref/{ref...}", getRef)
	s.route("GET "+repoPath+"/tarball/{sha}", func(c call) any {
		http.Redirect(c.w, c.Request, fmt.Sprintf("%s/codeload/%s/%s/%s", s.URL, c.repo.owner, c.repo.name, c.PathValue("sha")), http.StatusFound)
		return nil
	})
	s.mux.HandleFunc("GET /codeload/{owner}/{repo}/{sha}", s.download)

	for pattern, handle := range map[string]func(call) any{
		"POST " + repoPath + "/git/blobs": createBlob, "POST " + repoPath + "/git/trees": createTree,
		"POST " + repoPath + "/git/commits": createCommit, "PATCH " + repoPath + "/git/refs/heads/{branch...}": s.updateBranch,
	} {
		s.route(pattern, func(c call) any {
			if !c.token.canPush {
				return s.invalid(c, "Resource not accessible by integration")
			}
			return handle(c)
		})
	}
}

func getCommitHash(c call) any {
	if sha := c.repo.resolve(c.PathValue("ref")); sha != "" {
		return []byte(sha)
	}
	return refusal{http.StatusUnprocessableEntity, "No commit found for SHA"}
}

func compare(c call) any {
	base, head, _ := strings.Cut(c.PathValue("range"), "...")
	mergeBase := c.repo.mergeBase(c.repo.resolve(base), c.repo.resolve(head))
	if mergeBase == "" {
		return notFound
	}
	files := changedFiles(c.repo.filesAt(mergeBase), c.repo.filesAt(c.repo.resolve(head)))
	return object{"merge_base_commit": object{"sha": mergeBase}, "files": files[:min(len(files), 300)]}
}

func getContents(c call) any {
	content, exists := c.repo.filesAt(c.repo.branches["main"])[c.PathValue("path")]
	if !exists {
		return notFound
	}
	return object{"type": "file", "encoding": "base64", "content": []byte(content)}
}

func getTree(c call) any {
	sha := c.PathValue("sha")
	if commit, exists := c.repo.commits[sha]; exists {
		sha = commit.tree
	}
	if c.repo.trees[sha] == nil {
		return notFound
	}
	entries := c.repo.list("", sha, c.FormValue("recursive") != "")
	return object{"sha": sha, "tree": entries[:min(len(entries), c.repo.MaxTreeEntries)], "truncated": len(entries) > c.repo.MaxTreeEntries}
}

func (r *Repo) list(folder, sha string, recursive bool) (entries []treeEntry) {
	for _, entry := range r.trees[sha].entries {
		entry.Path = path.Join(folder, entry.Path)
		if entries = append(entries, entry); recursive && entry.Mode == "040000" {
			entries = append(entries, r.list(entry.Path, entry.SHA, true)...)
		}
	}
	return entries
}

func (r *Repo) commitShape(sha string) any {
	commit, exists := r.commits[sha]
	if !exists {
		return notFound
	}
	return object{"sha": sha, "message": commit.message, "tree": object{"sha": commit.tree}, "parents": []object{{"sha": commit.parent}}}
}

// history lists the commits from tip back to, and without, end.
func (r *Repo) history(tip, end string) []any {
	commits := []any{}
	for ; tip != end && tip != ""; tip = r.commits[tip].parent {
		commits = append(commits, r.commitShape(tip))
	}
	return commits
}

func getRef(c call) any {
	kind, name, _ := strings.Cut(c.PathValue("ref"), "/")
	sha, exists := map[string]map[string]string{"heads": c.repo.branches, "tags": c.repo.tags}[kind][name]
	if !exists {
		return notFound
	}
	return object{"ref": "refs/" + c.PathValue("ref"), "object": object{"type": "commit", "sha": sha}}
}

// download is `git archive`. It follows a top .gitattributes as far as lines
// of the form "PATH export-ignore" and "PATH export-subst" go.
func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		s.t.Error("a token was sent to the download host")
	}
	s.mu.Lock()
	files := s.repos[strings.ToLower(r.PathValue("owner")+"/"+r.PathValue("repo"))].filesAt(r.PathValue("sha"))
	s.mu.Unlock()
	zipped := gzip.NewWriter(w)
	defer zipped.Close()
	archive := tar.NewWriter(zipped)
	defer archive.Close()
	attributes := strings.Split(files[".gitattributes"], "\n")
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content := files[name]
		if slices.Contains(attributes, name+" export-subst") {
			content = strings.ReplaceAll(content, "$Format:%h$", r.PathValue("sha")[:11])
		}
		if !strings.HasPrefix(content, linkPrefix) && !slices.Contains(attributes, name+" export-ignore") {
			_ = archive.WriteHeader(&tar.Header{Name: "top/" + name, Mode: 0o644, Size: int64(len(content))})
			_, _ = archive.Write([]byte(content))
		}
	}
}

func createBlob(c call) any {
	body, ok := decode[struct{ Content string }](c)
	content, err := base64.StdEncoding.DecodeString(body.Content)
	if !ok || err != nil {
		return unreadable
	}
	return object{"sha": c.repo.writeBlob(string(content))}
}

func createTree(c call) any {
	body, ok := decode[struct {
		BaseTree string `json:"base_tree"`
		Tree     []treeEntry
	}](c)
	if !ok {
		return unreadable
	}
	files := Files{}
	if base := c.repo.trees[body.BaseTree]; base != nil {
		files = base.files.With(nil)
	}
	for _, entry := range body.Tree {
		files[entry.Path] = c.repo.blobs[entry.SHA]
	}
	return object{"sha": c.repo.writeTree(files)}
}

func createCommit(c call) any {
	body, ok := decode[struct {
		Message, Tree string
		Parents       []string
	}](c)
	if !ok || len(body.Parents) != 1 {
		return unreadable
	}
	return c.repo.commitShape(c.repo.writeCommit(body.Parents[0], body.Tree, body.Message))
}

// updateBranch also delivers the push to the branch's pull requests.
func (s *Server) updateBranch(c call) any {
	body, ok := decode[struct {
		SHA   string
		Force bool
	}](c)
	branch := c.PathValue("branch")
	before := c.repo.branches[branch]
	switch {
	case !ok:
		return unreadable
	case body.Force:
		return s.invalid(c, "the App must never force a branch")
	case before == "" || c.repo.mergeBase(before, body.SHA) != before:
		return refusal{http.StatusUnprocessableEntity, "Update is not a fast forward"}
	}
	c.repo.branches[branch] = body.SHA
	for _, p := range c.repo.pulls {
		if p.branch == branch {
			go s.Deliver(p.event("synchronize", object{"before": before}))
		}
	}
	return object{"ref": "refs/heads/" + branch}
}

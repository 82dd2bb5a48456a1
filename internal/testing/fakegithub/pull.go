package fakegithub

import (
	"fmt"
	"slices"
	"strings"
)

// Pull is a pull request. Its methods are what people do to it, and return the
// event that follows.
type Pull struct {
	repo         *Repo
	number       int
	branch, base string
	fork, closed bool
	draft        bool
	reviews      int
	comments     []*Comment
}

// Pull opens a pull request that turns main into exactly these files.
func (r *Repo) Pull(files Files) *Pull {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	p := &Pull{repo: r, number: len(r.pulls) + 1, base: "main"}
	p.branch = fmt.Sprintf("topic/change#%d", p.number)
	r.commitTo(p.branch, files)
	r.pulls = append(r.pulls, p)
	return p
}

func (p *Pull) lock() (unlock func()) {
	p.repo.server.mu.Lock()
	return p.repo.server.mu.Unlock
}

// Twin opens another pull request from the same branch, into another base.
func (p *Pull) Twin(base string) *Pull {
	defer p.lock()()
	twin := &Pull{repo: p.repo, number: len(p.repo.pulls) + 1, branch: p.branch, base: base}
	p.repo.pulls = append(p.repo.pulls, twin)
	return twin
}

// FromFork puts the branch in a fork.
func (p *Pull) FromFork() *Pull {
	defer p.lock()()
	p.fork = true
	return p
}

// AsDraft makes it a draft.
func (p *Pull) AsDraft() *Pull {
	defer p.lock()()
	p.draft = true
	return p
}

// Event returns a pull_request event about its state now.
func (p *Pull) Event(action string) Event {
	defer p.lock()()
	return p.event(action, object{})
}

// Push commits exactly these files to the branch.
func (p *Pull) Push(files Files) Event {
	defer p.lock()()
	return p.push(files)
}

// ForcePush replaces the branch with one commit on the tip of main.
func (p *Pull) ForcePush(files Files) Event {
	defer p.lock()()
	before := p.head()
	delete(p.repo.branches, p.branch)
	p.repo.commitTo(p.branch, files)
	return p.event("synchronize", object{"before": before})
}

// Retarget gives it another base branch.
func (p *Pull) Retarget(base string) Event {
	defer p.lock()()
	changes := object{"base": object{"ref": object{"from": p.base}}}
	p.base = base
	return p.event("edited", object{"changes": changes})
}

// SetClosed closes or reopens it.
func (p *Pull) SetClosed(closed bool) Event {
	defer p.lock()()
	if p.closed = closed; closed {
		return p.event("closed", object{})
	}
	return p.event("reopened", object{})
}

// Enqueue squashes it onto its base for the merge queue, and also returns that commit.
func (p *Pull) Enqueue() (Event, string) {
	defer p.lock()()
	base := p.repo.branches[p.base]
	branch := fmt.Sprintf("gh-readonly-queue/%s/pr-%d-%s", p.base, p.number, base)
	head := p.repo.commitTo(branch, p.repo.filesAt(p.head()))
	group := object{"head_sha": head, "head_ref": "refs/heads/" + branch, "base_sha": base}
	return p.repo.event("merge_group", "checks_requested", Pusher, object{"merge_group": group}), head
}

// Head returns its newest commit.
func (p *Pull) Head() string {
	defer p.lock()()
	return p.head()
}

// Files returns those of its newest commit.
func (p *Pull) Files() Files {
	defer p.lock()()
	return p.repo.filesAt(p.head()).With(nil)
}

// Runs returns the check runs on its newest commit, oldest first.
func (p *Pull) Runs() []Run { return p.repo.Runs(p.Head()) }

// Reviews counts the App's reviews.
func (p *Pull) Reviews() int {
	defer p.lock()()
	return p.reviews
}

func (p *Pull) head() string { return p.repo.branches[p.branch] }

func (p *Pull) push(files Files) Event {
	before := p.head()
	p.repo.commitTo(p.branch, files)
	return p.event("synchronize", object{"before": before})
}

func (p *Pull) event(action string, payload object) Event {
	payload["pull_request"] = p.shape()
	return p.repo.event("pull_request", action, Pusher, payload)
}

func (p *Pull) shape() object {
	state, headRepo := "open", p.repo.shape()
	if p.closed {
		state = "closed"
	}
	if p.fork {
		headRepo = object{"id": 1, "name": p.repo.name, "owner": object{"login": "outsider"}, "default_branch": "main"}
	}
	return object{
		"number": p.number, "state": state, "draft": p.draft, "review_comments": len(p.comments),
		"head": object{"sha": p.head(), "ref": p.branch, "repo": headRepo},
		"base": object{"sha": p.repo.branches[p.base], "ref": p.base, "repo": p.repo.shape()},
	}
}

// changes returns the diff that GitHub shows for a commit of the pull request.
func (p *Pull) changes(commit string) []changedFile {
	return changedFiles(p.repo.filesAt(p.repo.mergeBase(p.repo.branches[p.base], commit)), p.repo.filesAt(commit))
}

func (p *Pull) rows(commit, path string) []patchRow {
	files := p.changes(commit)
	if i := slices.IndexFunc(files, func(f changedFile) bool { return f.Filename == path }); i >= 0 {
		return rowsOf(files[i].Patch)
	}
	return nil
}

// CommitSuggestions commits all open suggestions as one batch. One that GitHub
// would not commit fails the test.
func (p *Pull) CommitSuggestions() Event {
	comments := p.Comments()
	defer p.lock()()
	files, edited := p.repo.filesAt(p.head()).With(nil), map[string]int{}
	slices.SortFunc(comments, func(a, b Comment) int { return b.First - a.First })
	for _, c := range comments {
		text, suggests := c.Suggestion()
		if !suggests || c.Outdated || c.ResolvedBy != "" {
			continue
		}
		rows, shown := between(p.rows(p.head(), c.Path), c.First, c.Last)
		if !shown || len(rows) != c.Last-c.First+1 || edited[c.Path] != 0 && c.Last >= edited[c.Path] {
			p.repo.server.t.Errorf("the suggestion at %s:%d takes in deleted lines, or another's", c.Path, c.Last)
		}
		if strings.Contains(files[c.Path], "\r\n") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		lines := slices.Collect(strings.Lines(files[c.Path]))
		files[c.Path], edited[c.Path] = strings.Join(slices.Replace(lines, c.First-1, c.Last, text), ""), c.First
	}
	return p.push(files)
}

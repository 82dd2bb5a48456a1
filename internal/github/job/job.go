// Package job describes the work that a webhook delivery asks for. Jobs are
// stored in the queue and references in check runs, so both outlive a release:
// add fields, and never change the meaning of one.
package job

import "fmt"

// CheckName is the name of the check run, which branch protection refers to.
const CheckName = "tfsteady"

// Action says what a job does.
type Action string

// The actions. Those of the buttons are also the buttons' identifiers.
const (
	// Review checks a commit, unless its check has a verdict already.
	Review Action = "review"
	// Rerun checks a commit in a new check run.
	Rerun Action = "rerun"
	// RerunSuite queues a Rerun for each subject that the commit was checked for.
	RerunSuite Action = "rerun-suite"
	// Fix is the "Commit fixes" button.
	Fix Action = "fix"
	// Accept is the "Accept" button.
	Accept Action = "accept"
	// Index completes the installation's index of callers. With a Head, it then
	// queues a Rerun of that commit if the repository may have callers.
	Index Action = "index"
	// Reindex updates an index that exists: for Repo, or if that has no name, for the whole installation.
	Reindex Action = "reindex"
)

// Job is one delivery's work. It holds names and hashes, and no source text.
type Job struct {
	// Delivery is GitHub's id, which a redelivery keeps.
	Delivery     string `json:"delivery" river:"unique"`
	Action       Action `json:"action"`
	Installation int64  `json:"installation"`
	Repo         Repo   `json:"repo"`
	Subject
	// Head is the commit to check, and Before the one that a push replaced.
	Head   string `json:"head"`
	Before string `json:"before,omitempty"`
	// Run is the check run whose button Sender pressed.
	Run    int64  `json:"run,omitempty"`
	Sender string `json:"sender,omitempty"`
}

// Subject is the pull request, or the merge group, that a commit is checked for.
type Subject struct {
	// Pull is 0 for a merge group whose branch names no pull request.
	Pull int `json:"pull,omitempty"`
	// GroupBase is the parent of a merge group, and empty for a pull request.
	GroupBase string `json:"group_base,omitempty"`
}

// InMergeQueue reports whether the subject is a merge group.
func (s Subject) InMergeQueue() bool { return s.GroupBase != "" }

// Repo is the repository that a delivery is about.
type Repo struct {
	ID    int64  `json:"id"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
	// URL is its page on the web.
	URL string `json:"url"`
}

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// InBackground reports whether the job writes nothing to GitHub, and yields to those that do.
func (j Job) InBackground() bool { return j.Action == Index || j.Action == Reindex }

// Keys name what the job writes to: its commit's check and its pull request's
// review, or an index. Jobs that share one must not run at the same time.
func (j Job) Keys() []string {
	if j.InBackground() {
		return []string{fmt.Sprintf("index of %d", j.Installation)}
	}
	keys := []string{fmt.Sprintf("%d@%s", j.Repo.ID, j.Head)}
	if j.Pull != 0 && !j.InMergeQueue() {
		keys = append(keys, fmt.Sprintf("%d#%d", j.Repo.ID, j.Pull))
	}
	return keys
}

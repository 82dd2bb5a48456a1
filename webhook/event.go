package webhook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/google/go-github/v60/github"

	"tfsteady/internal/github/job"
)

// actions lists, by event, what can ask for work.
var actions = map[string][]string{
	"pull_request": {"opened", "reopened", "synchronize", "ready_for_review", "edited"},
	"merge_group":  {"checks_requested"},
	"check_run":    {"rerequested", "requested_action"},
	"check_suite":  {"rerequested"},

	"push":                      {""},
	"installation":              {"deleted", "suspend"},
	"installation_repositories": {"added", "removed"},
}

// Wants reports whether a delivery of this event and action can ask for work.
func Wants(event, action string) bool { return slices.Contains(actions[event], action) }

// payload has the fields that any wanted event needs.
type payload struct {
	Action       string
	Installation struct {
		ID      int64
		Account struct{ Login string }
	}
	Sender     struct{ Login string }
	Repository struct {
		ID            int64
		Name          string
		URL           string `json:"html_url"`
		Owner         struct{ Login string }
		DefaultBranch string `json:"default_branch"`
	}
	Ref         string
	Before      string
	Changes     struct{ Base *struct{} }
	PullRequest struct {
		Number int
		Head   struct{ SHA string }
	} `json:"pull_request"`
	MergeGroup      github.MergeGroup      `json:"merge_group"`
	CheckRun        check                  `json:"check_run"`
	CheckSuite      check                  `json:"check_suite"`
	RequestedAction github.RequestedAction `json:"requested_action"`
}

// check is a check run or suite.
type check struct {
	ID         int64
	HeadSHA    string `json:"head_sha"`
	ExternalID string `json:"external_id"`
	App        struct{ ID int64 }
}

var commitHash = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// jobOf returns the job that a delivery asks for, or nil.
func jobOf(event, delivery string, body []byte, appID int64) (*job.Job, error) {
	if actions[event] == nil {
		return nil, nil
	}
	var p payload
	if err := json.Unmarshal(body, &p); err != nil {
		return nil, fmt.Errorf("the body is not the JSON of a %s event; the webhook's content type must be application/json", event)
	}
	if !Wants(event, p.Action) {
		return nil, nil
	}
	j := p.work(event, appID)
	if j == nil {
		return nil, nil
	}
	j.Delivery, j.Installation = delivery, p.Installation.ID
	repo := p.Repository
	j.Repo = job.Repo{ID: repo.ID, Owner: cmp.Or(repo.Owner.Login, p.Installation.Account.Login), Name: repo.Name, URL: repo.URL}
	if j.Delivery == "" || j.Installation == 0 || !j.InBackground() && (j.Repo.Owner == "" || j.Repo.Name == "" || !commitHash.MatchString(j.Head)) {
		return nil, errors.New("the delivery lacks its id, installation, repository or commit")
	}
	return j, nil
}

// work fills in what depends on the event.
func (p *payload) work(event string, appID int64) *job.Job {
	switch {
	case event == "pull_request" && (p.Action != "edited" || p.Changes.Base != nil):
		return &job.Job{Action: job.Review, Subject: job.Subject{Pull: p.PullRequest.Number}, Head: p.PullRequest.Head.SHA, Before: p.Before}
	case event == "merge_group":
		subject := job.Subject{Pull: queuedPull(p.MergeGroup.GetHeadRef()), GroupBase: p.MergeGroup.GetBaseSHA()}
		return &job.Job{Action: job.Review, Subject: subject, Head: p.MergeGroup.GetHeadSHA()}
	case event == "check_suite" && p.CheckSuite.App.ID == appID:
		return &job.Job{Action: job.RerunSuite, Head: p.CheckSuite.HeadSHA}
	case event == "check_run" && p.CheckRun.App.ID == appID:
		return p.workOnRun()
	case event == "push" && p.Ref == "refs/heads/"+p.Repository.DefaultBranch, event == "installation", event == "installation_repositories":
		return &job.Job{Action: job.Reindex}
	}
	return nil
}

func (p *payload) workOnRun() *job.Job {
	reference, ok := job.ParseReference(p.CheckRun.ExternalID)
	if !ok {
		return nil
	}
	j := &job.Job{Action: job.Rerun, Subject: reference.Subject, Head: p.CheckRun.HeadSHA}
	if p.Action == "rerequested" {
		return j
	}
	j.Action, j.Run, j.Sender = job.Action(p.RequestedAction.Identifier), p.CheckRun.ID, p.Sender.Login
	if j.Action != job.Fix && j.Action != job.Accept || j.InMergeQueue() {
		return nil
	}
	return j
}

var queueBranch = regexp.MustCompile(`/pr-(\d+)-[0-9a-f]+$`)

// queuedPull reads the number from a branch such as gh-readonly-queue/main/pr-12-HASH.
func queuedPull(ref string) int {
	match := queueBranch.FindStringSubmatch(ref)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1])
	return number
}

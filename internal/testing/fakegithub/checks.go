package fakegithub

import (
	"slices"

	"github.com/google/go-github/v60/github"
)

// Run is a check run. Conclusion is empty until it is completed.
type Run struct {
	Commit, Conclusion string
	Title, Summary     string
	DetailsURL         string
	Annotations        []*github.CheckRunAnnotation
	// Buttons are the identifiers of its actions.
	Buttons []string

	id         int64
	externalID string
	repo       *Repo
}

// Runs returns the check runs on a commit, oldest first.
func (r *Repo) Runs(commit string) []Run {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	var runs []Run
	for _, run := range r.runs {
		if run.Commit == commit {
			runs = append(runs, *run)
		}
	}
	return runs
}

// Rerun is a press of the run's "Re-run".
func (r Run) Rerun() Event {
	return r.repo.event("check_run", "rerequested", Pusher, object{"check_run": r.shape()})
}

// RerunSuite is a press of "Re-run all checks".
func (r Run) RerunSuite() Event {
	return r.repo.event("check_suite", "rerequested", Pusher, object{"check_suite": object{"head_sha": r.Commit, "app": object{"id": AppID}}})
}

// Press is a press of a button, whether or not the run shows it.
func (r Run) Press(identifier, sender string) Event {
	return r.repo.event("check_run", "requested_action", sender, object{"check_run": r.shape(), "requested_action": object{"identifier": identifier}})
}

func (r Run) shape() object {
	return object{
		"id": r.id, "name": "tfsteady", "head_sha": r.Commit, "external_id": r.externalID, "conclusion": r.Conclusion,
		"app": object{"id": AppID}, "output": object{"annotations_count": len(r.Annotations)},
	}
}

func (s *Server) routeChecks() {
	s.route("POST "+repoPath+"/check-runs", func(c call) any {
		body, ok := decode[github.CreateCheckRunOptions](c)
		if !ok {
			return unreadable
		}
		if body.Name != "tfsteady" || c.repo.resolve(body.HeadSHA) != body.HeadSHA {
			return s.invalid(c, "no such check or commit: %s on %s", body.Name, body.HeadSHA)
		}
		run := &Run{Commit: body.HeadSHA, DetailsURL: body.GetDetailsURL(), id: s.newID(), externalID: body.GetExternalID(), repo: c.repo}
		c.repo.runs = append(c.repo.runs, run)
		return run.shape()
	})
	s.route("PATCH "+repoPath+"/check-runs/{id}", s.updateRun)
	s.route("GET "+repoPath+"/commits/{sha}/check-runs", func(c call) any {
		runs := []object{}
		for _, run := range slices.Backward(c.repo.runs) {
			if run.Commit == c.PathValue("sha") && (len(runs) == 0 || c.FormValue("filter") == "all") {
				runs = append(runs, run.shape())
			}
		}
		return object{"check_runs": page(c, runs)}
	})
}

func (s *Server) updateRun(c call) any {
	body, ok := decode[github.UpdateCheckRunOptions](c)
	i := slices.IndexFunc(c.repo.runs, func(r *Run) bool { return r.id == c.number("id") })
	switch output := body.GetOutput(); {
	case !ok:
		return unreadable
	case i < 0:
		return notFound
	case body.Name == "" || output.GetSummary() == "" || len(output.GetSummary()) > 65535 || len(output.Annotations) > 50:
		return s.invalid(c, "a run needs a name, a summary of at most 65535 bytes, and at most 50 annotations at a time")
	}
	run := c.repo.runs[i]
	run.Title, run.Summary = body.Output.GetTitle(), body.Output.GetSummary()
	run.Annotations = append(run.Annotations, body.Output.Annotations...)
	if body.ExternalID != nil {
		run.externalID = *body.ExternalID
	}
	if body.Conclusion != nil {
		run.Conclusion = *body.Conclusion
	}
	run.Buttons = nil
	for _, action := range body.Actions {
		if len(action.Label) > 20 || len(action.Description) > 40 || len(action.Identifier) > 20 {
			return s.invalid(c, "the action %q is too long", action.Label)
		}
		run.Buttons = append(run.Buttons, action.Identifier)
	}
	return run.shape()
}

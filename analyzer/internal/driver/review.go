package driver

import (
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/driver/stream"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/layout"
)

// review is the work on one root, from phase to phase.
type review struct {
	target layout.Change
	// sent is the latest update, without its plans. shown has the evidence for each of its results.
	sent  stream.Root
	shown []*rules.Result
	// results includes those that another error hides.
	results []*rules.Result
	// steps is the root's budget for all phases, and planned what the first took.
	steps   *budget.Budget
	planned int
	// pass waits for the next phase, unless it is too large or that will hardly need it.
	pass *rules.Pass
	// departures are the blocks that it loses, and another root may gain.
	departures []pairing.Departure
	// broken is set where the plans were stopped half-way, so that no fix can be made of them.
	broken bool
}

// planRoot is the first phase: what the repository's own inputs show.
func (j *Job) planRoot(r *review) stream.Root {
	var pass *rules.Pass
	var plans []finding.Plan
	var counted finding.Coverage
	stop := budget.Guard(func() {
		subject := j.subject(r.target, j.Head, r.steps)
		isListed := j.ListInstances && !r.target.MayRead
		if r.sent.Done = !isListed && !rootplan.IsReached(subject); r.sent.Done {
			if !r.target.MayRead {
				r.sent.Skips = subject.UnreadModules()
			}
			return
		}
		pass = rules.NewPass(rootplan.New(subject), j.Settings)
		if r.sent.Done = j.ListInstances; !j.ListInstances {
			j.judge(r, pass, pass.Run(func(rule rules.Rule) bool { return !pass.IsAdvice(rule) }))
			r.sent.Skips = append(r.sent.Skips, pass.Broken()...)
			if j.shares.Roots > 1 {
				r.departures = pass.Departing()
			}
		}
		plans, counted = j.plans(pass), coverage(pass)
		counted.Roots = 1
		r.sent.Skips = slices.Concat(r.sent.Skips, pass.MisfitSkips(), pass.UnreadModules(), pass.Skips)
	})
	if stop != nil {
		j.salvage(r, pass, stop)
		r.sent.Coverage.Roots = 1
		return r.sent
	}
	if r.planned = r.steps.Spent(); !r.sent.Done && (len(r.results) > 0 || j.shares.Keeps(r.planned)) {
		if r.pass = pass; len(r.results) == 0 {
			pass.Trim()
		}
	}
	update := r.sent
	update.Plans, update.Coverage = plans, counted
	return update
}

// salvage keeps the results of the rules that had finished when a root was stopped.
func (j *Job) salvage(r *review, pass *rules.Pass, stop *budget.Stop) {
	if pass != nil && r.results == nil {
		j.record(r, pass.Results(), func(*rules.Result) []hcl.Range { return nil })
	}
	skip := cutOf(stop).NotPlanned(r.target.Head.Dir)
	if stop.File != "" && !config.IsRemote(stop.File) && j.Head.Exists(stop.File) {
		skip.File, skip.Line = stop.File, stop.Line
	}
	r.sent.Skips, r.sent.Done, r.broken = append(r.sent.Skips, skip), true, true
}

// searchRoot is the optional phase: other inputs, older versions and notices. Where it is stopped, what was found stands.
func (j *Job) searchRoot(r *review) stream.Root {
	pass, planned := r.pass, r.sent.Results
	r.pass = nil
	stop := r.steps.Phase(j.shares.SearchPhase(r.planned), func() {
		if pass == nil {
			pass = j.newPass(r.target, j.Head, r.steps, nil)
		}
		if !j.departures.IsEmpty() {
			j.judge(r, pass, pass.RunAcross(&j.departures))
		}
		pass = pass.Searched()
		j.judge(r, pass, pass.Run(func(rule rules.Rule) bool { return rule.Searches && rule.Level != finding.Notice }))
		j.judge(r, pass, pass.Run(func(rule rules.Rule) bool { return rule.Level == finding.Notice }))
	})
	if pass != nil {
		r.sent.Skips = append(r.sent.Skips, pass.Skips...)
	}
	if stop != nil {
		r.sent.Skips = append(r.sent.Skips, cutOf(stop).NotSearched(r.target.Head.Dir))
	} else if len(r.results) > 0 {
		r.pass = pass
	}
	r.sent.Done = true
	update := r.sent
	if reflect.DeepEqual(update.Results, planned) {
		update.Results, update.SameResults = nil, true
	}
	return update
}

func cutOf(stop *budget.Stop) stream.Cut {
	return stream.Cut{Reason: stop.Err.Error(), Internal: stop.Internal}
}

// judge records the results of a pass, with the comments that bear on them.
func (j *Job) judge(r *review, pass *rules.Pass, results []*rules.Result) {
	hasComments, mistakes := j.commentsOf(r.target.Head.Node)
	r.sent.Skips = append(r.sent.Skips, mistakes...)
	j.record(r, results, func(result *rules.Result) []hcl.Range {
		if !hasComments {
			return nil
		}
		return pass.Origins(result)
	})
}

// record makes plain data of a root's results, with what the settings and comments say of each.
func (j *Job) record(r *review, results []*rules.Result, origins func(*rules.Result) []hcl.Range) {
	shown := slices.DeleteFunc(slices.Clone(results), func(result *rules.Result) bool { return result.Hidden })
	plain := make([]stream.Result, len(shown))
	for i, result := range shown {
		plain[i] = stream.Result{
			Finding: result.Finding, Identity: result.Identity, At: result.At, Remote: config.IsRemote(result.At.Filename),
			InExample: r.target.Head.Example, Shown: result.Shown,
			Excluded: j.Settings.Excludes(result.File), Accepted: j.acceptance(result, origins(result)),
		}
	}
	r.results, r.shown, r.sent.Results = results, shown, plain
}

// newPass must be called under [budget.Guard].
func (j *Job) newPass(target layout.Change, head *tree.Tree, steps *budget.Budget, focus *rootplan.Focus) *rules.Pass {
	subject := j.subject(target, head, steps)
	if subject.Focus = focus; focus != nil {
		subject.SearchSteps = budget.Searches(1) // the proofs of fixes have a pool of their own
	}
	return rules.NewPass(rootplan.New(subject), j.Settings)
}

func (j *Job) subject(target layout.Change, head *tree.Tree, steps *budget.Budget) rootplan.Subject {
	for _, root := range []*layout.Root{target.Head, target.Base} {
		if root != nil && root.Node.Calls > config.MaxCalls {
			panic(budget.Stop{Err: budget.PastLimit(config.MaxCalls, "module calls in one root")})
		}
	}
	subject := rootplan.Subject{
		Head: target.Head, Base: target.Base, BaseUnreadable: target.BaseBroken, IsCaller: j.Loader.HasBaseRemote(),
		HeadTree: head, BaseTree: j.Base, Changed: j.Changed, Change: j.change, ReadsNoChange: target.ReadsNoChange,
		SearchSteps: budget.Searches(j.searchers(target)),
		DataTypes:   j.Settings.DataTypes,
		Schemas:     j.Schemas, Index: &j.index, Budget: steps,
	}
	subject.States = j.statesOf(target.Head)
	return subject
}

// searchers returns with how many roots one shares the steps for searches.
func (j *Job) searchers(target layout.Change) int {
	if target.MayRead {
		return j.shares.Roots
	}
	return j.shares.Edited
}

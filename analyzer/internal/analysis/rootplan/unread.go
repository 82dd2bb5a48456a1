package rootplan

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// UnreadModules names each call whose module could not be had, in a root that the change does not reach.
func (s Subject) UnreadModules() []finding.Skip {
	return s.unreadAtHead(func(address.Address, *config.Node, *config.Block) bool { return false })
}

// UnreadModules names each call whose module could not be had. It is Unchecked
// where the change edits the call or what it is given, or only one revision has the module.
func (s *Plans) UnreadModules() []finding.Skip {
	return append(s.unreadAtHead(s.editsUnread), s.unreadInBase()...)
}

func (s Subject) unreadAtHead(isEdited func(address.Address, *config.Node, *config.Block) bool) (skips []finding.Skip) {
	// A module that is called on several paths is named at the first, and at each that is edited.
	seen := map[*config.Node]bool{}
	address.Walk(s.Head.Node, func(node *config.Node, path address.Address) {
		if len(node.Missing) == 0 {
			return
		}
		for _, call := range node.Module.Calls() {
			unread, isMissing := node.Missing[call.Name]
			if unchecked := isMissing && isEdited(path, node, call); unchecked || isMissing && !seen[node] {
				skips = withSkip(skips, s.Place(path, call.Header), call.Address+" was not analysed", unread, unchecked)
			}
		}
		seen[node] = true
	})
	return skips
}

func withSkip(skips []finding.Skip, at hcl.Range, subject string, unread config.Unread, unchecked bool) []finding.Skip {
	skip := finding.Skip{File: at.Filename, Line: at.Start.Line, Reason: subject + ": " + unread.Reason, Package: unread.Package}
	if i := slices.Index(skips, skip); i >= 0 {
		skips[i].Unchecked = unchecked
		return skips
	}
	if skip.Unchecked = unchecked; slices.Contains(skips, skip) {
		return skips
	}
	return append(skips, skip)
}

// editsUnread reports whether the change bears on a call whose module head cannot read.
func (s *Plans) editsUnread(path address.Address, node *config.Node, call *config.Block) bool {
	if s.Change == nil || s.Base == nil {
		return s.Change != nil
	}
	before := address.NodeAt(s.Base.Node, path)
	if before == nil || s.Change.HasPart(before.Module, node.Module, call, "") || s.Change.HasUnread(before, node, call) {
		return true
	}
	at := path.Child(call.Address, address.Key{})
	return s.Change.MovesInto(s.Base.Node, s.Head.Node, at) || slices.ContainsFunc(s.Environments, func(environment *Environment) bool {
		return environment.inBase() == nil || environment.reach().At(s.Head.Node, path).Has(call, "") && environment.passesOtherValues(at)
	})
}

// passesOtherValues reports whether a call gets other keys or arguments than in base, with the environment's inputs or with any.
func (t *Environment) passesOtherValues(call address.Address) bool {
	differ := func(head, base *plan.Plan) bool { return !slices.Equal(givenTo(head, call), givenTo(base, call)) }
	return slices.ContainsFunc(t.Scenarios, func(scenario *Scenario) bool { return differ(scenario.Head, scenario.Base) }) ||
		t.OpenPlan() != nil && differ(t.plans.Symbolic())
}

func givenTo(p *plan.Plan, call address.Address) (given []value.Digest) {
	for _, block := range p.Top.Find(call) {
		if open := block.Expansion().Open; open != nil {
			given = append(given, p.Digest(open))
		}
		for _, instance := range block.Expansion().Evaluated() {
			given = append(given, value.DigestOf(instance.Address()), p.Digest(instance.Arguments()))
		}
	}
	return given
}

// unreadInBase names the remote modules that only base cannot read: what they hold may be moved or destroyed unseen.
func (s *Plans) unreadInBase() (skips []finding.Skip) {
	if s.Base == nil || len(s.States) > 0 {
		return nil
	}
	address.Walk(s.Base.Node, func(before *config.Node, path address.Address) {
		for name, unread := range before.Missing {
			call := before.Module.ByAddress["module."+name]
			at := path.Child(call.Address, address.Key{})
			now, sure := address.Declared(s.Head.Node, at)
			switch {
			case !sure, config.IsLocalSource(call.SourceText): // base was never applied with a folder that is broken
			case now == nil:
				place := hcl.Range{Filename: s.Head.Dir}
				if s.HeadTree.Exists(call.Header.Filename) {
					place.Filename = call.Header.Filename
				}
				skips = withSkip(skips, place, at.Static()+" is removed, and what it holds was not analysed", unread, true)
			case address.NodeAt(s.Head.Node, at) != nil:
				skips = withSkip(skips, s.Place(path, now.Header), call.Address+" was not compared with the version before this change", unread, true)
			}
		}
	})
	return skips
}

// FollowsUnreadInBase reports whether a step is in, or waits for, a module that only base
// cannot read. Nobody can then say that base did not have the same fault.
func (s *Plans) FollowsUnreadInBase(vertex plan.Vertex) bool {
	if s.Base == nil || !slices.ContainsFunc(s.Base.Node.Nodes(), func(node *config.Node) bool { return len(node.Missing) > 0 }) {
		return false
	}
	return vertex.IsOrFollows(func(step plan.Vertex) bool {
		_, sure := address.Declared(s.Base.Node, step.Block.Path())
		return !sure
	})
}

package templates

import (
	"fmt"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/english"
)

// totals counts instances over all roots and environments.
type totals struct {
	Destroyed int `json:"destroyed"`
	Replaced  int `json:"replaced"`
	Unsure    int `json:"unsure"`
	Updated   int `json:"updated"`
	Moved     int `json:"moved"`
	Added     int `json:"added"`
}

func totalsOf(plans ...finding.Plan) (t totals) {
	for _, p := range plans {
		t.Destroyed += len(p.Destroyed)
		t.Replaced += len(p.Replaced)
		t.Unsure += len(p.Unsure)
		t.Updated += len(p.Updated)
		t.Moved += len(p.Moved)
		t.Added += len(p.Added)
	}
	return t
}

func (t totals) lost() int { return t.Destroyed + t.Replaced }

// losses is for a title.
func (t totals) losses() string {
	return t.inWords(append([]action{destroyed, replaced}, t.nonZero(unsure)...)...)
}

// action is the word for one of the totals.
type action string

const destroyed, replaced, unsure, updated, moved, added action = "destroyed", "replaced", "unsure", "updated", "moved", "added"

func (t totals) of(a action) int {
	return map[action]int{destroyed: t.Destroyed, replaced: t.Replaced, unsure: t.Unsure, updated: t.Updated, moved: t.Moved, added: t.Added}[a]
}

func (t totals) nonZero(actions ...action) []action {
	return slices.DeleteFunc(actions, func(a action) bool { return t.of(a) == 0 })
}

// inWords is such as "1 destroyed, 0 replaced".
func (t totals) inWords(actions ...action) string {
	parts := make([]string, len(actions))
	for i, a := range actions {
		parts[i] = fmt.Sprint(t.of(a), " ", a)
	}
	return strings.Join(parts, ", ")
}

// Losses is the sentence that each format begins with, or empty if no instance goes.
func (v reportView) Losses() string {
	var what string
	switch t := totalsOf(v.Report.Plans...); {
	case t.lost() == 0:
		return ""
	case t.Replaced == 0:
		what = "destroys " + english.Count(t.Destroyed, "instance")
	case t.Destroyed == 0:
		what = "replaces " + english.Count(t.Replaced, "instance")
	default:
		what = fmt.Sprintf("destroys %s and replaces %d", english.Count(t.Destroyed, "instance"), t.Replaced)
	}
	harmed := slices.DeleteFunc(slices.Clone(v.Report.Plans), func(p finding.Plan) bool { return totalsOf(p).lost() == 0 })
	if len(v.Report.Plans) > 1 {
		what += ", in " + english.Count(len(harmed), "environment")
	}
	return "This change " + what + "."
}

package index

import (
	"path"
	"slices"
	"strings"

	"tfsteady/internal/run/modules"
)

// Audience is who reads a check on a module's pull request. Its author controls
// the module, and so can make the check print any value that a caller passes in.
type Audience struct {
	Module   *Repository
	FromFork bool
}

func (r *Repository) visibility() modules.Visibility {
	return modules.RepositoryOf(r.Repository).Visibility
}

// Others returns the repositories but the module's that the audience may know of.
func (v *View) Others(a Audience) []*Repository {
	return slices.DeleteFunc(slices.Clone(v.Repositories), func(r *Repository) bool { return r == a.Module || !a.mayCount(r) })
}

func (a Audience) mayCount(r *Repository) bool {
	return r.visibility() == modules.Public || !a.FromFork && a.Module.visibility() != modules.Public
}

// MaySee reports whether a caller may be judged and shown. shareWith is from the settings that apply to it.
func (a Audience) MaySee(caller *Repository, shareWith []string) bool {
	switch visibility := caller.visibility(); {
	case !a.mayCount(caller):
		return false
	case visibility == modules.Public, visibility == modules.Internal && a.Module.visibility() == modules.Internal:
		return true
	}
	return strings.EqualFold(caller.Owner.Login, a.Module.Owner.Login) && slices.ContainsFunc(shareWith, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(a.Module.Name)) // a bad pattern matches nothing
		return matches
	})
}

package index

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"tfsteady/internal/run/modules"
)

// A package has several keys. Its repository's id outlasts a rename, and its
// name is all there is of one that does not exist yet.
func idKey(id int64) string             { return "id:" + strconv.FormatInt(id, 10) }
func nameKey(fullName string) string    { return "git:" + strings.ToLower(fullName) }
func registryKey(address string) string { return registryPrefix + address }

const registryPrefix = "registry:"

// keysOfSource also returns the repository that GitHub has under that name today, if any.
func (v *View) keysOfSource(ctx context.Context, repositories modules.Repositories, source modules.Source) ([]string, modules.Repository) {
	if source.Registry != "" {
		return []string{registryKey(source.Registry)}, modules.Repository{}
	}
	owner, name, ok := source.Repository()
	if !ok || source.Host != v.Host {
		return nil, modules.Repository{}
	}
	named, err := repositories.Describe(ctx, owner, name)
	if err != nil {
		return []string{nameKey(source.Path)}, modules.Repository{}
	}
	return []string{nameKey(source.Path), idKey(named.ID)}, named
}

// keys is a set.
type keys map[string]bool

func (k keys) add(r *Repository, publishedAs []string) {
	k[idKey(r.ID)], k[nameKey(r.FullName())] = true, true
	for _, address := range publishedAs {
		if source, ok := modules.Parse(address, ""); ok {
			k[registryKey(source.Registry)] = true
		}
	}
}

func (k keys) hasAny(of []string) bool {
	return slices.ContainsFunc(of, func(key string) bool { return k[key] })
}

// Callers are the repositories whose entries lead to a module.
type Callers struct {
	Repositories []*Repository

	view *View
	// module has the module's keys, and onTheWay those of its callers.
	module, onTheWay keys
}

// CallersOf looks among some repositories for those that call a module, directly or through others of them.
func (v *View) CallersOf(module *Repository, publishedAs []string, among []*Repository) Callers {
	c := Callers{view: v, module: keys{}, onTheWay: keys{}}
	c.module.add(module, publishedAs)
	calls := map[*Repository]bool{}
	for grown := true; grown; {
		grown = false
		for _, r := range among {
			if !calls[r] && (c.module.hasAny(r.Calls) || c.onTheWay.hasAny(r.Unfixed)) {
				calls[r], grown = true, true
				c.onTheWay.add(r, r.PublishedAs)
			}
		}
	}
	c.Repositories = slices.DeleteFunc(slices.Clone(among), func(r *Repository) bool { return !calls[r] })
	return c
}

// IsModule reports whether a source names the module.
func (c Callers) IsModule(ctx context.Context, repositories modules.Repositories, source modules.Source) bool {
	named, _ := c.view.keysOfSource(ctx, repositories, source)
	return c.module.hasAny(named)
}

// IsOnTheWay reports whether a source names one of the callers.
func (c Callers) IsOnTheWay(ctx context.Context, repositories modules.Repositories, source modules.Source) bool {
	named, _ := c.view.keysOfSource(ctx, repositories, source)
	return c.onTheWay.hasAny(named)
}

// CallsRegistry reports whether the repository calls any module by its address in a registry.
func (r *Repository) CallsRegistry() bool {
	return slices.ContainsFunc(r.Calls, func(key string) bool { return strings.HasPrefix(key, registryPrefix) })
}

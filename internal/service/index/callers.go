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

func keysInRegistries(publishedAs []string) (published []digest) {
	for _, address := range publishedAs {
		if source, ok := modules.Parse(address, ""); ok {
			published = append(published, digestOf(registryKey(source.Registry)))
		}
	}
	return published
}

func (e *entry) setKeys(called, unpinned, publishedAs []string) {
	distinct := func(keys []string) []digest { return slices.Compact(slices.Sorted(slices.Values(digestsOf(keys)))) }
	e.Called, e.Unpinned, e.Published = distinct(called), distinct(unpinned), keysInRegistries(publishedAs)
	e.CallsRegistry = slices.ContainsFunc(called, func(key string) bool { return strings.HasPrefix(key, registryPrefix) })
}

// keys is a set.
type keys map[digest]bool

func (k keys) add(r *Repository, published []digest) {
	k[digestOf(idKey(r.ID))], k[digestOf(nameKey(r.FullName()))] = true, true
	for _, key := range published {
		k[key] = true
	}
}

func (k keys) hasAny(of []digest) bool {
	return slices.ContainsFunc(of, func(key digest) bool { return k[key] })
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
	c.module.add(module, keysInRegistries(publishedAs))
	calls := map[*Repository]bool{}
	for grown := true; grown; {
		grown = false
		for _, r := range among {
			if !calls[r] && (c.module.hasAny(r.Called) || c.onTheWay.hasAny(r.Unpinned)) {
				calls[r], grown = true, true
				c.onTheWay.add(r, r.Published)
			}
		}
	}
	c.Repositories = slices.DeleteFunc(slices.Clone(among), func(r *Repository) bool { return !calls[r] })
	return c
}

// IsModule reports whether a source names the module.
func (c Callers) IsModule(ctx context.Context, repositories modules.Repositories, source modules.Source) bool {
	named, _ := c.view.keysOfSource(ctx, repositories, source)
	return c.module.hasAny(digestsOf(named))
}

// IsOnTheWay reports whether a source names one of the callers.
func (c Callers) IsOnTheWay(ctx context.Context, repositories modules.Repositories, source modules.Source) bool {
	named, _ := c.view.keysOfSource(ctx, repositories, source)
	return c.onTheWay.hasAny(digestsOf(named))
}

package tree

import (
	"path"
	"slices"
)

// Changed is the paths that differ between two revisions. It is immutable.
type Changed struct {
	head *Tree
	// withFolders has the paths and all folders above them.
	paths, withFolders map[string]bool
}

// NewChanged returns a set that follows links as head has them.
func NewChanged(head *Tree, paths []string) Changed {
	c := Changed{head: head, paths: map[string]bool{}, withFolders: map[string]bool{}}
	for _, name := range paths {
		for c.paths[name] = true; !c.withFolders[name]; name = path.Dir(name) {
			c.withFolders[name] = true
		}
	}
	return c
}

// Has reports whether a name is one of the paths, or leads to or through one by links.
func (c Changed) Has(name string) bool { return c.leadsTo(c.paths, name) }

// HasWithin is Has, and also true for a folder with one of the paths anywhere below it.
func (c Changed) HasWithin(name string) bool { return c.leadsTo(c.withFolders, name) }

func (c Changed) leadsTo(paths map[string]bool, name string) bool {
	return paths[name] || len(paths) > 0 && slices.ContainsFunc(c.head.Trail(name), func(step string) bool { return paths[step] })
}

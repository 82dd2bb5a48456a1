package terragrunt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/internal/sourceaddr"
)

// This file reads the units and stacks that a stack takes from another repository.

// packagesFolder is where those repositories seem to be.
const packagesFolder = ".terragrunt-packages"

// remotePackage is a repository or archive, with the address that gives a folder in it.
type remotePackage struct {
	config.Fetched
	address, query string
}

// mount returns the folder at which a remote source can be read.
func (r *Repository) mount(source Source) (string, error) {
	fetched, err := r.configs.Resolver(r.tree).Fetch(source.Remote, source.Version)
	if err != nil {
		return "", err
	}
	address, _, query := sourceaddr.Split(source.Remote)
	if query != "" {
		query = "?" + query
	}
	name := fmt.Sprintf("%08x", checksum(address+query))
	r.packages[name] = &remotePackage{fetched, address, query}
	return path.Join(packagesFolder, name, fetched.Dir), nil
}

// packageOf returns the remote package that holds a name, and the name there. It is nil for one in the tree.
func (r *Repository) packageOf(name string) (*remotePackage, string) {
	below, isRemote := strings.CutPrefix(name, packagesFolder+"/")
	mount, rest, _ := strings.Cut(below, "/")
	if found := r.packages[mount]; isRemote && found != nil {
		return found, path.Clean(rest)
	}
	return nil, name
}

// find returns the tree that holds a name, and the name there.
func (r *Repository) find(name string) (*tree.Tree, string) {
	if remote, rest := r.packageOf(name); remote != nil {
		return remote.Tree, rest
	}
	return r.tree, name
}

func (r *Repository) content(name string) ([]byte, error) {
	files, name := r.find(name)
	return files.ReadFile(name)
}

func (r *Repository) holds(name string) bool {
	files, name := r.find(name)
	return files.Exists(name)
}

func (r *Repository) isDir(name string) bool {
	files, name := r.find(name)
	return files.IsDir(name)
}

func (r *Repository) isRemote(name string) bool {
	remote, _ := r.packageOf(name)
	return remote != nil
}

// homeOf returns the block in this repository that brings a unit in, and whether every package on the way is pinned.
func (r *Repository) homeOf(unit *Unit) (home hcl.Range, isPinned bool) {
	isPinned = true
	for c := r.components[unit.Dir]; c != nil; c = r.components[c.stackDir] {
		if remote, _ := r.packageOf(c.source); remote != nil && !remote.Pinned {
			isPinned = false
		}
		if c.block != nil && home.Filename == "" && !r.isRemote(c.block.DefRange().Filename) {
			home = c.block.DefRange()
		}
	}
	return home, isPinned
}

// bringHome makes a unit that is read from another repository speak of this one: what is
// written there is shown at the block of the stack that brings it in.
func (r *Repository) bringHome(unit *Unit) {
	home, isPinned := r.homeOf(unit)
	unit.Source.Guessed = unit.Source.Guessed || !isPinned // what was applied may be another revision of it
	place := func(at *hcl.Range) {
		if r.isRemote(at.Filename) {
			*at = home
		}
	}
	for _, inputs := range []map[string]Input{unit.Inputs, unit.Vars} {
		for name, in := range inputs {
			place(&in.Range)
			inputs[name] = in
		}
	}
	for i := range unit.Generated {
		place(&unit.Generated[i].Range)
	}
	place(&unit.Source.Range)
	skipAtHome := func(skip finding.Skip) finding.Skip {
		if remote, name := r.packageOf(skip.File); remote != nil { // no pull request here can mend it
			reason := fmt.Sprintf("%s//%s:%d: %s", remote.address, name, skip.Line, skip.Reason)
			return finding.Skip{File: home.Filename, Line: home.Start.Line, Reason: reason, Unchecked: true, Internal: skip.Internal, Unit: skip.Unit}
		}
		return skip
	}
	for i, skip := range unit.Unread {
		unit.Unread[i] = skipAtHome(skip)
	}
	if unit.Problem != nil {
		unit.Problem = new(skipAtHome(*unit.Problem))
	} else if r.hasRemoteExtras(unit) {
		unit.Source = Source{Problem: "it lays files from another repository over its module's", Range: unit.Source.Range}
	} else if remote, dir := r.packageOf(unit.Source.Dir); remote != nil {
		unit.Source.Dir, unit.Source.Remote = "", remote.address+"//"+dir+remote.query
	}
	if r.isRemote(unit.File) {
		unit.File = home.Filename
	}
}

func (r *Repository) hasRemoteExtras(unit *Unit) bool {
	files, dir := r.find(unit.FilesDir)
	entries, _ := files.ReadDir(dir) // the unit's file was read from it
	return slices.ContainsFunc(unit.VarFiles, r.isRemote) || r.isRemote(unit.FilesDir) && slices.ContainsFunc(entries, func(e tree.Entry) bool {
		return config.IsAutoLoaded(e.Name) || config.IsFileName(e.Name) && unit.Source.Dir != unit.FilesDir
	})
}

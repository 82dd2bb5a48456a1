// Package settings reads what a repository says about its own check:
// .tfsteady.hcl and tfsteady:ignore comments.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
)

// FileName is where a tree keeps its settings.
const FileName = ".tfsteady.hcl"

// File is a settings file from outside the tree.
type File struct {
	Name    string
	Content []byte
}

// Settings are those in force for one analysis.
type Settings struct {
	// Dir is where the patterns of head's settings start. It may be "" for the top.
	Dir    string
	FailOn finding.Level
	// FailOnIncomplete makes a partial check fail.
	FailOnIncomplete bool
	// Loosened says what head's settings will switch off once merged.
	Loosened []string
	// ShareWith has patterns of the repositories whose checks may show this one's
	// roots. PublishedAs has its addresses in registries.
	ShareWith, PublishedAs []string
	// DataTypes has patterns of more resource types for forced-replacement.
	DataTypes []string

	exclude, disabled []string
	levels            map[string]finding.Level
	roots             []rootBlock
	// base is set on the settings in force, and head on those that describe base.
	base, head *Settings
}

// Root is what the settings say of one folder.
type Root struct {
	// Declared is set where the folder is a root whatever calls it.
	Declared        bool
	Engine, Version string
	Environments    []Environment
	// Supplied is for each of its environments, declared or discovered.
	Supplied
}

// Environment is one that the settings name.
type Environment struct {
	Name string
	// VarFiles are relative to the root.
	VarFiles  []string
	Workspace string
	Supplied
	// File and Line are where it is declared.
	File string
	Line int
}

type rootBlock struct {
	pattern string
	Root
}

// Default returns the settings of a repository that has none.
func Default() *Settings {
	return &Settings{FailOn: finding.Failure, levels: map[string]finding.Level{}}
}

// Load is LoadFor the top of the tree.
func Load(base, head *tree.Tree, override, fallback *File) (*Settings, []finding.Skip) {
	return LoadFor(".", base, head, override, fallback)
}

// LoadFor returns the settings for a folder of head: its own, else the nearest above it.
// An override stands in for the folder's own file, and a fallback serves a tree
// without any; base and both may be nil.
// What loosens the check is read from base, so that a change cannot excuse itself.
//
// The skips are the mistakes in head's settings, which block unless base has
// them too. What is valid still counts.
func LoadFor(dir string, base, head *tree.Tree, override, fallback *File) (*Settings, []finding.Skip) {
	dir = path.Clean(dir)
	if override != nil {
		return parse(*override, dir)
	}
	proposed, skips := read(head, dir, fallback)
	if base == nil {
		return proposed, skips
	}
	merged, old := read(base, dir, fallback)
	for i, skip := range skips {
		skips[i].Blocking = !slices.ContainsFunc(old, func(was finding.Skip) bool { return was.Reason == skip.Reason })
	}
	inForce := *merged
	inForce.roots, inForce.base, inForce.Loosened = proposed.roots, merged, loosened(merged, proposed)
	inForce.Dir, merged.head = proposed.Dir, proposed
	return &inForce, skips
}

func read(t *tree.Tree, dir string, fallback *File) (*Settings, []finding.Skip) {
	name := path.Join(dir, FileName)
	content, err := t.ReadFile(name)
	switch {
	case err == nil:
		return parse(File{name, content}, dir)
	case !errors.Is(err, fs.ErrNotExist):
		return Default(), []finding.Skip{{File: name, Line: 1, Reason: err.Error(), Blocking: true, PastLimit: tree.IsLimit(err)}}
	case dir != path.Dir(dir):
		return read(t, path.Dir(dir), fallback)
	case fallback != nil:
		return parse(*fallback, ".")
	}
	return Default(), nil
}

func loosened(before, after *Settings) []string {
	var changes []string
	switch {
	case before.FailOn.AtLeast(after.FailOn):
	case after.FailOn == finding.Never:
		changes = append(changes, `fail_on becomes "never": the check will be advisory`)
	default:
		changes = append(changes, fmt.Sprintf("fail_on goes from %q to %q", before.FailOn, after.FailOn))
	}
	if before.FailOnIncomplete && !after.FailOnIncomplete {
		changes = append(changes, "fail_on_incomplete will be switched off: a partial check will no longer fail")
	}
	for _, pattern := range after.exclude {
		if !slices.Contains(before.exclude, pattern) {
			changes = append(changes, fmt.Sprintf("%q will be excluded", pattern))
		}
	}
	for _, pattern := range before.DataTypes {
		if !slices.Contains(after.DataTypes, pattern) {
			changes = append(changes, fmt.Sprintf("%q will no longer be among the types of the rule %s", pattern, finding.ForcedReplacement))
		}
	}
	for _, rule := range after.disabled {
		if before.Enabled(rule) {
			changes = append(changes, fmt.Sprintf("the rule %s will be switched off", rule))
		}
	}
	for _, rule := range finding.Rules() {
		// A rule that is left to itself gives up to failures.
		switch was, will := before.levels[rule], after.levels[rule]; {
		case will == "" && was != "" && was != finding.Notice:
			changes = append(changes, fmt.Sprintf("the rule %s will go from the level %q back to its own levels", rule, was))
		case will != "" && !will.AtLeast(cmp.Or(was, finding.Failure)):
			changes = append(changes, fmt.Sprintf("the findings of the rule %s will have the level %q", rule, will))
		}
	}
	return changes
}

// OfBase returns the settings that describe the base revision's roots.
func (s *Settings) OfBase() *Settings {
	return cmp.Or(s.base, s)
}

// Equal leaves out where each environment is declared.
func (r Root) Equal(other Root) bool {
	return r.Declared == other.Declared && r.Engine == other.Engine && r.Version == other.Version && r.equal(other.Supplied) &&
		slices.EqualFunc(r.Environments, other.Environments, func(a, b Environment) bool {
			return a.Name == b.Name && a.Workspace == b.Workspace && slices.Equal(a.VarFiles, b.VarFiles) && a.equal(b.Supplied)
		})
}

// Enabled reports whether a rule is on.
func (s *Settings) Enabled(rule string) bool {
	return !slices.Contains(s.disabled, rule)
}

// Level returns the level of a rule's finding, which the rule itself puts at own.
func (s *Settings) Level(rule string, own finding.Level) finding.Level {
	return cmp.Or(s.levels[rule], own)
}

// Excludes reports whether a pattern matches the file or folder, or a folder above it.
func (s *Settings) Excludes(name string) bool {
	for _, pattern := range s.exclude {
		for at := name; ; at = path.Dir(at) {
			if matches(pattern, at) {
				return true
			}
			if parent := path.Dir(at); parent == "." || parent == at {
				break
			}
		}
	}
	return false
}

// Root merges the root blocks that match a folder. A later block wins, for
// each argument, each supplied value and each environment's name.
func (s *Settings) Root(dir string) Root {
	var merged Root
	for _, block := range s.roots {
		if !matches(block.pattern, dir) {
			continue
		}
		merged.Declared = merged.Declared || block.pattern == dir || len(block.Environments) > 0
		merged.Supplied = merged.With(block.Supplied)
		if block.Engine != "" {
			merged.Engine = block.Engine
		}
		if block.Version != "" {
			merged.Version = block.Version
		}
		for _, environment := range block.Environments {
			merged.Environments = slices.DeleteFunc(merged.Environments, func(e Environment) bool { return e.Name == environment.Name })
			merged.Environments = append(merged.Environments, environment)
		}
	}
	if s.head != nil {
		return merged.suppliedAs(s.head.Root(dir))
	}
	return merged
}

// matches gives the top folder, ".", only to "." and "**": "*" means a folder in it.
func matches(pattern, name string) bool {
	if name == "." {
		return pattern == "." || pattern == "**"
	}
	return pattern == name || doublestar.MatchUnvalidated(pattern, name)
}

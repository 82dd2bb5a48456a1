package fix

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
)

// Change replaces the bytes from Start up to End of a file.
type Change struct {
	File       string
	Start, End int
	Text       string
}

// Effect is what a patch does besides changing how a value is spelled.
type Effect uint8

// The effects.
const (
	// Resizes edits a count or for_each.
	Resizes Effect = 1 << iota
	// Moves adds or repairs moved blocks.
	Moves
	// Rekeys gives the same instances other keys.
	Rekeys
	// KeepsPosition is set where an instance still goes by its place in a list.
	KeepsPosition
	// Retypes is set where a module's list of ids becomes a map.
	Retypes
)

// Patch is changes that hold only together.
type Patch struct {
	Summary string
	Changes []Change
	Effects Effect
	// Dropped has the old addresses of the objects whose item is gone, which get no move.
	Dropped []string
	// rekeyed has the addresses of the blocks that get other keys.
	rekeyed []string
}

// Refusal says, in words for users, why no patch is safe and what to do instead.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Has reports whether the patch has any of the effects.
func (p Patch) Has(effects Effect) bool { return p.Effects&effects != 0 }

// Files lists the files that the patch edits.
func (p Patch) Files() []string {
	names := make([]string, len(p.Changes))
	for i, change := range p.Changes {
		names[i] = change.File
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Touches reports whether the patch edits inside a range.
func (p Patch) Touches(at hcl.Range) bool {
	return slices.ContainsFunc(p.Changes, func(c Change) bool {
		return c.File == at.Filename && c.Start <= at.End.Byte && at.Start.Byte <= c.End
	})
}

// Join returns the patches as one, or false if they edit the same bytes differently, or one needs keys that another takes away.
func Join(patches ...Patch) (Patch, bool) {
	var joined Patch
	for i, patch := range patches {
		if slices.ContainsFunc(patches[:i], func(earlier Patch) bool { return slices.Equal(earlier.Changes, patch.Changes) }) ||
			slices.ContainsFunc(patches, func(other Patch) bool { return other.implies(patch) && !patch.implies(other) }) {
			continue
		}
		if slices.ContainsFunc(patches, patch.readsOldKeysOf) {
			return Patch{}, false
		}
		joined.Changes, joined.rekeyed = append(joined.Changes, patch.Changes...), append(joined.rekeyed, patch.rekeyed...)
		joined.Effects, joined.Dropped = joined.Effects|patch.Effects, append(joined.Dropped, patch.Dropped...)
		if !strings.Contains(joined.Summary, patch.Summary) {
			joined.Summary = strings.TrimSpace(joined.Summary + " " + patch.Summary)
		}
	}
	var fits bool
	joined.Changes, fits = ordered(joined.Changes)
	return joined, fits
}

// readsOldKeysOf reports whether a patch writes code that reads a block to which another gives new keys. Only its length stays as it was.
func (p Patch) readsOldKeysOf(other Patch) bool {
	return !p.Has(Rekeys|Moves) && slices.ContainsFunc(other.rekeyed, func(block string) bool {
		name := regexp.MustCompile(regexp.QuoteMeta(block) + `($|[^\w-])`)
		return slices.ContainsFunc(p.Changes, func(c Change) bool { return name.MatchString(strings.ReplaceAll(c.Text, "length("+block+")", "")) })
	})
}

// implies reports whether a patch adds every condition that another does, and does the same besides.
func (p Patch) implies(other Patch) bool {
	const and = " && "
	return slices.EqualFunc(p.Changes, other.Changes, func(a, b Change) bool {
		isBeside := a.File == b.File && a.Start == b.Start && a.End == b.End
		return a == b || isBeside && strings.HasPrefix(b.Text, and) && strings.HasPrefix(a.Text, and) &&
			(strings.HasSuffix(a.Text, b.Text) || strings.HasPrefix(a.Text, b.Text+and))
	})
}

// ordered sorts changes, keeping the order of insertions at one place, and reports whether none overlap.
func ordered(changes []Change) ([]Change, bool) {
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	changes = slices.CompactFunc(changes, func(a, b Change) bool { return a == b && a.End > a.Start })
	for i := 1; i < len(changes); i++ {
		if changes[i].File == changes[i-1].File && changes[i].Start < changes[i-1].End {
			return nil, false
		}
	}
	return changes, true
}

// Then returns the patch followed by one that was drafted on its result, or
// false if that edits what the first one wrote.
func (p Patch) Then(next Patch) (Patch, bool) {
	own, fits := ordered(p.Changes)
	next.Changes = slices.Clone(next.Changes)
	for i, change := range next.Changes {
		grown := 0
		for _, earlier := range own {
			start := earlier.Start + grown
			if earlier.File != change.File || change.End <= start {
				continue
			}
			fits = fits && change.Start >= start+len(earlier.Text)
			grown += len(earlier.Text) - (earlier.End - earlier.Start)
		}
		next.Changes[i].Start, next.Changes[i].End = change.Start-grown, change.End-grown
	}
	joined, apart := Join(p, next)
	return joined, fits && apart
}

// Apply returns the edited files, not yet aligned. It returns false where a
// file is not ours to edit, or a comment would be lost.
func (p Patch) Apply(files *tree.Tree) (map[string][]byte, bool) {
	if !p.Applies(files) {
		return nil, false
	}
	changes, _ := ordered(p.Changes)
	edited := map[string][]byte{}
	for _, name := range p.Files() {
		content := editable(files, name)
		edited[name] = splice(content, 0, len(content), changesIn(changes, name))
	}
	return edited, true
}

// Applies reports whether [Patch.Apply] would succeed, and copies no file.
func (p Patch) Applies(files *tree.Tree) bool {
	changes, fits := ordered(p.Changes)
	return fits && len(changes) > 0 && !slices.ContainsFunc(p.Files(), func(name string) bool {
		content, own := editable(files, name), changesIn(changes, name)
		return content == nil || own[len(own)-1].End > len(content) || losesComment(content, own)
	})
}

func changesIn(changes []Change, file string) []Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.File != file })
}

// splice returns part of content with the ordered changes, which all lie in it, made.
func splice(content []byte, start, end int, changes []Change) []byte {
	var out []byte
	for _, change := range changes {
		out = append(append(out, content[start:change.Start]...), change.Text...)
		start = change.End
	}
	return append(out, content[start:end]...)
}

// bannerLength is how far into a file a generator's warning is looked for.
const bannerLength = 300

// editable returns a file's content, or nil for one that is remote, generated or in JSON.
func editable(files *tree.Tree, name string) []byte {
	if config.IsRemote(name) || !strings.HasSuffix(name, ".tf") && !strings.HasSuffix(name, ".tofu") {
		return nil
	}
	content, err := files.ReadFile(name)
	if err != nil {
		return nil
	}
	banner := bytes.ToLower(content[:min(len(content), bannerLength)])
	if bytes.Contains(banner, []byte("generated")) && bytes.Contains(banner, []byte("do not edit")) {
		return nil
	}
	return content
}

func losesComment(content []byte, changes []Change) bool {
	for _, change := range changes {
		tokens, _ := hclsyntax.LexExpression(content[change.Start:change.End], "", hcl.InitialPos) // a fragment need not be valid
		for _, token := range tokens {
			if token.Type == hclsyntax.TokenComment && !strings.Contains(change.Text, string(bytes.TrimSpace(token.Bytes))) {
				return true
			}
		}
	}
	return false
}

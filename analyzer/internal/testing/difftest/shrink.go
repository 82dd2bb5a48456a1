package difftest

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Shrink takes declarations out of both sides of a change for as long as a
// disagreement of the same kind and topic is left.
func (j Judge) Shrink(ctx context.Context, change Change, like Disagreement) Change {
	tried := map[string]bool{}
	persists := func(c Change) bool {
		id := fmt.Sprint(c)
		if tried[id] {
			return false
		}
		tried[id] = true
		result, err := j.Compare(ctx, c)
		return err == nil && result.Tally[OtherErrors] == 0 &&
			slices.ContainsFunc(result.Disagreements, func(d Disagreement) bool { return d.Kind == like.Kind && d.Topic == like.Topic })
	}
	// What nothing refers to goes first, as it is the least likely to matter.
	essential := keySet{}
	for ctx.Err() == nil {
		loose := change.looseKeys(essential)
		if len(loose) == 0 {
			break
		}
		change = change.dropAny(loose, essential, persists)
	}
	return change
}

// looseKeys returns the declarations that none refers to, less the essential ones.
func (c Change) looseKeys(essential keySet) []string {
	all := slices.Concat(declarationsOf(c.Base), declarationsOf(c.Head))
	keys := keySet{}
	for _, d := range all {
		keys[d.key] = true
	}
	for _, d := range all {
		for _, need := range d.needs {
			if need != d.key {
				delete(keys, need)
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(keys)), func(key string) bool { return essential[key] })
}

// dropAny drops the keys all at once or by halves, and notes those that must stay.
func (c Change) dropAny(keys []string, essential keySet, persists func(Change) bool) Change {
	set := keySet{}
	for _, key := range keys {
		set[key] = true
	}
	smaller := c
	if smaller.Base, smaller.Head = drop(c.Base, set), drop(c.Head, set); persists(smaller) {
		return smaller
	}
	if len(keys) == 1 {
		essential[keys[0]] = true
		return c
	}
	half := len(keys) / 2
	return c.dropAny(keys[:half], essential, persists).dropAny(keys[half:], essential, persists)
}

var (
	emptyLocals = regexp.MustCompile(`locals \{\s*\}\r?\n`)
	comment     = regexp.MustCompile(`(?m)^#.*\n(\r?\n|\z)`)
	blankLines  = regexp.MustCompile(`\A(?:\r?\n)+|(\r?\n\r?\n)(?:\r?\n)+`)
	lastLines   = regexp.MustCompile(`(\r?\n)(?:\r?\n)+\z`)
)

// drop removes declarations, and then the files and folders that are no longer used.
func drop(files Files, keys keySet) Files {
	files = declarationsOf(files).replace(files, keys, "")
	for name, text := range files {
		if strings.HasPrefix(path.Ext(name), ".tf") {
			text = comment.ReplaceAllString(emptyLocals.ReplaceAllString(text, ""), "")
			text = lastLines.ReplaceAllString(blankLines.ReplaceAllString(text, "$1"), "$1")
			files[name] = string(hclwrite.Format([]byte(text)))
		}
	}
	kept := Files{}
	keepUsed(files, kept, ".")
	return kept
}

func keepUsed(files, kept Files, dir string) {
	var code string
	for name, text := range files {
		if path.Dir(name) == dir && strings.HasPrefix(path.Ext(name), ".tf") && text != "" {
			kept[name], code = text, code+text
		}
	}
	for name, text := range files {
		if path.Dir(name) == dir && strings.Contains(code, "/"+path.Base(name)) {
			kept[name] = text
		}
	}
	for _, child := range source.FindAllStringSubmatch(code, -1) {
		if strings.HasPrefix(child[1], "./") {
			keepUsed(files, kept, path.Join(dir, child[1]))
		}
	}
	if code == "" {
		kept[path.Join(dir, "main.tf")] = ""
	}
}

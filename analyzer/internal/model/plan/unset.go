package plan

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// This file says what an object has in the arguments that its code left to the provider.

//go:embed unset_values.txt
var unsetValuesFile string

// unsetValues is one type's part of that file.
type unsetValues struct {
	unless []string
	byPath map[string]*value.Value
}

var unsetValuesByType = sync.OnceValue(func() map[string]unsetValues {
	byType := map[string]unsetValues{}
	var current unsetValues
	for line := range strings.Lines(unsetValuesFile) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || line[0] == '#':
		case line[0] == ' ':
			current.byPath[words[0]] = parseDocument("[" + words[1] + "]").Items[0]
		default:
			current = unsetValues{words[1:], map[string]*value.Value{}}
			byType[words[0]] = current
		}
	}
	return byType
})

// leftAt returns what an applied instance has in an argument that it does not set, or nil where we cannot tell.
func (i *Instance) leftAt(path string) *value.Value {
	listed := unsetValuesByType()[i.Block.Config.Type]
	isUsed := func(name string) bool {
		return i.Part(name).Value.Kind != value.Null || i.Block.Module.Plan.declaresType(name)
	}
	if listed.byPath[path] == nil || slices.ContainsFunc(listed.unless, isUsed) {
		return nil
	}
	return listed.byPath[path]
}

func (p *Program) declaresType(resourceType string) bool {
	return p.types.get(nil, func() map[string]bool {
		types := map[string]bool{}
		for _, node := range p.Root.Nodes() {
			for _, block := range node.Module.Blocks {
				types[block.Type] = types[block.Type] || block.Kind == config.Managed
			}
		}
		return types
	})[resourceType]
}

// generatedEnd is what the AWS provider puts after a prefix to make up a name.
var generatedEnd = regexp.MustCompile(`^[0-9a-f]*$|[0-9a-f]{26}$`)

// isWrittenName reports whether a name is surely not one that the provider made up.
func isWrittenName(name *value.Value) bool {
	parts := textParts(name)
	return !generatedEnd.MatchString(parts[len(parts)-1].Text)
}

// isGenerated reports whether the provider makes up an argument from its prefix, as name from name_prefix.
func (i *Instance) isGenerated(name string) bool {
	return i.takesPrefix(name) && i.Part(name+"_prefix").Value.Kind == value.String
}

func (i *Instance) takesPrefix(name string) bool {
	return i.Block.family() == "aws" && i.Declares(name) && i.Declares(name+"_prefix")
}

// unsetBefore returns a value that stands for what the object has where base sets nothing, or nil.
func (c *comparison) unsetBefore(at attributePath, after *value.Value) *value.Value {
	old := c.old.Instance
	if old == nil || after.Kind == value.Null {
		return nil
	}
	name, isPrefix := strings.CutSuffix(at.key, "_prefix")
	switch {
	case !old.takesPrefix(name):
		return old.leftAt(at.key)
	case isPrefix && isWrittenName(old.Part(name).Value), !isPrefix && isWrittenName(after):
		return value.StringOf("")
	}
	return nil
}

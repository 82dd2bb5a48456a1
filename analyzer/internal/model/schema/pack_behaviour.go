package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// packBehaviour returns fields between tabs. The first is JSON, with the arguments that the schema does not name.
// Then comes one for each path of the schema, empty where nothing was learnt. Leaving out the names halves the size.
func packBehaviour(behaviour *Behaviour, block *Block) string {
	rest, fields := *behaviour, []string{""}
	rest.Arguments = maps.Clone(rest.Arguments)
	block.walkPaths("", func(path string) bool {
		argument := rest.Arguments[path]
		delete(rest.Arguments, path)
		fields = append(fields, packArgument(argument))
		return argument != nil
	})
	fields[0] = string(must(json.Marshal(rest)))
	return strings.Join(fields, "\t")
}

func unpackBehaviour(text string, block *Block) (*Behaviour, error) {
	behaviour := &Behaviour{}
	field, text, _ := strings.Cut(text, "\t")
	err := json.Unmarshal([]byte(field), behaviour)
	block.walkPaths("", func(path string) bool {
		if field, text, _ = strings.Cut(text, "\t"); field == "" || err != nil {
			return false
		}
		behaviour.Arguments[path], err = unpackArgument(field)
		return true
	})
	return behaviour, err
}

// walkPaths visits the attributes and nested blocks in a fixed order, and enters those for which visit is true.
func (b *Block) walkPaths(prefix string, visit func(path string) bool) {
	if b == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(b.Attributes)) {
		visit(prefix + name)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Blocks)) {
		if visit(prefix + name) {
			b.Blocks[name].Block.walkPaths(prefix+name+".", visit)
		}
	}
}

// packArgument returns a digit for each of the four effects that nearly all have, and JSON for anything else.
func packArgument(argument *Argument) string {
	if argument == nil {
		return ""
	}
	rest := *argument
	rest.Change, rest.Set, rest.Unset, rest.ToUnknown = NotLearnt, NotLearnt, NotLearnt, NotLearnt
	others := strings.TrimPrefix(string(must(json.Marshal(rest))), "{}")
	return fmt.Sprintf("%d%d%d%d%s", argument.Change, argument.Set, argument.Unset, argument.ToUnknown, others)
}

func unpackArgument(field string) (*Argument, error) {
	effect := func(i int) Effect { return Effect(field[i] - '0') }
	argument := &Argument{Change: effect(0), Set: effect(1), Unset: effect(2), ToUnknown: effect(3)}
	if others := field[4:]; others != "" {
		return argument, json.Unmarshal([]byte(others), argument)
	}
	return argument, nil
}

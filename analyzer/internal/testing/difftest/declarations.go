package difftest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

// declaration is the smallest part of a tree that can be taken out: a block, a
// local, or the value given to a variable.
type declaration struct {
	// key is the same in base and head, and for a variable and the values given to it.
	key         string
	needs       []string
	file        string
	first, last int
}

type declarations []declaration

// keySet holds the keys of declarations.
type keySet map[string]bool

func keyOf(dir, address string) string { return dir + " " + address }

var (
	mention   = regexp.MustCompile(`(?:data\.)?\w+\.\w+`)
	attribute = regexp.MustCompile(`\.(\w+)`)
	source    = regexp.MustCompile(`source\s*= "(.*)"`)
)

func declarationsOf(files Files) declarations {
	var all declarations
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasPrefix(path.Ext(name), ".tf") {
			continue
		}
		file, diags := hclsyntax.ParseConfig([]byte(files[name]), name, hcl.InitialPos)
		if diags.HasErrors() {
			continue
		}
		body, dir := file.Body.(*hclsyntax.Body), path.Dir(name)
		all.addAttributes(files, body, keyOf(dir, "var."))
		for _, block := range body.Blocks {
			all.addBlock(files, dir, block)
		}
	}
	return all
}

func (all *declarations) addBlock(files Files, dir string, block *hclsyntax.Block) {
	text := string(block.Range().SliceBytes([]byte(files[block.Range().Filename])))
	address := strings.Join(block.Labels, ".")
	switch block.Type {
	case "locals":
		all.addAttributes(files, block.Body, keyOf(dir, "local."))
		return
	case "variable":
		address = "var." + address
	case "moved", "removed":
		*all = append(*all, declaration{key: keyOf(dir, text), file: block.Range().Filename, first: block.Range().Start.Line, last: block.Range().End.Line})
		return
	case "resource":
	default:
		address = block.Type + "." + address
	}
	all.add(files, keyOf(dir, address), block.Range())
	if child := source.FindStringSubmatch(text); block.Type == "module" && child != nil {
		all.addArguments(files, block.Body, path.Join(dir, child[1]))
	}
}

// addArguments makes a call depend only on its count and for_each, and each
// other argument go with the child's variable.
func (all *declarations) addArguments(files Files, call *hclsyntax.Body, child string) {
	at := len(*all) - 1
	(*all)[at].needs = nil
	for _, name := range slices.Sorted(maps.Keys(call.Attributes)) {
		switch where := call.Attributes[name].SrcRange; name {
		case "source":
		case "count", "for_each", "depends_on":
			(*all)[at].needs = append((*all)[at].needs, needsOf(files, where)...)
		default:
			all.add(files, keyOf(child, "var."+name), where)
		}
	}
	for _, block := range call.Blocks {
		(*all)[at].needs = append((*all)[at].needs, needsOf(files, block.Range())...)
	}
}

func (all *declarations) addAttributes(files Files, body *hclsyntax.Body, prefix string) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		all.add(files, prefix+name, body.Attributes[name].SrcRange)
	}
}

func (all *declarations) add(files Files, key string, where hcl.Range) {
	*all = append(*all, declaration{key, needsOf(files, where), where.Filename, where.Start.Line, where.End.Line})
}

// needsOf returns the keys of all that a text may refer to, and some that name nothing.
func needsOf(files Files, where hcl.Range) []string {
	dir, text := path.Dir(where.Filename), string(where.SliceBytes([]byte(files[where.Filename])))
	var keys []string
	for _, address := range mention.FindAllString(text, -1) {
		keys = append(keys, keyOf(dir, address))
		if name, ok := strings.CutPrefix(address, "module."); ok {
			for _, output := range attribute.FindAllStringSubmatch(text, -1) {
				keys = append(keys, keyOf(moduleDir(files, dir, name), "output."+output[1]))
			}
		}
	}
	return keys
}

func moduleDir(files Files, dir, call string) string {
	for name, text := range files {
		if _, rest, found := strings.Cut(text, `module "`+call+`"`); found && path.Dir(name) == dir {
			if child := source.FindStringSubmatch(rest); child != nil {
				return path.Join(dir, child[1])
			}
		}
	}
	return ""
}

// keyAt returns the key of the innermost declaration on a line.
func (all declarations) keyAt(file string, line int) string {
	for _, d := range slices.Backward(all) {
		if d.file == file && d.first <= line && line <= d.last {
			return d.key
		}
	}
	return ""
}

func (all declarations) keysAt(errors []oracle.Error) keySet {
	keys := keySet{}
	for _, e := range errors {
		if key := all.keyAt(e.File, e.Line); key != "" {
			keys[key] = true
		}
	}
	return keys
}

// withDependents adds all that refers to the keys, directly or not.
func (all declarations) withDependents(keys keySet) keySet {
	for grown := true; grown; {
		grown = false
		for _, d := range all {
			if !keys[d.key] && slices.ContainsFunc(d.needs, func(key string) bool { return keys[key] }) {
				keys[d.key], grown = true, true
			}
		}
	}
	return keys
}

// blank empties the lines of the declarations with the keys, so that other lines keep their numbers.
func (all declarations) blank(files Files, keys keySet) Files {
	return all.replace(files, keys, "\n")
}

func (all declarations) replace(files Files, keys keySet, filler string) Files {
	out := maps.Clone(files)
	for name, text := range files {
		lines := slices.Collect(strings.Lines(text))
		for _, d := range all {
			if d.file == name && keys[d.key] {
				copy(lines[d.first-1:], slices.Repeat([]string{filler}, d.last-d.first+1))
			}
		}
		out[name] = strings.Join(lines, "")
	}
	return out
}

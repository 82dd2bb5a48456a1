package awsdiff

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const providerFile = `provider "aws" {
  region            = "eu-west-1"
  s3_use_path_style = true
}
`

var choice = regexp.MustCompile(`«([^»]*)»`)

// stack is a file with choices in it.
type stack struct {
	name, text string
	options    [][]string
}

func readStacks(t *testing.T) []stack {
	archive, err := txtar.ParseFile("testdata/stacks.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var stacks []stack
	for _, file := range archive.Files {
		s := stack{name: file.Name, text: string(file.Data)}
		for _, match := range choice.FindAllStringSubmatch(s.text, -1) {
			s.options = append(s.options, strings.Split(match[1], "|"))
		}
		stacks = append(stacks, s)
	}
	return stacks
}

func (s stack) render(picks []int) string {
	n := -1
	return choice.ReplaceAllStringFunc(s.text, func(string) string {
		n++
		return s.options[n][picks[n]]
	})
}

// edit is one change to a stack. Old and New are the options, to show in a report.
type edit struct{ Old, New, Text string }

// draw returns a base, and for each of its files every change to one choice, in a random order.
func draw(stacks []stack, seed uint64) (base map[string]string, edits map[string][]edit) {
	random := rand.New(rand.NewPCG(seed, 0))
	base, edits = map[string]string{"provider.tf": providerFile}, map[string][]edit{}
	for _, s := range stacks {
		picks := make([]int, len(s.options))
		for n, options := range s.options {
			picks[n] = random.IntN(len(options))
		}
		base[s.name] = s.render(picks)
		var all []edit
		for n, options := range s.options {
			for other := range options {
				if changed := slices.Clone(picks); other != picks[n] {
					changed[n] = other
					all = append(all, edit{Old: options[picks[n]], New: options[other], Text: s.render(changed)})
				}
			}
		}
		random.Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
		edits[s.name] = all
	}
	return base, edits
}

func withEdits(base map[string]string, edits map[string]edit) map[string]string {
	head := maps.Clone(base)
	for name, e := range edits {
		head[name] = e.Text
	}
	return head
}

// fileOf returns the stack of an instance, whose block is named after it.
func fileOf(address string) string {
	_, name, _ := strings.Cut(strings.TrimPrefix(address, "data."), ".")
	return name[:strings.IndexAny(name+"[", "_[")] + ".tf"
}

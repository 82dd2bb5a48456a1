package fix

import (
	"regexp"
	"slices"
	"strings"
)

var (
	lastWord = regexp.MustCompile(`([a-z]{2,})s\W*$`)
	reserved = []string{"var", "local", "data", "module", "path", "self", "each", "count", "terraform", "tofu", "resource", "for", "in", "if", "null", "true", "false"}
)

// itemName names one item of a collection, with a word that none of the code around it uses.
func itemName(collection string, around ...string) string {
	name := "item"
	if word := lastWord.FindStringSubmatch(collection); word != nil && !strings.HasSuffix(word[1], "s") && !strings.HasSuffix(word[1], "u") {
		name = word[1]
		if stem, found := strings.CutSuffix(name, "ie"); found {
			name = stem + "y"
		} else if strings.HasSuffix(name, "xe") || strings.HasSuffix(name, "sse") {
			name = name[:len(name)-1]
		}
	}
	return unusedName(name, append(around, collection)...)
}

func unusedName(name string, around ...string) string {
	code := strings.Join(around, " ")
	for slices.Contains(reserved, name) || regexp.MustCompile(`(^|[^.\w"-])`+name+`($|[^\w(-])`).MatchString(code) {
		name = "each_" + name
	}
	return name
}

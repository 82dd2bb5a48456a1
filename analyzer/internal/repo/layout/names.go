package layout

import (
	"path"
	"slices"
	"strings"

	"tfsteady/internal/english"
)

// The words in a tfvars file's path that say what the file is for.
var (
	// fillerWords say nothing of which environment it is.
	fillerWords = strings.Fields("terraform tofu opentofu tf tfvars auto var vars variable variables values input inputs param params parameters " +
		"env envs environment environments config configs configuration conf settings stages workspace workspaces projects fixtures main")
	// sharedWords mark values for every environment, and secretWords those that are given last.
	sharedWords = strings.Fields("common shared global globals base defaults all tags")
	secretWords = strings.Fields("secret secrets override overrides")
	sampleWords = strings.Fields("example sample template tpl tmpl dist")
	backupWords = strings.Fields("bak backup orig old copy")
	stageWords  = strings.Fields("dev development test testing qa uat sit int integration stage staging stg preprod preproduction " +
		"nonprod prod production prd live sandbox sbox demo perf review default")
)

// fold makes "Core_VPC" equal to "core-vpc".
func fold(name string) string {
	return strings.Join(english.Words(name), "-")
}

// stem is a var file's path without its suffix.
func stem(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

func hasWord(name string, list []string) bool {
	return slices.ContainsFunc(english.Words(name), func(word string) bool { return slices.Contains(list, word) })
}

func hasOnlyWords(name string, lists ...[]string) bool {
	return !slices.ContainsFunc(english.Words(name), func(word string) bool {
		return !slices.ContainsFunc(lists, func(list []string) bool { return slices.Contains(list, word) })
	})
}

// isShared reports whether a file is named as a layer for others, like common.tfvars.
func isShared(name string) bool {
	base := path.Base(stem(name))
	return hasWord(base, sharedWords) && hasOnlyWords(base, sharedWords, fillerWords)
}

// mayNameEnvironment is false for the part of a file's name that says it is no one environment's.
func mayNameEnvironment(part string) bool {
	return !isHidden(part) && !hasWord(part, []string{"schema", "readme", "auto", "terragrunt"}) && !hasWord(part, secretWords) && part != "root" &&
		!isSample(part) && !hasOnlyWords(part, fillerWords, sharedWords, sampleWords, backupWords)
}

// isFixture is isExample, less a last folder named "test", which is more often a stage.
func isFixture(dir string) bool {
	return IsExamplePath(strings.TrimSuffix("/"+dir, "/test"))
}

// isSample tells a file that is kept to be read by people: a sample, or a copy such as prod.bak.tfvars.
func isSample(name string) bool {
	base := path.Base(stem(name))
	if end := strings.LastIndexAny(base, ". "); end > 0 && slices.Contains(backupWords, base[end+1:]) {
		return true
	}
	return hasWord(base, sampleWords) && hasOnlyWords(base, sampleWords, fillerWords, secretWords, stageWords)
}

// environmentPart returns what one segment of a file's path says of its
// environment, less what only names the root: "prod" for network-prod.secrets.
func environmentPart(segment string, root []string) string {
	namesRoot := func(text string) bool {
		return slices.ContainsFunc(root, func(folder string) bool { return fold(folder) == fold(text) })
	}
	if namesRoot(segment) || hasOnlyWords(segment, fillerWords, sharedWords, secretWords) {
		return ""
	}
	for i, c := range segment {
		if c != '.' && c != '-' && c != '_' {
			continue
		}
		before, after := segment[:i], segment[i+1:]
		if namesRoot(before) || hasOnlyWords(before, fillerWords, secretWords) {
			return environmentPart(after, root)
		}
		if namesRoot(after) || hasOnlyWords(after, fillerWords, secretWords) {
			return environmentPart(before, root)
		}
	}
	return segment
}

package layout

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// layer is a paired file and the environments that it serves: those whose name
// is its key or starts with it.
type layer struct {
	pairing
	key []string
}

// group makes environments of a root's files, without their values.
func group(dir string, pairs []pairing) []Environment {
	byFolder, stems := map[string][]pairing{}, map[string]int{}
	for _, pair := range pairs {
		byFolder[path.Dir(pair.name)] = append(byFolder[path.Dir(pair.name)], pair)
		stems[path.Base(stem(pair.name))]++
	}
	var layers []layer
	for _, siblings := range byFolder {
		layers = append(layers, folderLayers(dir, siblings, stems)...)
	}
	slices.SortFunc(layers, func(a, b layer) int {
		return cmp.Or(len(a.key)-len(b.key), precedence(a.name)-precedence(b.name), cmp.Compare(a.name, b.name))
	})
	byKey, extended := map[string][]layer{}, map[string]bool{}
	for _, l := range layers {
		byKey[strings.Join(l.key, "/")] = append(byKey[strings.Join(l.key, "/")], l)
		for length := range l.key {
			// A guess does not turn a sure environment into a mere layer.
			above := strings.Join(l.key[:length], "/")
			extended[above] = extended[above] || !l.guessed || !slices.ContainsFunc(byKey[above], standsAlone)
		}
	}
	var environments []Environment
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		if !extended[key] {
			environments = append(environments, stack(byKey[key][0].key, byKey))
		}
	}
	return environments
}

func standsAlone(l layer) bool { return !l.guessed && precedence(l.name) == 1 }

func precedence(name string) int {
	switch {
	case isShared(name) || hasWord(path.Base(path.Dir(name)), sharedWords):
		return 0
	case hasWord(path.Base(name), secretWords):
		return 2
	}
	return 1
}

// stack makes one environment from the layers along its key.
func stack(key []string, byKey map[string][]layer) Environment {
	environment := Environment{Name: cmp.Or(strings.Join(key, "/"), DefaultName)}
	for length := range len(key) + 1 {
		layers := byKey[strings.Join(key[:length], "/")]
		for i, l := range layers {
			// Two files of equal standing that set one name may be alternatives.
			rival := slices.ContainsFunc(layers[:i], func(other layer) bool {
				return precedence(other.name) == precedence(l.name) && overlap(other.sets(), l.sets())
			})
			environment.VarFiles = append(environment.VarFiles, l.name)
			environment.Guessed = environment.Guessed || l.guessed || rival
		}
	}
	return environment
}

// folderLayers keys the files of one folder. Files that set the same variables,
// or are named for stages, are alternatives. One that stands apart is a part of
// its folder's values where something shows that, and otherwise a guess.
func folderLayers(dir string, siblings []pairing, stems map[string]int) []layer {
	shared := folderKey(dir, path.Dir(siblings[0].name))
	setBy, anyNeeded := map[string]int{}, false
	for _, sibling := range siblings {
		if !isShared(sibling.name) && !isSample(sibling.name) {
			anyNeeded = anyNeeded || sibling.needed
			for _, name := range sibling.sets() {
				setBy[name]++
			}
		}
	}
	contested := slices.ContainsFunc(slices.Collect(maps.Values(setBy)), func(count int) bool { return count > 1 })
	layers := make([]layer, len(siblings))
	for i, file := range siblings {
		base := path.Base(stem(file.name))
		layers[i] = layer{file, extend(shared, environmentPart(base, segments(dir)))}
		apart := len(file.sets()) > 0 && len(file.sets()) < len(setBy) && !slices.ContainsFunc(file.sets(), func(name string) bool { return setBy[name] > 1 })
		switch {
		case !apart || len(layers[i].key) == len(shared) || hasWord(base, stageWords) || isSample(file.name):
		case file.needed || stems[base] > 1 || !contested && (anyNeeded || len(shared) > 0):
			layers[i].key = shared
		default:
			layers[i].guessed = file.guessed || !contested || anyNeeded
		}
	}
	return layers
}

// folderKey returns what a folder's path says of an environment, after it parts from the root's.
func folderKey(root, folder string) []string {
	rootPath, rest := segments(root), segments(folder)
	for i := 0; len(rest) > 0 && i < len(rootPath) && rest[0] == rootPath[i]; i++ {
		rest = rest[1:]
	}
	var key []string
	for _, segment := range rest {
		key = extend(key, environmentPart(segment, rootPath))
	}
	return key
}

// extend leaves out an empty part, and one that repeats its folder, as in prod/prod.tfvars.
func extend(key []string, part string) []string {
	if part == "" || slices.Contains(key, part) {
		return key
	}
	return append(slices.Clip(key), part)
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

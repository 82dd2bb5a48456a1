package terragrunt

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/base/tree"
)

// This file tries the values of environment variables for which the repository has a file of inputs.

const (
	// maxChoices bounds the times that a chosen file names another, and maxValues the values at each.
	maxChoices, maxValues = 2, 32
	// probe begins the text that stands for a variable while its files are looked
	// for. It is digits so that it shows through lower, upper and replace.
	probe = "61502938471"
)

var probes = regexp.MustCompile(probe + `\d{3}`)

// Choice is a unit with values for the environment variables that name its files.
type Choice struct {
	*Unit
	Values []string
	// Guessed is set where the values may be another unit's.
	Guessed bool
}

// Choices returns the unit once for each value for which the repository has a file, if any.
// isValue rules out the names of files that only lie beside those.
func (r *Repository) Choices(open *Unit, isValue func(string) bool) []Choice {
	return r.choose(open, isValue, maxChoices)
}

func (r *Repository) choose(open *Unit, isValue func(string) bool, times int) (choices []Choice) {
	if len(open.namesFiles) == 0 || times == 0 || open.Problem != nil {
		return nil
	}
	offers := r.offered(open, isValue)
	if len(offers) == 0 {
		return r.atDefaults(open)
	}
	if own := slices.DeleteFunc(slices.Clone(offers), func(offer map[string]string) bool { return !namesFolder(offer, open.Dir) }); len(own) > 0 {
		offers = own
	}
	for _, offer := range offers[:min(len(offers), maxValues)] {
		env := maps.Clone(offer)
		maps.Copy(env, open.Env)
		unit := r.Load(open.Dir, Run{Env: env})
		further := r.choose(unit, isValue, times-1)
		if len(further) == 0 {
			further = []Choice{{Unit: unit}}
		}
		for _, choice := range further {
			if choice.Source.Problem != "" && open.Source.Guessed {
				choice.Source = open.Source
			}
			choice.Values = append(valuesOf(offer), choice.Values...)
			choice.Guessed = choice.Guessed || !namesFolder(offer, open.Dir) && r.hasTwin(offer, open.Dir)
			choices = append(choices, choice)
		}
	}
	return choices
}

// atDefaults returns, as a guess, a unit whose source is known once get_env gives its defaults.
func (r *Repository) atDefaults(open *Unit) []Choice {
	env := map[string]string{}
	maps.Copy(env, open.Env)
	for name, fallback := range open.namesFiles {
		if text, known := asString(fallback); known {
			env[name] = text
		}
	}
	if open.Source.Problem != "" && len(env) > len(open.Env) {
		if unit := r.Load(open.Dir, Run{Env: env}); unit.Problem == nil && unit.Source.Problem == "" {
			return []Choice{{Unit: unit, Guessed: true}}
		}
	}
	return nil
}

func valuesOf(choice map[string]string) (values []string) {
	for _, name := range slices.Sorted(maps.Keys(choice)) {
		values = append(values, choice[name])
	}
	return values
}

// namesFolder reports whether a value is the name of a folder that the unit lies in, as "prod" is for live/prod/app.
func namesFolder(choice map[string]string, dir string) bool {
	return slices.ContainsFunc(valuesOf(choice), func(value string) bool { return slices.Contains(strings.Split(dir, "/"), value) })
}

// hasTwin reports whether the same unit is in a folder that is named for a value, and so is the one for that value.
func (r *Repository) hasTwin(choice map[string]string, dir string) bool {
	folders := strings.Split(dir, "/")
	for _, value := range choice {
		for i := range folders[:len(folders)-1] {
			if r.tree.IsDir(path.Join(path.Join(folders[:i]...), value, path.Join(folders[i+1:]...))) {
				return true
			}
		}
	}
	return false
}

// offered evaluates the unit with a probe for each variable, and matches the files that it then asks for
// against the tree. One that the unit reads anyway is no choice.
func (r *Repository) offered(open *Unit, isValue func(string) bool) []map[string]string {
	probing, nameOf := map[string]string{}, map[string]string{}
	maps.Copy(probing, open.Env)
	for i, name := range slices.Sorted(maps.Keys(open.namesFiles))[:min(len(open.namesFiles), maxValues)] {
		probing[name] = fmt.Sprintf("%s%03d", probe, i)
		nameOf[probing[name]] = name
	}
	found := map[string]map[string]string{}
	for _, asked := range r.Load(open.Dir, Run{Env: probing}).Read {
		if strings.Contains(asked, probe) && !isWholePath(asked, open.Dir) {
			r.match(".", strings.Split(asked, "/"), nameOf, map[string]string{}, func(name string, choice map[string]string) {
				if !slices.Contains(open.Read, name) && !slices.ContainsFunc(valuesOf(choice), func(v string) bool { return !isValue(v) }) {
					found[fmt.Sprint(choice)] = choice
				}
			})
		}
	}
	var choices []map[string]string
	for _, key := range slices.Sorted(maps.Keys(found)) {
		choices = append(choices, found[key])
	}
	// Where files are named by different variables, one set is chosen now and the others after it.
	if len(choices) > 0 {
		most := slices.MaxFunc(choices, func(a, b map[string]string) int { return len(a) - len(b) })
		choices = slices.DeleteFunc(choices, func(choice map[string]string) bool {
			return !maps.EqualFunc(choice, most, func(string, string) bool { return true })
		})
	}
	return choices
}

// isWholePath reports whether a variable says all of a file's path from a folder that the unit lies in.
// Its value may then be any path, and the files that happen to be in that folder are no hint.
func isWholePath(asked, unitDir string) bool {
	return probes.FindString(asked) == path.Base(asked) && tree.Within(unitDir, path.Dir(asked))
}

// match finds the files below dir whose path is the pattern with a value for each probe.
func (r *Repository) match(dir string, pattern []string, nameOf, choice map[string]string, found func(string, map[string]string)) {
	switch {
	case len(pattern) == 0 && r.tree.Exists(dir):
		found(dir, choice)
	case len(pattern) == 0:
	case !strings.Contains(pattern[0], probe):
		r.match(path.Join(dir, pattern[0]), pattern[1:], nameOf, choice, found)
	default:
		expression := regexp.MustCompile("^" + probes.ReplaceAllLiteralString(regexp.QuoteMeta(strings.ToValidUTF8(pattern[0], "")), `([^.].*?)`) + "$")
		entries, _ := r.tree.ReadDir(dir) // a folder that is missing offers nothing
		for _, entry := range entries {
			if groups := expression.FindStringSubmatch(entry.Name); groups != nil {
				if extended, ok := extend(choice, probes.FindAllString(pattern[0], -1), groups[1:], nameOf); ok {
					r.match(path.Join(dir, entry.Name), pattern[1:], nameOf, extended, found)
				}
			}
		}
	}
}

func extend(choice map[string]string, probed, values []string, nameOf map[string]string) (map[string]string, bool) {
	extended := maps.Clone(choice)
	for i, value := range values {
		name := nameOf[probed[i]]
		if earlier, ok := extended[name]; name == "" || ok && earlier != value {
			return nil, false
		}
		extended[name] = value
	}
	return extended, true
}

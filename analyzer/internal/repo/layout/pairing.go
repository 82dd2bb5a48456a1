package layout

import (
	"maps"
	"path"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/internal/english"
)

// varFile is a tfvars file that no plan loads by itself.
type varFile struct {
	name string
	// sets has the names that it assigns. It is empty where it cannot be parsed.
	sets []string
}

// pairing gives a file to a root.
type pairing struct {
	varFile
	guessed bool
	// needed is set where it gives a value to a variable that has no default.
	needed bool
}

// pairVarFiles returns the files of each root. A file's path proposes roots,
// and the variables that they declare confirm one.
func (s *revision) pairVarFiles() map[string][]pairing {
	files := s.looseVarFiles()
	p := pairer{revision: s, pairs: map[string][]pairing{}, byName: map[string][]string{}}
	for _, dir := range s.moduleDirs {
		name := fold(path.Base(dir))
		p.byName[name] = append(p.byName[name], dir)
	}
	unclaimed := slices.DeleteFunc(slices.Clone(files), p.byPath)
	placed := map[string]bool{}
	for dir, pairs := range p.pairs {
		placed[dir] = slices.ContainsFunc(pairs, func(pair pairing) bool { return !pair.guessed && !isShared(pair.name) })
	}
	var roots []string
	if len(unclaimed) > 0 {
		s.inParallel(len(s.moduleDirs), func(i int) { s.isRoot(s.moduleDirs[i]) })
		roots = slices.DeleteFunc(slices.Clone(s.moduleDirs), func(dir string) bool { return !p.takesFiles(dir) })
	}
	for _, file := range unclaimed {
		p.byNames(file, roots, placed)
	}
	p.addCompanions(files)
	return p.pairs
}

func (s *revision) looseVarFiles() []varFile {
	names := slices.DeleteFunc(slices.Clone(s.varFiles), func(name string) bool {
		dir := path.Dir(name)
		return config.IsAutoLoaded(path.Base(name)) && holds(s.moduleDirs, dir) || s.isUnit(dir) || s.settings.Excludes(name)
	})
	files := make([]varFile, len(names))
	s.inParallel(len(names), func(i int) {
		files[i].name = names[i]
		for _, assignment := range s.loader.Values(s.tree, names[i]).Assignments {
			if assignment.Name != "sops" {
				files[i].sets = append(files[i].sets, assignment.Name)
			}
		}
	})
	return slices.DeleteFunc(files, holdsBackendSettings)
}

// backendSettings are the arguments of the common backends. Those marked true
// are unlikely as a variable's name.
var backendSettings = map[string]bool{
	"key": true, "dynamodb_table": true, "use_lockfile": true, "container_name": true, "workspace_key_prefix": true,
	"conn_str": true, "lock_address": true, "use_azuread_auth": true, "secret_suffix": true,
	"bucket": false, "prefix": false, "region": false, "encrypt": false, "profile": false, "role_arn": false,
	"assume_role": false, "kms_key_id": false, "acl": false, "endpoint": false, "endpoints": false,
	"resource_group_name": false, "storage_account_name": false, "subscription_id": false, "tenant_id": false,
	"client_id": false, "use_oidc": false, "use_msi": false, "access_key": false, "secret_key": false,
	"credentials": false, "impersonate_service_account": false, "address": false, "unlock_address": false,
	"path": false, "hostname": false, "organization": false, "schema_name": false, "namespace": false,
}

// holdsBackendSettings tells a file for `init -backend-config`.
func holdsBackendSettings(file varFile) bool {
	evident := slices.ContainsFunc(english.Words(file.name), func(word string) bool { return word == "backend" || word == "backends" })
	for _, name := range file.sets {
		isTypical, known := backendSettings[name]
		if !known {
			return false
		}
		evident = evident || isTypical && len(file.sets) > 1
	}
	return evident
}

type pairer struct {
	*revision
	pairs map[string][]pairing
	// byName has the modules by their folder's folded name.
	byName map[string][]string
}

func (p *pairer) add(dir string, file varFile, guessed bool) {
	p.pairs[dir] = append(p.pairs[dir], p.pairing(dir, file, guessed || isSample(file.name)))
}

func (p *pairer) pairing(dir string, file varFile, guessed bool) pairing {
	needed := slices.ContainsFunc(file.sets, func(name string) bool {
		variable := p.module(dir).ByAddress["var."+name]
		return variable != nil && variable.Value == nil
	})
	return pairing{file, guessed, needed}
}

func (p *pairer) takesFiles(dir string) bool {
	return p.isRoot(dir) && !p.isUnit(dir) && p.module(dir) != nil && !p.onlyLendsVariables(dir)
}

// onlyLendsVariables tells a folder of declarations that other roots link to, beside their values.
func (p *pairer) onlyLendsVariables(dir string) bool {
	module := p.module(dir)
	return !module.Backend && len(module.Problems) == 0 && len(p.moduleDirs) > 1 &&
		!slices.ContainsFunc(module.Blocks, func(block *config.Block) bool { return block.Kind != config.Variable })
}

// declared counts the file's names that a module declares.
func (p *pairer) declared(dir string, file varFile) int {
	module, count := p.module(dir), 0
	for _, name := range file.sets {
		// Where the module is broken, the declaration may be in the file that was lost.
		if module.ByAddress["var."+name] != nil || len(module.Problems) > 0 {
			count++
		}
	}
	return count
}

// fits allows for stale names, which Terraform only warns of.
func (p *pairer) fits(dir string, file varFile) bool {
	return 2*p.declared(dir, file) >= len(file.sets)
}

// byPath tries the module beside the file, a root that its path names, and the
// root above it. It reports whether the file has found its place.
func (p *pairer) byPath(file varFile) bool {
	dir := path.Dir(file.name)
	if holds(p.moduleDirs, dir) && !p.settings.Excludes(dir) && p.module(dir) != nil && (len(file.sets) == 0 || p.declared(dir, file) > 0) {
		if p.takesFiles(dir) {
			p.add(dir, file, !p.fits(dir, file))
		}
		return true
	}
	above := ""
	for folder := range upward(dir) {
		if above == "" && holds(p.moduleDirs, folder) {
			above = folder
		}
	}
	aboveFits := above != "" && p.takesFiles(above) && p.fits(above, file)
	named := p.namedRoots(file)
	if aboveFits { // then only a root inside that one has a better claim
		named = slices.DeleteFunc(named, func(root string) bool {
			return !tree.Within(root, above) || p.declared(root, file) < p.declared(above, file)
		})
	}
	for _, root := range named {
		p.add(root, file, len(named) > 1)
	}
	if len(named) == 0 && aboveFits {
		p.add(above, file, isFixture(config.RelativePath(above, dir)) && !isDeployed(p.module(above)))
	}
	return len(named) > 0 || aboveFits
}

// namedRoots returns the roots whose own path the file's path repeats most fully.
func (p *pairer) namedRoots(file varFile) []string {
	mentioned := map[string]bool{}
	for _, segment := range segments(stem(file.name)) {
		parts := english.Words(segment)
		for start := range parts { // "network-prod" names "network"
			for end := start + 1; end <= min(len(parts), start+maxNameWords); end++ {
				mentioned[strings.Join(parts[start:end], "-")] = true
			}
		}
	}
	var best []string
	bestScore := 0
	names := slices.Sorted(maps.Keys(mentioned))
	for _, name := range names {
		if slices.ContainsFunc(names, func(longer string) bool { return p.isNameOfOther(name, longer, file) }) {
			continue
		}
		for _, dir := range p.byName[name] {
			if tree.Within(file.name, dir) || len(file.sets) == 0 && fold(path.Base(stem(file.name))) != name || !p.takesFiles(dir) || !p.fits(dir, file) {
				continue
			}
			score := 0
			for _, segment := range segments(dir) {
				if mentioned[fold(segment)] {
					score += len(english.Words(segment))
				}
			}
			if score > bestScore {
				best, bestScore = nil, score
			}
			if score == bestScore {
				best = append(best, dir)
			}
		}
	}
	return best
}

// isNameOfOther reports whether a test's file mentions a name only as a part of a longer one, which is that of a module that it fits.
func (p *pairer) isNameOfOther(name, longer string, file varFile) bool {
	isPart := longer != name && strings.Contains("-"+longer+"-", "-"+name+"-")
	return isPart && isFixture(path.Dir(file.name)) &&
		slices.ContainsFunc(p.byName[longer], func(dir string) bool { return p.module(dir) != nil && p.fits(dir, file) })
}

const maxNameWords = 8

// byNames places a file whose path says nothing. It is sure only of a root that
// declares every name where no other root could take the file.
func (p *pairer) byNames(file varFile, roots []string, placed map[string]bool) {
	var takers []string
	for _, dir := range roots {
		if len(p.module(dir).Problems) == 0 && p.declared(dir, file) > 0 && (!placed[dir] || isShared(file.name)) &&
			isFixture(dir) == isFixture(path.Dir(file.name)) && (p.fits(dir, file) || p.suppliesRequired(dir, file)) {
			takers = append(takers, dir)
		}
	}
	for _, dir := range takers {
		sure := len(takers) == 1 && p.declared(dir, file) == len(file.sets) && !placed[dir]
		if deployed := isDeployed(p.module(dir)); deployed || sure {
			p.add(dir, file, !sure || !deployed && len(file.sets) < 2)
		}
	}
}

// suppliesRequired covers one file for many roots, each of which declares a few of its names.
func (p *pairer) suppliesRequired(dir string, file varFile) bool {
	required, supplied := 0, 0
	for _, block := range p.module(dir).Blocks {
		if block.Kind == config.Variable && block.Value == nil {
			required++
			if slices.Contains(file.sets, block.Name) {
				supplied++
			}
		}
	}
	return supplied > 0 && 2*supplied >= required
}

// addCompanions gives each root the shared files, such as common.tfvars, that
// lie beside or above the files that are surely its own.
func (p *pairer) addCompanions(files []varFile) {
	shared := map[string][]varFile{}
	for _, file := range files {
		if isShared(file.name) {
			shared[path.Dir(file.name)] = append(shared[path.Dir(file.name)], file)
		}
	}
	for dir, pairs := range p.pairs {
		for _, own := range slices.Clone(pairs) {
			if own.guessed {
				continue
			}
			for folder := range upward(path.Dir(own.name)) {
				if folder != dir && holds(p.moduleDirs, folder) { // what lies there is that module's
					continue
				}
				for _, file := range shared[folder] {
					if file.name != own.name && p.declared(dir, file) > 0 {
						pairs = slices.DeleteFunc(pairs, func(pair pairing) bool { return pair.name == file.name })
						pairs = append(pairs, p.pairing(dir, file, false))
					}
				}
			}
		}
		p.pairs[dir] = pairs
	}
}

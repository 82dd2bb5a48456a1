package layout

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/internal/english"
)

// This file says which root each tfvars file is for. A file's path proposes roots, and the
// variables that they declare confirm one. Only what bears on the root in question is parsed.

// varFile is a tfvars file that no plan loads by itself.
type varFile struct {
	name                string
	isShared, isFixture bool
	// sets has the names that it assigns. It is empty where it cannot be parsed.
	sets func() []string
	// isForBackend is set for a file that `init -backend-config` takes.
	isForBackend func() bool
	// placement is what its path says. isPlaced is set once that is known to be anything.
	placement func() placement
	isPlaced  atomic.Bool
	// hasOneTaker is for a file without a place.
	hasOneTaker func() bool
}

// placement has the roots that a file's path gives it to. A file may have its place with a module that takes none.
type placement struct {
	roots            []string
	isFound, guessed bool
}

// pairing gives a file to a root.
type pairing struct {
	*varFile
	guessed bool
	// needed is set where it gives a value to a variable that has no default.
	needed bool
}

type pairer struct {
	*revision
	files []*varFile
	// byName has the modules by their folder's folded name.
	byName map[string][]string
	// proposed has the files whose path may give them to each module, and shared those like common.tfvars in each folder.
	proposed, shared map[string][]*varFile
	pairs            memo.Map[string, []pairing]
	ownsFile         memo.Map[string, bool]
}

func (s *revision) newPairer() *pairer {
	p := &pairer{revision: s, byName: map[string][]string{}, proposed: map[string][]*varFile{}, shared: map[string][]*varFile{}}
	for _, dir := range s.moduleDirs {
		name := fold(path.Base(dir))
		p.byName[name] = append(p.byName[name], dir)
	}
	for _, name := range s.varFiles {
		dir := path.Dir(name)
		if config.IsAutoLoaded(path.Base(name)) && holds(s.moduleDirs, dir) || s.isUnit(dir) || s.settings.Excludes(name) {
			continue
		}
		file := p.newFile(name)
		if p.files = append(p.files, file); file.isShared {
			p.shared[dir] = append(p.shared[dir], file)
		}
		modules := []string{p.moduleAbove(name)}
		for mention := range mentionsIn(name) {
			modules = append(modules, p.byName[mention]...)
		}
		for _, module := range slices.Compact(slices.Sorted(slices.Values(modules))) {
			p.proposed[module] = append(p.proposed[module], file)
		}
	}
	return p
}

func (p *pairer) newFile(name string) *varFile {
	file := &varFile{name: name, isShared: isShared(name), isFixture: isFixture(path.Dir(name))}
	file.sets = sync.OnceValue(func() (sets []string) {
		for _, assignment := range p.loader.Values(p.tree, name).Assignments {
			if assignment.Name != "sops" {
				sets = append(sets, assignment.Name)
			}
		}
		return sets
	})
	file.isForBackend = sync.OnceValue(func() bool { return holdsBackendSettings(file) })
	file.placement = sync.OnceValue(func() placement {
		found := p.byPath(file)
		file.isPlaced.Store(found.isFound)
		return found
	})
	file.hasOneTaker = sync.OnceValue(func() bool {
		takes := func(dir string) bool { return p.takesByNames(dir, file) }
		first := slices.IndexFunc(p.moduleDirs, takes)
		return first >= 0 && !slices.ContainsFunc(p.moduleDirs[first+1:], takes)
	})
	return file
}

// of returns the files of a root.
func (p *pairer) of(dir string) []pairing {
	return p.pairs.Get(dir, func() []pairing { return p.withCompanions(dir, append(p.placedIn(dir), p.byNames(dir)...)) })
}

// gives reports whether a root gets any of some files. It does not look at a root that their paths rule out.
func (p *pairer) gives(files []*varFile, dir string) bool {
	return slices.ContainsFunc(files, func(file *varFile) bool {
		found := file.placement()
		return (file.isShared || !found.isFound || slices.Contains(found.roots, dir)) &&
			slices.ContainsFunc(p.of(dir), func(pair pairing) bool { return pair.varFile == file })
	})
}

func (p *pairer) placedIn(dir string) (pairs []pairing) {
	for _, file := range p.proposed[dir] {
		if found := file.placement(); slices.Contains(found.roots, dir) {
			pairs = append(pairs, p.pairing(dir, file, found.guessed || isSample(file.name)))
		}
	}
	return pairs
}

// hasOwnFile reports whether the path of some file surely gives a root an environment.
func (p *pairer) hasOwnFile(dir string) bool {
	return p.ownsFile.Get(dir, func() bool {
		return slices.ContainsFunc(p.placedIn(dir), func(pair pairing) bool { return !pair.guessed && !pair.isShared })
	})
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

func holdsBackendSettings(file *varFile) bool {
	evident := slices.ContainsFunc(english.Words(file.name), func(word string) bool { return word == "backend" || word == "backends" })
	for _, name := range file.sets() {
		isTypical, known := backendSettings[name]
		if !known {
			return false
		}
		evident = evident || isTypical && len(file.sets()) > 1
	}
	return evident
}

func (p *pairer) pairing(dir string, file *varFile, guessed bool) pairing {
	needed := slices.ContainsFunc(file.sets(), func(name string) bool {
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
func (p *pairer) declared(dir string, file *varFile) int {
	module, count := p.module(dir), 0
	for _, name := range file.sets() {
		// Where the module is broken, the declaration may be in the file that was lost.
		if module.ByAddress["var."+name] != nil || len(module.Problems) > 0 {
			count++
		}
	}
	return count
}

// fits allows for stale names, which Terraform only warns of.
func (p *pairer) fits(dir string, file *varFile) bool {
	return 2*p.declared(dir, file) >= len(file.sets())
}

// byPath tries the module beside the file, a root that its path names, and the root above it.
func (p *pairer) byPath(file *varFile) placement {
	if file.isForBackend() {
		return placement{isFound: true}
	}
	dir := path.Dir(file.name)
	if holds(p.moduleDirs, dir) && !p.settings.Excludes(dir) && p.module(dir) != nil && (len(file.sets()) == 0 || p.declared(dir, file) > 0) {
		if !p.takesFiles(dir) {
			return placement{isFound: true}
		}
		return placement{roots: []string{dir}, isFound: true, guessed: !p.fits(dir, file)}
	}
	above := p.moduleAbove(file.name)
	aboveFits := above != "" && p.takesFiles(above) && p.fits(above, file)
	named := p.namedRoots(file)
	if aboveFits { // then only a root inside that one has a better claim
		named = slices.DeleteFunc(named, func(root string) bool {
			return !tree.Within(root, above) || p.declared(root, file) < p.declared(above, file)
		})
	}
	if len(named) == 0 && aboveFits {
		return placement{roots: []string{above}, isFound: true, guessed: isFixture(config.RelativePath(above, dir)) && !isDeployed(p.module(above))}
	}
	return placement{roots: named, isFound: len(named) > 0, guessed: len(named) > 1}
}

// moduleAbove returns the nearest module that holds a file, or "".
func (p *pairer) moduleAbove(name string) string {
	for folder := range upward(path.Dir(name)) {
		if holds(p.moduleDirs, folder) {
			return folder
		}
	}
	return ""
}

// mentionsIn returns the folded names of folders that a file's path may mention.
func mentionsIn(name string) map[string]bool {
	mentioned := map[string]bool{}
	for _, segment := range segments(stem(name)) {
		parts := english.Words(segment)
		for start := range parts { // "network-prod" names "network"
			for end := start + 1; end <= min(len(parts), start+maxNameWords); end++ {
				mentioned[strings.Join(parts[start:end], "-")] = true
			}
		}
	}
	return mentioned
}

// namedRoots returns the roots whose own path the file's path repeats most fully.
func (p *pairer) namedRoots(file *varFile) []string {
	mentioned := mentionsIn(file.name)
	var best []string
	bestScore := 0
	names := slices.Sorted(maps.Keys(mentioned))
	for _, name := range names {
		if len(p.byName[name]) == 0 || slices.ContainsFunc(names, func(longer string) bool { return p.isNameOfOther(name, longer, file) }) {
			continue
		}
		for _, dir := range p.byName[name] {
			if tree.Within(file.name, dir) || len(file.sets()) == 0 && fold(path.Base(stem(file.name))) != name || !p.takesFiles(dir) || !p.fits(dir, file) {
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
func (p *pairer) isNameOfOther(name, longer string, file *varFile) bool {
	isPart := longer != name && strings.Contains("-"+longer+"-", "-"+name+"-")
	return isPart && file.isFixture &&
		slices.ContainsFunc(p.byName[longer], func(dir string) bool { return p.module(dir) != nil && p.fits(dir, file) })
}

const maxNameWords = 8

// byNames returns those of a root's files whose paths say nothing. It is sure of one
// only where the root declares every name, and no other root could take the file.
func (p *pairer) byNames(dir string) (pairs []pairing) {
	hasOwn := p.hasOwnFile(dir)
	for _, file := range p.files {
		if hasOwn && !file.isShared || file.isPlaced.Load() || !p.takesByNames(dir, file) || file.placement().isFound {
			continue
		}
		sure := p.declared(dir, file) == len(file.sets()) && !hasOwn && file.hasOneTaker()
		if deployed := isDeployed(p.module(dir)); deployed || sure {
			pairs = append(pairs, p.pairing(dir, file, !sure || !deployed && len(file.sets()) < 2 || isSample(file.name)))
		}
	}
	return pairs
}

func (p *pairer) takesByNames(dir string, file *varFile) bool {
	return isFixture(dir) == file.isFixture && p.takesFiles(dir) && len(p.module(dir).Problems) == 0 && p.declared(dir, file) > 0 &&
		(p.fits(dir, file) || p.suppliesRequired(dir, file)) && (file.isShared || !p.hasOwnFile(dir))
}

// suppliesRequired covers one file for many roots, each of which declares a few of its names.
func (p *pairer) suppliesRequired(dir string, file *varFile) bool {
	required, supplied := 0, 0
	for _, block := range p.module(dir).Blocks {
		if block.Kind == config.Variable && block.Value == nil {
			required++
			if slices.Contains(file.sets(), block.Name) {
				supplied++
			}
		}
	}
	return supplied > 0 && 2*supplied >= required
}

// withCompanions adds the shared files that lie beside or above those that are surely a root's own.
func (p *pairer) withCompanions(dir string, pairs []pairing) []pairing {
	for _, own := range slices.Clone(pairs) {
		if own.guessed {
			continue
		}
		for folder := range upward(path.Dir(own.name)) {
			if folder != dir && holds(p.moduleDirs, folder) { // what lies there is that module's
				continue
			}
			for _, file := range p.shared[folder] {
				if file != own.varFile && !file.isForBackend() && p.declared(dir, file) > 0 {
					pairs = slices.DeleteFunc(pairs, func(pair pairing) bool { return pair.varFile == file })
					pairs = append(pairs, p.pairing(dir, file, false))
				}
			}
		}
	}
	return pairs
}

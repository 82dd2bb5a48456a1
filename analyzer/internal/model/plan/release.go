package plan

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"tfsteady/analyzer/internal/base/versions"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
)

// behaviour returns what was learnt of a managed block's type, or nil. It also
// reports whether the root uses another major release than the one that was asked.
func (b *Block) behaviour() (learnt *schema.Behaviour, otherRelease bool) {
	module, program := b.Module.Node.Module, b.Module.Plan.Program
	if learnt = schema.BehaviourOf(b.Config.Type, providerSource(module, b.Config)); learnt == nil {
		return nil, false
	}
	provider := providerType(module, providerName(b.Config))
	allowed, found := program.allowed[provider]
	if !found {
		allowed = allowsMajor(program.constraintsOn(provider), learnt.Version)
		program.allowed[provider] = allowed
	}
	return learnt, !allowed
}

// providerType returns the last part of the source address of the provider with a local name.
func providerType(module *config.Module, name string) string {
	return strings.ToLower(path.Base(cmp.Or(module.ProviderSources[name], name)))
}

// constraintsOn returns what the lock file and all of the root's modules say of a provider's version.
func (p *Program) constraintsOn(provider string) []string {
	var constraints []string
	if p.LockFile != nil {
		locked := regexp.MustCompile(`provider\s+"[^"]*/` + regexp.QuoteMeta(provider) + `"\s*\{[^}]*?\bversion\s*=\s*"([^"]+)"`)
		if match := locked.FindSubmatch(p.LockFile()); match != nil {
			constraints = append(constraints, string(match[1]))
		}
	}
	for _, node := range p.Root.Nodes() {
		for _, required := range node.Module.ProviderVersions {
			if providerType(node.Module, required.Name) == provider {
				constraints = append(constraints, required.Constraint)
			}
		}
	}
	return constraints
}

// allowsMajor reports whether constraints let the root use some release with a version's major number.
func allowsMajor(lines []string, version string) bool {
	first, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(first) // the table has only real releases
	return versions.Parse(lines...).AllowAny(major)
}

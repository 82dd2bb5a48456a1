package plan

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"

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

var namedRelease = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// allowsMajor reports whether constraints let the root use some release with a version's major number.
func allowsMajor(lines []string, version string) bool {
	var constraints goversion.Constraints
	for _, line := range lines {
		parsed, _ := goversion.NewConstraint(line) // Terraform reports one that is not valid
		constraints = append(constraints, parsed...)
	}
	major, _, _ := strings.Cut(version, ".")
	// If any is allowed, the first is, or one at or just after a bound.
	for _, text := range append(namedRelease.FindAllString(strings.Join(lines, " "), -1), major) {
		named, err := goversion.NewVersion(text)
		if err != nil || fmt.Sprint(named.Segments()[0]) != major {
			continue
		}
		next := goversion.Must(goversion.NewVersion(fmt.Sprintf("%s.%d.%d", major, named.Segments()[1], uint32(named.Segments()[2])+1)))
		if slices.ContainsFunc([]*goversion.Version{named, next}, constraints.Check) {
			return true
		}
	}
	return false
}

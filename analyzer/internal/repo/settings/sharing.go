package settings

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// sharing reads the settings that tie a module to its callers in other repositories.
func (p *parser) sharing(body *hclsyntax.Body) {
	for _, pattern := range p.list(body, "share_with") {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" || strings.Contains(pattern, "/") {
			p.fail(body.Attributes["share_with"].SrcRange, "share_with takes names of repositories without their owner, such as \"network\" or \"terraform-*\", and not %q", pattern)
			continue
		}
		p.settings.ShareWith = append(p.settings.ShareWith, pattern)
	}
	for _, address := range p.list(body, "published_as") {
		if module, err := tfaddr.ParseModuleSource(address); err != nil || module.Subdir != "" {
			p.fail(body.Attributes["published_as"].SrcRange, "published_as takes addresses in a registry, such as \"app.terraform.io/acme/network/aws\", and not %q", address)
			continue
		}
		p.settings.PublishedAs = append(p.settings.PublishedAs, address)
	}
}

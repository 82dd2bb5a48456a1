package terragrunt

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

func (l *loader) source(c config, unitFile string) Source {
	source := Source{Dir: l.unitDir}
	at := hcl.Range{Filename: unitFile, Start: hcl.InitialPos, End: hcl.InitialPos}
	if c.source != nil {
		at = c.source.Range
		source = Source{Problem: "the unit's source depends on what only a run of Terragrunt can tell"}
		if address, known := asString(c.source.Value); known {
			source = parseSource(l.unitDir, address)
		}
	} else if c.incomplete {
		source = Source{Problem: "the unit's source may be in an included file that is not in the repository"}
	}
	source.Range = at
	return source
}

// remoteAddress matches a forced getter, a scheme, scp's form, or a host's name and a path.
var remoteAddress = regexp.MustCompile(`^(\w+::|[a-z][a-z0-9+]*://|[\w.-]+@[\w.-]+:|\w[\w-]*(\.[\w-]+)+/)`)

func parseSource(unitDir, address string) Source {
	if strings.HasPrefix(address, "tfr://") {
		return registrySource(address)
	}
	local := strings.TrimPrefix(strings.TrimPrefix(address, "git::"), "file://")
	if remoteAddress.MatchString(local) {
		return Source{Remote: address}
	}
	local, query, _ := strings.Cut(local, "?")
	if strings.HasPrefix(address, "git::") && strings.Contains(query, "ref=") {
		return Source{Problem: "the unit's source is another revision of this repository"}
	}
	dir, ok := locate(unitDir, local)
	if !ok {
		return Source{Problem: "the unit's source is outside the repository"}
	}
	return Source{Dir: dir}
}

// registrySource respells tfr://HOST/NAMESPACE/NAME/PROVIDER?version=V, where the host may be empty.
func registrySource(address string) Source {
	u, err := url.Parse(address)
	if err != nil {
		return Source{Problem: "the unit's source is not a valid tfr:// address"}
	}
	return Source{Remote: strings.TrimPrefix(u.Host+u.Path, "/"), Version: u.Query().Get("version")}
}

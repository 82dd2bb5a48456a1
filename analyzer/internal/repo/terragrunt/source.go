package terragrunt

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// writtenSource is terraform.source, and the known strings that it may come to.
type writtenSource struct {
	Input
	alternatives []string
}

// alternatives takes both results of a condition that is unknown. followed has the locals already looked into.
func (f *file) alternatives(expr hclsyntax.Expression, followed map[string]bool) []string {
	if text, known := asString(f.value(expr)); known {
		return []string{text}
	}
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return f.alternatives(expr.Expression, followed)
	case *hclsyntax.TemplateWrapExpr:
		return f.alternatives(expr.Wrapped, followed)
	case *hclsyntax.ConditionalExpr:
		switch condition, _ := asString(f.value(expr.Condition)); condition {
		case "true":
			return f.alternatives(expr.TrueResult, followed)
		case "false":
			return f.alternatives(expr.FalseResult, followed)
		}
		return append(f.alternatives(expr.TrueResult, followed), f.alternatives(expr.FalseResult, followed)...)
	case *hclsyntax.ScopeTraversalExpr:
		names := f.localsIn(expr.Traversal)
		if expr.Traversal.RootName() == "local" && len(expr.Traversal) == 2 && len(names) == 1 && !followed[names[0]] {
			followed[names[0]] = true
			return f.alternatives(f.locals[names[0]].Expr, followed)
		}
	}
	return nil
}

// onlyFolder gives the folder in the tree that the addresses name, if they name just one.
func (l *loader) onlyFolder(addresses []string) (string, bool) {
	var dirs []string
	for _, address := range addresses {
		if dir := parseSource(l.unitDir, address).Dir; dir != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	if len(dirs) != 1 {
		return "", false
	}
	return dirs[0], true
}

func (l *loader) source(c configuration, unitFile string) Source {
	source := Source{Dir: l.unitDir}
	at := hcl.Range{Filename: unitFile, Start: hcl.InitialPos, End: hcl.InitialPos}
	if c.source != nil {
		at = c.source.Range
		source = Source{Problem: "the unit's source depends on what only a run of Terragrunt can tell"}
		if address, known := asString(c.source.Value); known {
			source = parseSource(l.unitDir, address)
		} else if dir, ok := l.onlyFolder(c.source.alternatives); ok {
			source = Source{Dir: dir, Guessed: true}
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

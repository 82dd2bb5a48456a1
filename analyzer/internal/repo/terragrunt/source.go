package terragrunt

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
)

// maxConditions bounds the conditions within each other that choose a source.
const maxConditions = 8

// onlyFolder gives the folder in the tree that the known addresses name, if they name just one.
func (e *evaluation) onlyFolder(addresses []*value.Value) (string, bool) {
	var dirs []string
	for _, address := range addresses {
		if address.Kind != value.String {
			continue
		}
		if dir := e.sourceFrom(e.unitDir, address.Text).Dir; dir != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	if len(dirs) != 1 {
		return "", false
	}
	return dirs[0], true
}

func (e *evaluation) source(c configuration, unit *Unit) Source {
	switch {
	case c.source == nil && c.incomplete:
		return Source{Problem: "its source may be in an included file that is not in the repository", Range: startOf(unit.File)}
	case c.source == nil:
		return Source{Dir: unit.FilesDir, Range: startOf(unit.File)}
	}
	var source Source
	if address, known := addressOf(c.source.Value); known {
		source = e.sourceFrom(e.unitDir, address)
	} else if dir, ok := e.onlyFolder(c.source.Value.Alternatives(maxConditions)); ok {
		source = Source{Dir: dir, Guessed: true}
	} else {
		source.Problem = e.undecided("source", c.source.Value)
	}
	if c.version != nil && strings.HasPrefix(c.source.Value.Text, "tfr://") {
		version, known := asString(c.version.Value)
		if source.Version = cmp.Or(source.Version, version); !known {
			source = Source{Problem: e.undecided("version", c.version.Value)}
		}
	}
	source.Range, source.written = c.source.Range, c.source.Value
	return source
}

// unknownLogin matches credentials in an address that come from outside.
var unknownLogin = regexp.MustCompile(`://[^/@]*` + placeholder + `[^/@]*@`)

// addressOf takes an address of which only the credentials are unknown without them.
func addressOf(v *value.Value) (string, bool) {
	if v.Kind != value.Unknown {
		return asString(v)
	}
	address := unknownLogin.ReplaceAllString(withPlaceholders(v, 0), "://")
	return address, !strings.Contains(address, placeholder)
}

// undecided says what keeps an argument, on which all else rests, from being known.
func (e *evaluation) undecided(argument string, v *value.Value) string {
	e.needs(v)
	if cause := dependence(v); cause != "" {
		return "its " + argument + " depends on " + cause
	}
	return "its " + argument + " is not a string"
}

// dependence names the first outside value that keeps v from being known, or is "".
func dependence(v *value.Value) string {
	switch outside := v.OutsideValues(); {
	case len(outside) == 0:
		return ""
	case outside[0].Unknown.Outside == value.Environment:
		return outside[0].Unknown.Note + ", which env in the settings can supply"
	default:
		return outside[0].Unknown.Note
	}
}

// sourceFrom reads an address as it is written in dir. In a folder that a stack generates, a path
// that leads nowhere is one from the original, as update_source_with_cas makes it.
func (e *evaluation) sourceFrom(dir, address string) Source {
	source := parseSource(dir, address)
	if source.Dir != "" {
		source.Dir = e.inTree(source.Dir)
	}
	if original := e.inTree(dir); original != dir && (source.Dir == "" || !e.isDir(source.Dir)) {
		if other := parseSource(original, address); other.Dir != "" && e.isDir(other.Dir) {
			return other
		}
	}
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
		return Source{Problem: "its source is another revision of this repository"}
	}
	dir, ok := locate(unitDir, local)
	if !ok {
		return Source{Problem: "its source is outside the repository"}
	}
	return Source{Dir: dir}
}

// registrySource respells tfr://HOST/NAMESPACE/NAME/PROVIDER?version=V, where the host may be empty.
func registrySource(address string) Source {
	u, err := url.Parse(address)
	if err != nil {
		return Source{Problem: "its source is not a valid tfr:// address"}
	}
	return Source{Remote: strings.TrimPrefix(u.Host+u.Path, "/"), Version: u.Query().Get("version")}
}

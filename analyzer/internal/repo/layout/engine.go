package layout

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/base/versions"
	"tfsteady/analyzer/internal/model/config"
)

const (
	terraformName = "terraform"
	openTofuName  = "opentofu"

	terraformVersionFile = ".terraform-version"
	openTofuVersionFile  = ".opentofu-version"
	toolVersionsFile     = ".tool-versions"
	lockFile             = ".terraform.lock.hcl"
)

func isEngineFile(name string) bool {
	return name == terraformVersionFile || name == openTofuVersionFile || name == toolVersionsFile || name == lockFile
}

// engineChoice is what is said of a root's engine outside its code.
type engineChoice struct {
	// settled is set where something names the engine. Otherwise the code may show OpenTofu.
	openTofu, settled bool
	// forced is the version from the flags or settings, and the pins are from version files.
	forced, terraformPin, openTofuPin string
}

func (s *revision) chooseEngine(dir string) engineChoice {
	declared := s.settings.Root(dir)
	choice := engineChoice{forced: cmp.Or(s.options.Version, declared.Version)}
	if s.options.Engine != "" && declared.Engine != "" && s.options.Engine != declared.Engine {
		choice.forced = s.options.Version // the settings' version is the other engine's
	}
	for folder := range upward(dir) {
		terraform, openTofu := s.pinsIn(folder)
		if !choice.settled && terraform+openTofu != "" {
			choice.settled, choice.openTofu = true, openTofu != ""
		}
		choice.terraformPin, choice.openTofuPin = cmp.Or(choice.terraformPin, terraform), cmp.Or(choice.openTofuPin, openTofu)
	}
	if name := cmp.Or(s.options.Engine, declared.Engine); name != "" {
		choice.settled, choice.openTofu = true, name == openTofuName
		return choice
	}
	// The lock file was written by the engine in use, so it decides between two pins.
	lock, _ := s.tree.ReadFile(path.Join(dir, lockFile))
	if bytes.Contains(lock, []byte(`"registry.opentofu.org/`)) {
		choice.settled, choice.openTofu = true, true
	} else if bytes.Contains(lock, []byte(`"registry.terraform.io/`)) && choice.terraformPin != "" {
		choice.openTofu = false
	}
	return choice
}

func (s *revision) pinsIn(dir string) (terraform, openTofu string) {
	first := func(name string) string {
		for _, words := range s.wordsByLine(path.Join(dir, name)) {
			return words[0]
		}
		return ""
	}
	terraform, openTofu = first(terraformVersionFile), first(openTofuVersionFile)
	for _, words := range s.wordsByLine(path.Join(dir, toolVersionsFile)) {
		switch {
		case len(words) < 2:
		case words[0] == terraformName:
			terraform = cmp.Or(terraform, words[1])
		case words[0] == openTofuName:
			openTofu = cmp.Or(openTofu, words[1])
		}
	}
	return terraform, openTofu
}

// wordsByLine leaves out comments and empty lines, and gives nothing for a missing file.
func (s *revision) wordsByLine(name string) [][]string {
	content, _ := s.tree.ReadFile(name)
	var lines [][]string
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, words)
		}
	}
	return lines
}

// needsOpenTofu looks for what Terraform would reject.
func needsOpenTofu(node *config.Node) bool {
	return !node.Remote && slices.ContainsFunc(node.Module.Blocks, func(b *config.Block) bool {
		return b.Enabled != nil || b.Kind == config.Provider && b.ForEach != nil
	})
}

// versions returns the version in use and the oldest that may be. A pin that
// required_version rules out belongs to some other root.
func (s *revision) versions(c engineChoice, nodes []*config.Node) (inUse, oldest engine.Engine) {
	if forced, ok := c.parse(c.forced); ok {
		return forced, forced
	}
	var required []string
	for _, node := range nodes {
		required = append(required, node.Module.RequiredVersions...)
	}
	slices.Sort(required)
	lines := strings.Join(slices.Compact(required), "\n")
	allowed := s.allowed.Get(fmt.Sprint(c.openTofu, lines), func() []engine.Engine { return allowedVersions(c.openTofu, lines) })
	pin, newest := c.terraformPin, engine.NewestTerraform
	if c.openTofu {
		pin, newest = c.openTofuPin, engine.NewestOpenTofu
	}
	// Version managers also take a pattern, such as latest:^1\.5.
	exact := strings.NewReplacer("latest:", "", "^", "", `\`, "").Replace(pin)
	if pinned, ok := c.parse(exact); ok && (allowed == nil || slices.Contains(allowed, pinned)) {
		return pinned, pinned
	}
	if allowed == nil {
		return newest, newest
	}
	inUse, oldest = allowed[0], allowed[0]
	for _, version := range allowed {
		if pin != "min-required" && newest.AtLeast(version.Major, version.Minor) {
			inUse = version
		}
	}
	return inUse, oldest
}

// parse takes a version that names at least its minor.
func (c engineChoice) parse(text string) (engine.Engine, bool) {
	version, err := goversion.NewVersion(strings.TrimRight(text, ".$"))
	if err != nil || !strings.Contains(text, ".") {
		return engine.Engine{}, false
	}
	return engine.Engine{OpenTofu: c.openTofu, Major: version.Segments()[0], Minor: version.Segments()[1]}, true
}

// lastMinor is the last 1.x that constraints are tried on, well past any that exists.
const lastMinor = 40

// allowedVersions returns, oldest first, the minor versions with a release that
// meets every line of constraints. It is nil where there is none, or no constraint.
func allowedVersions(openTofu bool, lines string) (allowed []engine.Engine) {
	constraints := versions.Parse(strings.Split(lines, "\n")...)
	for _, minor := range minorVersions(openTofu) {
		if !constraints.AreNone() && constraints.AllowAny(minor.Major, minor.Minor) {
			allowed = append(allowed, minor)
		}
	}
	return allowed
}

// minorVersions starts where the language that we read does.
func minorVersions(openTofu bool) []engine.Engine {
	var versions []engine.Engine
	for minor := 12; minor <= 15 && !openTofu; minor++ {
		versions = append(versions, engine.Engine{Minor: minor})
	}
	for minor := range lastMinor + 1 {
		if !openTofu || minor >= 6 {
			versions = append(versions, engine.Engine{OpenTofu: openTofu, Major: 1, Minor: minor})
		}
	}
	return versions
}

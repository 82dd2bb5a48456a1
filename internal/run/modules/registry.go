package modules

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/go-version"

	"tfsteady/analyzer"
)

const maxAnswerBytes = 32 << 20

// follow gets a package with download. For a registry's address, it first
// asks where the version that the constraint selects is kept.
func (w web) follow(ctx context.Context, at address, download loader) (analyzer.RemoteModule, error) {
	if at.kind != registryKind {
		return download(ctx, at)
	}
	found, err := w.release(ctx, at)
	if err != nil {
		return analyzer.RemoteModule{}, err
	}
	return found.fetch(ctx, download)
}

func (w web) release(ctx context.Context, at address) (release, error) {
	constraints, err := parseConstraints(at.selector)
	if err != nil {
		return release{}, err
	}
	location, err := w.locate(ctx, at.location, constraints)
	if err != nil {
		return release{}, err
	}
	kept, subdir, err := parseLocation(location)
	return release{kept: kept, subdir: subdir, exact: isExact(constraints), askedAt: time.Now()}, err
}

func (r release) fetch(ctx context.Context, download loader) (analyzer.RemoteModule, error) {
	module, err := download(ctx, r.kept)
	module.Dir, module.Pinned = r.subdir, r.exact
	return module, err
}

// locate speaks the module registry protocol.
func (w web) locate(ctx context.Context, module string, constraints version.Constraints) (string, error) {
	host, name, _ := strings.Cut(module, "/")
	base, err := w.discover(ctx, host)
	if err != nil {
		return "", err
	}
	chosen, err := w.newest(ctx, base.JoinPath(name, "versions"), constraints)
	if err != nil {
		return "", err
	}
	return w.downloadLocation(ctx, base.JoinPath(name, chosen.Original(), "download"))
}

func parseConstraints(written string) (version.Constraints, error) {
	constraints, err := version.NewConstraint(cmp.Or(written, ">= 0"))
	if err != nil {
		return nil, errors.New("the version is not a valid constraint")
	}
	return constraints, nil
}

var exactConstraint = regexp.MustCompile(`^\s*=?\s*v?\d`)

func isExact(constraints version.Constraints) bool {
	for _, c := range constraints {
		if exactConstraint.MatchString(c.String()) {
			return true
		}
	}
	return false
}

func (w web) getJSON(ctx context.Context, location string, into any) (page, error) {
	answer, err := w.get(ctx, location, maxAnswerBytes)
	if err == nil && json.Unmarshal(answer.body, into) != nil {
		err = notRegistry(answer)
	}
	return answer, err
}

func notRegistry(answer page) error {
	return fmt.Errorf("%s does not answer as a module registry", answer.url.Host)
}

func (w web) discover(ctx context.Context, host string) (*url.URL, error) {
	var services struct {
		Modules string `json:"modules.v1"`
	}
	answer, err := w.getJSON(ctx, "https://"+host+"/.well-known/terraform.json", &services)
	if err != nil {
		return nil, err
	}
	base, err := answer.url.Parse(services.Modules)
	if err != nil || services.Modules == "" {
		return nil, notRegistry(answer)
	}
	return base, nil
}

func (w web) newest(ctx context.Context, location *url.URL, constraints version.Constraints) (*version.Version, error) {
	var listing struct {
		Modules []struct {
			Versions []struct{ Version string }
		}
	}
	answer, err := w.getJSON(ctx, location.String(), &listing)
	if err != nil {
		return nil, err
	}
	if len(listing.Modules) == 0 {
		return nil, notRegistry(answer)
	}
	var newest *version.Version
	for _, listed := range listing.Modules[0].Versions {
		v, err := version.NewVersion(listed.Version)
		if err != nil || !constraints.Check(v) || v.Prerelease() != "" && !isExact(constraints) {
			continue
		}
		if newest == nil || v.GreaterThan(newest) {
			newest = v
		}
	}
	if newest == nil {
		return nil, errors.New("the registry has no version that meets the constraint")
	}
	return newest, nil
}

var relativeLocation = regexp.MustCompile(`^\.{0,2}/`)

// downloadLocation reads the body as OpenTofu's registry sends it, else Terraform's header.
func (w web) downloadLocation(ctx context.Context, location *url.URL) (string, error) {
	answer, err := w.get(ctx, location.String(), maxAnswerBytes)
	if err != nil {
		return "", err
	}
	var body struct{ Location string }
	_ = json.Unmarshal(answer.body, &body) // there is no body beside the header
	found := cmp.Or(body.Location, answer.header.Get("X-Terraform-Get"))
	if !relativeLocation.MatchString(found) && found != "" {
		return found, nil
	}
	absolute, err := answer.url.Parse(found)
	if err != nil || found == "" {
		return "", notRegistry(answer)
	}
	return absolute.String(), nil
}

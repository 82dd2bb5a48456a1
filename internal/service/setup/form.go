package setup

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	organisation = "organisation"
	user         = "user"

	maxAppName = 34 // GitHub's limit
)

var (
	loginPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,38}$`)
	// ownPath matches the service's routes, and near misses of them.
	ownPath = regexp.MustCompile(`(?i)^(web-?hooks?|set-?up|healthz|readyz|metrics)$`)
)

// form holds the answers as they were typed.
type form struct {
	GitHub       string
	OwnerKind    string
	Organisation string
	Name         string
	Address      string
	CommitFixes  bool
	// Problems are sentences for the administrator, by field name.
	Problems map[string]string
}

// choices are the answers once they are checked.
type choices struct {
	github       host
	organisation string // empty for a personal account
	name         string
	webhookURL   *url.URL
	commitFixes  bool
}

func readForm(r *http.Request) form {
	field := func(name string) string { return strings.TrimSpace(r.PostFormValue(name)) }
	return form{
		GitHub:       field("github"),
		OwnerKind:    field("owner"),
		Organisation: strings.TrimPrefix(field("organisation"), "@"),
		Name:         field("name"),
		Address:      field("address"),
		CommitFixes:  field("commit_fixes") != "",
		Problems:     map[string]string{},
	}
}

// check notes every problem in f.Problems, and reports whether there was none.
func (f form) check(configured host) (choices, bool) {
	c := choices{github: f.checkGitHub(configured), organisation: f.checkOrganisation(), commitFixes: f.CommitFixes}
	c.name = f.checkName(c.organisation)
	c.webhookURL = f.checkAddress(c.github)
	return c, len(f.Problems) == 0
}

func (f form) checkGitHub(configured host) host {
	if name := strings.TrimPrefix(f.GitHub, "@"); loginPattern.MatchString(name) {
		f.Problems["github"] = "This looks like the name of an organisation, which goes below. Here goes github.com, or the address of your Enterprise Server with https:// before it."
		return configured
	}
	page, err := parseAddress(f.GitHub)
	if err != nil {
		f.Problems["github"] = "This " + err.Error() + "."
		return configured
	}
	if chosen := hostOfPage(page); *chosen.web != *configured.web {
		return chosen
	}
	return configured
}

func (f form) checkOrganisation() string {
	if f.OwnerKind == user {
		return ""
	}
	if !loginPattern.MatchString(f.Organisation) {
		f.Problems["organisation"] = "Give the name as it stands in the organisation’s address on GitHub: letters, digits and hyphens."
	}
	return f.Organisation
}

// checkName proposes a name that is likely free, since no two Apps on a GitHub
// may share one.
func (f form) checkName(organisation string) string {
	if utf8.RuneCountInString(f.Name) > maxAppName {
		f.Problems["name"] = "GitHub allows at most 34 characters."
	}
	if f.Name != "" {
		return f.Name
	}
	name := "tfsteady-" + cmp.Or(organisation, strings.ToLower(rand.Text()[:6]))
	return strings.TrimRight(name[:min(len(name), maxAppName)], "-")
}

func (f form) checkAddress(github host) *url.URL {
	address, err := parseAddress(f.Address)
	if err != nil {
		f.Problems["address"] = "This " + err.Error() + "."
		return nil
	}
	if github.isCloud() && isPrivate(address.Hostname()) {
		f.Problems["address"] = github.web.Host + " cannot reach a local or private address. Give that of a proxy or tunnel on the internet which leads here."
	}
	if last := path.Base(address.Path); "/"+last != webhookPath && ownPath.MatchString(last) {
		f.Problems["address"] = "Leave out /" + last + ". Give the address of the service alone: " + webhookPath + " is added to it."
	}
	address.Path = strings.TrimSuffix(address.Path, webhookPath) + webhookPath
	return address
}

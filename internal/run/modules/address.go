package modules

import (
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"tfsteady/internal/sourceaddr"
)

type kind string

const (
	registryKind kind = "registry"
	gitKind      kind = "git"
	zipKind      kind = "zip"
	tarGzipKind  kind = "tar.gz"
)

// address names a package. Its location may hold a password, so no error quotes it.
type address struct {
	kind kind
	// location is a URL, git's USER@HOST:PATH, or a registry's HOST/NAMESPACE/NAME/SYSTEM.
	location string
	// selector is a git ref or a version constraint.
	selector string
}

var (
	errUnsupported = errors.New("only sources in git, in a registry, or in a zip or tar.gz archive can be read")
	errRef         = errors.New("the source's ref is not a valid name for git")

	scpForm = regexp.MustCompile(`^\w[\w.-]*@(\w[\w.-]*):(/?[^/].*)$`)
	// hostedForm is a repository and perhaps a folder in it, with no scheme.
	hostedForm = regexp.MustCompile(`^((?:github\.com|bitbucket\.org|gitlab\.com)/[^/]+/[^/]+?)(?:\.git)?(?:/(.*))?$`)
	// tarballForm is how the public registry points at older releases.
	tarballForm = regexp.MustCompile(`^https://api\.github\.com/repos/([^/]+/[^/]+)/tarball/(.+)$`)
	validRef    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_][\pL\pN_.+@=,/-]*$`) })
)

// parseSource splits a module call's source into its package and the folder in it.
func parseSource(source, version string) (address, string, error) {
	if module, err := tfaddr.ParseModuleSource(source); err == nil {
		return address{registryKind, module.Package.String(), strings.TrimSpace(version)}, module.Subdir, nil
	}
	return parseLocation(source)
}

// parseLocation takes a source that is not a registry's.
func parseLocation(source string) (address, string, error) {
	source, forcedGit := strings.CutPrefix(source, "git::")
	location, subdir, rawQuery := sourceaddr.Split(source)
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return address{}, "", errors.New("the source's query is not valid")
	}
	if m := hostedForm.FindStringSubmatch(location); m != nil {
		return gitAddress("https://"+m[1]+".git", query.Get("ref"), path.Join(m[2], subdir))
	}
	if m := tarballForm.FindStringSubmatch(location); m != nil {
		_, subdir, _ = strings.Cut(subdir, "/") // the tarball's top folder
		return gitAddress("https://github.com/"+m[1]+".git", m[2], subdir)
	}
	if scpForm.MatchString(location) {
		return gitAddress(location, query.Get("ref"), subdir)
	}
	u, err := url.Parse(location)
	if err != nil || u.Hostname() == "" {
		return address{}, "", errUnsupported
	}
	web := u.Scheme == "https" || u.Scheme == "http"
	if u.Scheme == "git" || forcedGit && (web || u.Scheme == "ssh") {
		return gitAddress(location, query.Get("ref"), subdir)
	}
	if format := archiveKind(u.Path, query.Get("archive")); web && format != "" {
		u.RawQuery = rawQuery // as written, for it may be signed
		if query.Has("archive") {
			query.Del("archive")
			u.RawQuery = query.Encode()
		}
		return address{kind: format, location: u.String()}, subdir, nil
	}
	return address{}, "", errUnsupported
}

func gitAddress(location, ref, subdir string) (address, string, error) {
	// Terraform before 1.x also took the subfolder after the ref.
	ref, late, _ := strings.Cut(ref, "//")
	if ref != "" && (!validRef().MatchString(ref) || strings.Contains(ref, "..") || strings.Contains(ref, "/.")) {
		return address{}, "", errRef
	}
	return address{gitKind, location, ref}, path.Join(subdir, late), nil
}

func archiveKind(name, forced string) kind {
	if forced != "" {
		name = "." + forced
	}
	switch {
	case strings.HasSuffix(name, ".zip"):
		return zipKind
	case strings.HasSuffix(name, ".tar.gz"), strings.HasSuffix(name, ".tgz"):
		return tarGzipKind
	}
	return ""
}

// repository gives a git address's host, without a port, and its path.
func (a address) repository() (host, name string) {
	if m := scpForm.FindStringSubmatch(a.location); m != nil {
		host, name = m[1], m[2]
	} else if u, err := url.Parse(a.location); err == nil {
		host, name = u.Hostname(), u.Path
	}
	if host = strings.ToLower(host); host == "ssh.github.com" || host == "www.github.com" {
		host = "github.com"
	}
	return host, strings.TrimSuffix(strings.Trim(name, "/"), ".git")
}

var commitPrefix = regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`)

// namesCommit says whether ref is the commit's hash, whole or abbreviated.
func namesCommit(ref, commit string) bool {
	return commitPrefix.MatchString(ref) && strings.HasPrefix(commit, strings.ToLower(ref))
}

package modules

import (
	"fmt"
	"strings"
	"testing"
)

// Nothing here is fetched.
var sources = map[string]string{
	"acme/vpc/aws":                          "registry registry.terraform.io/acme/vpc/aws ~>1 ",
	"gitlab.com/acme/vpc/aws":               "registry gitlab.com/acme/vpc/aws ~>1 ",
	"github.com/acme/vpc/aws":               "git https://github.com/acme/vpc.git  aws",
	"example.com:8443/acme/vpc/aws//a/../b": "registry example.com:8443/acme/vpc/aws ~>1 b",

	"github.com/acme/vpc":                                                  "git https://github.com/acme/vpc.git  ",
	"github.com/acme/vpc.git//modules/a?ref=v1.0":                          "git https://github.com/acme/vpc.git v1.0 modules/a",
	"github.com/acme/vpc/modules/a?ref=v1":                                 "git https://github.com/acme/vpc.git v1 modules/a",
	"git::github.com/acme/vpc?ref=feature/a&depth=1":                       "git https://github.com/acme/vpc.git feature/a ",
	"bitbucket.org/acme/vpc":                                               "git https://bitbucket.org/acme/vpc.git  ",
	"git@example.com:acme/vpc.git//a?ref=v1":                               "git git@example.com:acme/vpc.git v1 a",
	"git::ssh://git@example.com:22/acme/vpc?ref=v1":                        "git ssh://git@example.com:22/acme/vpc v1 ",
	"git::https://example.com/vpc.git?ref=v1//a":                           "git https://example.com/vpc.git v1 a",
	"https://api.github.com/repos/acme/vpc/tarball/v1//*/a?archive=tar.gz": "git https://github.com/acme/vpc.git v1 a",

	"https://example.com/vpc.zip//a?b=%2f&a=1":  "zip https://example.com/vpc.zip?b=%2f&a=1  a",
	"https://example.com/vpc//*?archive=tar.gz": "tar.gz https://example.com/vpc  *",

	"git::https://example.com/vpc.git?ref=--all":  errRef.Error(),
	"git::https://example.com/vpc.git?ref=a/../b": errRef.Error(),
	"git::https://example.com/vpc.git?ref=a:b":    errRef.Error(),
	"git::file:///srv/vpc.git":                    errUnsupported.Error(),
	"git::/srv/vpc.git":                           errUnsupported.Error(),
	"git::ext::program":                           errUnsupported.Error(),
	"git::--version":                              errUnsupported.Error(),
	"s3::https://example.com/bucket/vpc.zip":      errUnsupported.Error(),
	"https://example.com/vpc":                     errUnsupported.Error(),
	"":                                            errUnsupported.Error(),
}

func TestParseSource(t *testing.T) {
	for source, want := range sources {
		at, subdir, err := parseSource(source, " ~>1")
		got := fmt.Sprint(at.kind, " ", at.location, " ", at.selector, " ", subdir)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s\n got %q\nwant %q", source, got, want)
		}
	}
}

func FuzzParseSource(f *testing.F) {
	for source := range sources {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		at, _, err := parseSource(source, "")
		if err == nil && at.kind == gitKind && (strings.HasPrefix(at.location, "-") || strings.HasPrefix(at.selector, "-")) {
			t.Errorf("git would take %+v for an option", at)
		}
	})
}

func TestParseRegistries(t *testing.T) {
	for setting, want := range map[string]string{
		"":                                  "[registry.terraform.io registry.opentofu.org] false",
		"none":                              "[] false",
		"Example.com:443, example.org:8443": "[example.com example.org:8443] false",
		"https://example.com":               "[] true",
		"example.com,":                      "[] true",
	} {
		if hosts, err := ParseRegistries(setting); fmt.Sprint(hosts, err != nil) != want {
			t.Errorf("%q: got %v, %v", setting, hosts, err)
		}
	}
}

func TestWebHost(t *testing.T) {
	for apiURL, want := range map[string]string{
		"https://api.github.com/":         "github.com",
		"https://api.acme.ghe.com/":       "acme.ghe.com",
		"https://api.example.com/api/v3/": "api.example.com",
	} {
		if got := WebHost(apiURL); got != want {
			t.Errorf("%s: got %s", apiURL, got)
		}
	}
}

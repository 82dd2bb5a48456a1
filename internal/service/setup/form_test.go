package setup

import (
	"strings"
	"testing"
)

// checked only parses: no address in this file is contacted.
func checked(t *testing.T, apiURL string, edit func(*form)) (choices, map[string]string) {
	t.Helper()
	configured, err := hostOfAPI(apiURL)
	if err != nil {
		t.Fatal(err)
	}
	f := form{
		GitHub: configured.web.String(), OwnerKind: organisation, Organisation: "acme",
		Address: "https://ci.example.com", Problems: map[string]string{},
	}
	edit(&f)
	c, _ := f.check(configured)
	return c, f.Problems
}

const dotCom = "https://api.github.com/"

func TestWebAndAPIHosts(t *testing.T) {
	for _, tt := range []struct{ configured, typed, web, api string }{
		{dotCom, "", "https://github.com", dotCom},
		{dotCom, "http://www.GitHub.com/acme/", "https://github.com", dotCom},
		{dotCom, "acme.ghe.com", "https://acme.ghe.com", "https://api.acme.ghe.com/"},
		{dotCom, "git.example.com:8443/", "https://git.example.com:8443", "https://git.example.com:8443/api/v3/"},
		{"https://git.example.com/api/v3", "", "https://git.example.com", "https://git.example.com/api/v3/"},
		{"https://api.example.com/api/v3/", "", "https://api.example.com", "https://api.example.com/api/v3/"},
		{"http://127.0.0.1:9/", "", "http://127.0.0.1:9", "http://127.0.0.1:9/"},
		{"https://git.example.com/api/v3/", "github.com", "https://github.com", dotCom},
	} {
		c, problems := checked(t, tt.configured, func(f *form) {
			if tt.typed != "" {
				f.GitHub = tt.typed
			}
		})
		if len(problems) > 0 || c.github.web.String() != tt.web || c.github.api.String() != tt.api {
			t.Errorf("%+v: got %s and %s, %v", tt, c.github.web, c.github.api, problems)
		}
	}
}

func TestWebhookAddressAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{
		"ci.example.com":                   "https://ci.example.com/webhook",
		"HTTPS://CI.example.com/":          "https://ci.example.com/webhook",
		"https://ci.example.com/webhook/":  "https://ci.example.com/webhook",
		"http://ci.example.com:81/tf/":     "http://ci.example.com:81/tf/webhook",
		"https://ci.example.com/a-webhook": "https://ci.example.com/a-webhook/webhook",
	} {
		c, problems := checked(t, dotCom, func(f *form) { f.Address = typed })
		if len(problems) > 0 || c.webhookURL.String() != want {
			t.Errorf("%q: got %s, %v", typed, c.webhookURL, problems)
		}
	}
}

func TestBadAddressNamesItsFault(t *testing.T) {
	for typed, want := range map[string]string{
		"":                           "is needed",
		"two words":                  "not a web address",
		"https://":                   "not a web address",
		"https//ci.example.com":      "both slashes",
		"https:/ci.example.com":      "both slashes",
		"htps//ci.example.com":       "both slashes",
		"ci.example.com/Webhook":     "Leave out /Webhook",
		"ci.example.com/tf/setup/":   "Leave out /setup",
		"ftp://ci.example.com":       "must begin with",
		"https://me@ci.example.com":  "no user name",
		"https://ci.example.com?a=b": "query",
		"localhost:8080":             "cannot reach",
		"http://127.0.0.1:8080":      "cannot reach",
		"http://[::1]:8080":          "cannot reach",
		"http://192.168.1.2":         "cannot reach",
		"tfsteady.ci.cluster.local":  "cannot reach",
	} {
		_, problems := checked(t, dotCom, func(f *form) { f.Address = typed })
		if len(problems) != 1 || !strings.Contains(problems["address"], want) {
			t.Errorf("%q: %v", typed, problems)
		}
	}
}

func TestAppName(t *testing.T) {
	c, _ := checked(t, dotCom, func(f *form) { f.Organisation = "the-very-long-name-of-an-organisation" })
	if c.name != "tfsteady-the-very-long-name-of-an" {
		t.Errorf("proposed %q", c.name)
	}
	for length, refused := range map[int]bool{34: false, 35: true} {
		_, problems := checked(t, dotCom, func(f *form) { f.Name = strings.Repeat("é", length) })
		if (problems["name"] != "") != refused {
			t.Errorf("%d characters: %v", length, problems)
		}
	}
}

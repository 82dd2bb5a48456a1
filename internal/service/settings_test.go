package service

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfsteady/internal/github/githubapp"
	"tfsteady/internal/testing/fakegithub"
)

func read(t *testing.T, variables ...string) (Settings, error) {
	env := map[string]string{"TFSTEADY_DATA_DIR": t.TempDir()}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		env[prefix+name] = value
	}
	return ReadSettings(t.Context(), func(name string) string { return env[name] })
}

func TestEmptyVariablesAreUnset(t *testing.T) {
	s, err := read(t, "ADDR=", "APP_ID=", "WORKERS= ", "ALLOWED_OWNERS=")
	if err != nil || s.Addr != "127.0.0.1:8080" || s.APIURL != "https://api.github.com/" || s.Workers != 8 || len(s.AllowedOwners) != 0 {
		t.Errorf("%+v, %v", s, err)
	}
	if credentials, _, err := s.credentials(); credentials != nil || err != nil {
		t.Errorf("credentials %+v, %v", credentials, err)
	}
}

func TestErrorsNameTheirVariable(t *testing.T) {
	for want, variables := range map[string][]string{
		"TFSTEADY_APP_ID must be a whole number":            {"APP_ID=Iv23abc"},
		"TFSTEADY_APP_ID must be set":                       {"PRIVATE_KEY=k", "WEBHOOK_SECRET=s"},
		"TFSTEADY_PRIVATE_KEY_FILE) and TFSTEADY_WEBHOOK_S": {"APP_ID=1"},
		"not both":                               {"PRIVATE_KEY=k", "PRIVATE_KEY_FILE=f"},
		"TFSTEADY_GITHUB_API_URL":                {"GITHUB_API_URL=github.example/api/v3"},
		"TFSTEADY_ALLOWED_OWNERS":                {"ALLOWED_OWNERS=acme/infra"},
		"TFSTEADY_REGISTRIES":                    {"REGISTRIES=a b"},
		"TFSTEADY_WORKERS must be from":          {"WORKERS=0"},
		"TFSTEADY_CACHE_MB must be a whole":      {"CACHE_MB=1G"},
		"TFSTEADY_TIME_LIMIT must be a duration": {"TIME_LIMIT=90"},
		"TFSTEADY_MEMORY_LIMIT_MB must be from":  {"MEMORY_LIMIT_MB=2"},
	} {
		if _, err := read(t, variables...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", variables, err, want)
		}
	}
}

func TestKeyAsPeopleSaveIt(t *testing.T) {
	key := fakegithub.New(t).Key
	file := filepath.Join(t.TempDir(), "key.pem")
	if err := os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(key, "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, variable := range []string{"PRIVATE_KEY=" + key, "PRIVATE_KEY=" + strings.ReplaceAll(key, "\n", `\n`), "PRIVATE_KEY_FILE=" + file} {
		s, err := read(t, "APP_ID=1\n", "WEBHOOK_SECRET=s\n", variable)
		if err != nil {
			t.Fatal(err)
		}
		credentials, _, err := s.credentials()
		if err == nil {
			_, err = githubapp.New(credentials.APIURL, credentials.AppID, []byte(credentials.PrivateKey))
		}
		if err != nil || credentials.WebhookSecret != "s" {
			t.Errorf("%.20s: %v", variable, err)
		}
	}

	s, _ := read(t, "APP_ID=1", "WEBHOOK_SECRET=s", "PRIVATE_KEY_FILE="+key)
	if _, _, err := s.credentials(); err == nil || strings.Contains(err.Error(), "BEGIN") {
		t.Errorf("with the key in place of its file: %v", err)
	}
}

package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// version1 is what users have on disk. Every later release must read it.
const version1 = `{
  "version": 1,
  "app_id": 7,
  "private_key": "a\nkey",
  "webhook_secret": "secret",
  "api_url": "https://api.github.com/"
}
`

var version1Credentials = Credentials{AppID: 7, PrivateKey: "a\nkey", WebhookSecret: "secret", APIURL: dotCom}

func load(t *testing.T, content string) (Credentials, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "credentials.json"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func TestLoadReadsVersion1(t *testing.T) {
	for _, content := range []string{version1, "\uFEFF" + strings.ReplaceAll(version1, "\n", "\r\n")} {
		if got, err := load(t, content); err != nil || got != version1Credentials {
			t.Errorf("%q: got %+v, %v", content, got, err)
		}
	}
}

func TestDamagedFileIsNotTakenForAMissingOne(t *testing.T) {
	for content, want := range map[string]string{
		"":            "unexpected end",
		version1[:40]: "unexpected end",
		strings.Replace(version1, `"version": 1`, `"version": 2`, 1): "format version 2",
		strings.Replace(version1, `"secret"`, `""`, 1):               "no webhook_secret",
	} {
		_, err := load(t, content)
		if err == nil || errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "credentials.json") {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestSaveLeavesOneFileForItsOwner(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	if err := errors.Join(prepareDataDir(dir), save(dir, version1Credentials)); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, credentialsFile)
	if data, _ := os.ReadFile(file); string(data) != version1 {
		t.Errorf("wrote:\n%s", data)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
	for _, path := range []string{dir, file} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %v, %v", path, info.Mode(), err)
		}
	}
}

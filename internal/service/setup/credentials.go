package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

const (
	credentialsFile    = "credentials.json"
	credentialsVersion = 1
)

// Credentials are what the service needs to act as the App.
type Credentials struct {
	AppID int64 `json:"app_id"`
	// PrivateKey is in PEM form.
	PrivateKey    string `json:"private_key"`
	WebhookSecret string `json:"webhook_secret"`
	// APIURL is the REST root of the GitHub that the App was registered on.
	APIURL string `json:"api_url"`
}

type storedCredentials struct {
	Version int `json:"version"`
	Credentials
}

// Load reads the credentials that set-up stored in dataDir. The error matches
// fs.ErrNotExist when there are none. Any other error means that the file is
// damaged or unreadable, and set-up must not be offered in its place.
func Load(dataDir string) (Credentials, error) {
	path := filepath.Join(dataDir, credentialsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return Credentials{}, fmt.Errorf("reading the App's credentials: %w", err)
	}
	var stored storedCredentials
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &stored); err != nil {
		return Credentials{}, fmt.Errorf("reading %s: %w", path, err)
	}
	if stored.Version != credentialsVersion {
		return Credentials{}, fmt.Errorf("%s has format version %d, and this tfsteady reads version %d", path, stored.Version, credentialsVersion)
	}
	if field := stored.missingField(); field != "" {
		return Credentials{}, fmt.Errorf("%s has no %s", path, field)
	}
	return stored.Credentials, nil
}

func (c Credentials) missingField() string {
	switch {
	case c.AppID == 0:
		return "app_id"
	case c.PrivateKey == "":
		return "private_key"
	case c.WebhookSecret == "":
		return "webhook_secret"
	case c.APIURL == "":
		return "api_url"
	}
	return ""
}

// save writes the file whole or not at all. A new file gets mode 0600.
func save(dataDir string, c Credentials) error {
	data, err := json.MarshalIndent(storedCredentials{credentialsVersion, c}, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(dataDir, credentialsFile), bytes.NewReader(append(data, '\n')))
}

// prepareDataDir finds an unwritable folder before GitHub hands out a key,
// which it does only once.
func prepareDataDir(dataDir string) error {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(dataDir, "probe")
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

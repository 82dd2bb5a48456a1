package service

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sethvargo/go-envconfig"

	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
	"tfsteady/internal/service/setup"
)

const prefix = "TFSTEADY_"

// Settings are the service's environment variables, less their prefix.
type Settings struct {
	Addr           string   `env:"ADDR, default=127.0.0.1:8080"`
	AppID          int64    `env:"APP_ID"`
	PrivateKey     string   `env:"PRIVATE_KEY"`
	PrivateKeyFile string   `env:"PRIVATE_KEY_FILE"`
	WebhookSecret  string   `env:"WEBHOOK_SECRET"`
	APIURL         string   `env:"GITHUB_API_URL, default=https://api.github.com/"`
	DataDir        string   `env:"DATA_DIR"`
	DatabaseURL    string   `env:"DATABASE_URL"`
	AllowedOwners  []string `env:"ALLOWED_OWNERS"`
	Registries     string   `env:"REGISTRIES"`
	Workers        int      `env:"WORKERS, default=8"`
	CacheMB        int64    `env:"CACHE_MB, default=64"`
	// The limits of one analysis. Zero leaves the command's.
	TimeLimit     time.Duration `env:"TIME_LIMIT"`
	MemoryLimitMB int64         `env:"MEMORY_LIMIT_MB"`

	registries []string
}

// ReadSettings checks the environment. Each error names its variable.
func ReadSettings(ctx context.Context, getenv func(string) string) (Settings, error) {
	var s Settings
	if err := envconfig.ProcessWith(ctx, &envconfig.Config{Target: &s, Lookuper: environment(getenv)}); err != nil {
		return s, withVariable(err)
	}
	var err error
	if s.registries, err = modules.ParseRegistries(s.Registries); err != nil {
		return s, fmt.Errorf("TFSTEADY_REGISTRIES: %w", err)
	}
	if s.DataDir == "" {
		// Replicas that are given credentials need no folder.
		if s.DataDir, err = defaultDataDir(); s.DatabaseURL != "" && s.AppID != 0 {
			err = nil
		}
	}
	return s, errors.Join(err, s.checkCredentials(), s.checkValues())
}

// environment takes an empty variable as unset, which is how Compose and Helm
// pass one on, and drops the line end that a secret from a file brings.
type environment func(string) string

func (getenv environment) Lookup(key string) (string, bool) {
	value := strings.TrimSpace(getenv(prefix + key))
	return value, value != ""
}

// withVariable rewords envconfig's error, which starts with the name of a field.
func withVariable(err error) error {
	for field := range reflect.TypeFor[Settings]().Fields() {
		if rest, ok := strings.CutPrefix(err.Error(), field.Name); ok && (rest[0] == '(' || rest[0] == ':') {
			name, _, _ := strings.Cut(field.Tag.Get("env"), ",")
			if field.Type == reflect.TypeFor[time.Duration]() {
				return fmt.Errorf("%s%s must be a duration such as 90s", prefix, name)
			}
			return fmt.Errorf("%s%s must be a whole number", prefix, name)
		}
	}
	return err
}

func defaultDataDir() (string, error) {
	dir, err := os.UserConfigDir() // on macOS and Windows, data goes there too
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		if dir, err = os.Getenv("XDG_DATA_HOME"), nil; dir == "" {
			dir, err = os.UserHomeDir()
			dir = filepath.Join(dir, ".local", "share")
		}
	}
	if err != nil {
		return "", fmt.Errorf("TFSTEADY_DATA_DIR must be set: %w", err)
	}
	return filepath.Join(dir, "tfsteady"), nil
}

// checkCredentials wants all of them or none.
func (s Settings) checkCredentials() error {
	if s.PrivateKey != "" && s.PrivateKeyFile != "" {
		return errors.New("set TFSTEADY_PRIVATE_KEY or TFSTEADY_PRIVATE_KEY_FILE, not both")
	}
	var missing []string
	if s.AppID == 0 {
		missing = append(missing, "TFSTEADY_APP_ID")
	}
	if s.PrivateKey == "" && s.PrivateKeyFile == "" {
		missing = append(missing, "TFSTEADY_PRIVATE_KEY (or TFSTEADY_PRIVATE_KEY_FILE)")
	}
	if s.WebhookSecret == "" {
		missing = append(missing, "TFSTEADY_WEBHOOK_SECRET")
	}
	if len(missing) == 0 || len(missing) == 3 {
		return nil
	}
	return fmt.Errorf("%s must be set too; or set none of the App's credentials, and register it in the browser", strings.Join(missing, " and "))
}

func (s Settings) checkValues() error {
	var errs []error
	require := func(holds bool, message string) {
		if !holds {
			errs = append(errs, errors.New(prefix+message))
		}
	}
	api, err := url.Parse(s.APIURL)
	require(err == nil && (api.Scheme == "https" || api.Scheme == "http") && api.Host != "",
		"GITHUB_API_URL must be a URL such as https://HOST/api/v3/")
	require(s.AppID >= 0, "APP_ID must be the App's number")
	require(!slices.ContainsFunc(s.AllowedOwners, func(owner string) bool { return owner == "" || strings.ContainsAny(owner, " /*@") }),
		"ALLOWED_OWNERS must be names of organisations or users, with commas between them")
	require(s.Workers >= 1 && s.Workers <= 256, "WORKERS must be from 1 to 256")
	require(s.CacheMB >= 1 && s.CacheMB <= 1<<20, "CACHE_MB must be from 1 to 1048576")
	require(s.TimeLimit >= 0 && s.TimeLimit <= 8*time.Minute, "TIME_LIMIT must be at most 8m")
	require(s.MemoryLimitMB == 0 || s.MemoryLimitMB >= 256 && s.MemoryLimitMB <= 1<<20, "MEMORY_LIMIT_MB must be from 256 to 1048576")
	return errors.Join(errs...)
}

func (s Settings) limits() isolate.Limits {
	return isolate.Limits{Time: s.TimeLimit, Memory: s.MemoryLimitMB << 20}
}

// credentials returns those of the environment, else those that set-up stored,
// else nil. origin names where the key came from.
func (s Settings) credentials() (c *setup.Credentials, origin string, err error) {
	if s.AppID == 0 {
		stored, err := setup.Load(s.DataDir)
		if errors.Is(err, os.ErrNotExist) {
			return nil, "", nil
		}
		return &stored, "the credentials in " + s.DataDir, err
	}
	// A key in a variable often has its line ends written out.
	key, origin := strings.ReplaceAll(s.PrivateKey, `\n`, "\n"), "TFSTEADY_PRIVATE_KEY"
	if s.PrivateKeyFile != "" {
		content, err := os.ReadFile(s.PrivateKeyFile)
		if failure, ok := errors.AsType[*os.PathError](err); ok {
			// The value is left out: it may be the key itself, in the wrong variable.
			return nil, "", fmt.Errorf("TFSTEADY_PRIVATE_KEY_FILE cannot be read: %w", failure.Err)
		}
		key, origin = strings.TrimPrefix(string(content), "\ufeff"), "TFSTEADY_PRIVATE_KEY_FILE"
	}
	return &setup.Credentials{AppID: s.AppID, PrivateKey: key, WebhookSecret: s.WebhookSecret, APIURL: s.APIURL}, origin, nil
}

package setup

import (
	"encoding/json"
	"strings"
)

// manifest is the App as GitHub is asked to register it.
type manifest struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	URL         string            `json:"url"`
	Hook        hook              `json:"hook_attributes"`
	RedirectURL string            `json:"redirect_url"`
	Public      bool              `json:"public"`
	Permissions map[string]string `json:"default_permissions"`
	Events      []string          `json:"default_events"`
}

type hook struct {
	URL    string `json:"url"`
	Active bool   `json:"active"`
}

// permission is one grant, with the reason that the review page gives for it.
type permission struct {
	Key, Label, Access, Reason string
}

func permissions(commitFixes bool) []permission {
	contents := permission{"contents", "Contents", "read", "Read the Terraform code of a pull request and its base."}
	if commitFixes {
		contents.Access = "write"
		contents.Reason = "Read the Terraform code, commit fixes on request, and resolve the threads of fixed findings."
	}
	return []permission{
		{"checks", "Checks", "write", "Post the check run, its annotations and its buttons."},
		{"pull_requests", "Pull requests", "write", "Post review comments and suggestions."},
		contents,
		{"merge_queues", "Merge queues", "read", "Answer a merge queue, so that a required check does not stall it."},
		{"metadata", "Metadata", "read", "See whether whoever presses a button may push. Every App has this."},
	}
}

func newManifest(c choices, redirectURL string) manifest {
	home := strings.TrimSuffix(c.webhookURL.String(), webhookPath)
	m := manifest{
		Name:        c.name,
		Description: "Finds the count and for_each mistakes in a pull request that would break terraform plan or destroy infrastructure.",
		URL:         home,
		Hook:        hook{URL: c.webhookURL.String(), Active: true},
		RedirectURL: redirectURL,
		Permissions: map[string]string{},
		// Write access to checks brings check_run and check_suite by itself, and every App hears of its installations.
		Events: []string{"merge_group", "pull_request", "push"},
	}
	for _, p := range permissions(c.commitFixes) {
		m.Permissions[p.Key] = p.Access
	}
	return m
}

// JSON is the manifest as the review page posts it.
func (m manifest) JSON() (string, error) {
	data, err := json.MarshalIndent(m, "", "  ")
	return string(data), err
}

package index

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"
)

// entry is what is known of a repository's default branch. It is stored as JSON, so add fields and never
// change the meaning of one. It is kept with or without consent, as a caller that gives none is still
// counted. So it holds nothing of the repository's that could be read back, but for the consent itself.
type entry struct {
	// Tip is of the commit that was searched, and Seen of the repository's stamp from before that was asked for.
	Tip  digest `json:"tip,omitempty"`
	Seen digest `json:"seen,omitempty"`
	// Unread is set where the commit could not be searched.
	Unread bool `json:"unread,omitempty"`
	// RetryAt is set where that was for a fault which may pass.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Called has the keys of the packages that its roots call, directly or not.
	// Unpinned are those among them whose own calls may be others by now.
	Called   []digest `json:"called,omitempty"`
	Unpinned []digest `json:"unpinned,omitempty"`
	// Published has its own keys in registries, and CallsRegistry is set where it calls any module by such a one.
	Published     []digest `json:"published,omitempty"`
	CallsRegistry bool     `json:"calls_registry,omitempty"`
	// HasBackend is set where a root has a state.
	HasBackend bool `json:"has_backend,omitempty"`
	// HasSettings is false where the organisation's settings apply.
	HasSettings bool     `json:"has_settings,omitempty"`
	ShareWith   []string `json:"share_with,omitempty"`
}

// digest stands for a text that is only ever compared. That of "" is empty.
type digest string

func digestOf(text string) digest {
	if text == "" {
		return ""
	}
	return digest(fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))))
}

func digestsOf(texts []string) (digests []digest) {
	for _, text := range texts {
		digests = append(digests, digestOf(text))
	}
	return digests
}

// decode also reads the entries of earlier releases, which have plain text in place of digests.
func decode(encoded []byte) (e entry, wasPlain bool, err error) {
	var stored struct {
		entry
		Commit      *string  `json:"commit"`
		Stamp       string   `json:"stamp"`
		Calls       []string `json:"calls"`
		Unfixed     []string `json:"unfixed"`
		PublishedAs []string `json:"published_as"`
	}
	if err := json.Unmarshal(encoded, &stored); err != nil || stored.Commit == nil {
		return stored.entry, false, err
	}
	e = stored.entry
	e.Tip, e.Seen = digestOf(*stored.Commit), digestOf(stored.Stamp)
	e.setKeys(stored.Calls, stored.Unfixed, stored.PublishedAs)
	return e, true, nil
}

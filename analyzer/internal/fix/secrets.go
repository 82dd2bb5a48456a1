package fix

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
)

func secretsOf(evidence []Evidence) (secrets []rootplan.Secrets) {
	for _, e := range evidence {
		var slots []pairing.Slot
		for _, shift := range e.Shifts {
			slots = append(slots, shift.Slots...)
		}
		secrets = append(secrets, e.In.Secrets(pairing.InstancesIn(slots)...))
	}
	return secrets
}

// withoutSecrets refuses patches if one has a key made from a value that is marked sensitive only further on.
func withoutSecrets(patches []Patch, secrets []rootplan.Secrets) ([]Patch, error) {
	secrets = slices.DeleteFunc(secrets, rootplan.Secrets.AreNone)
	for _, patch := range patches {
		for _, change := range patch.Changes {
			for line := range strings.Lines(change.Text) {
				_, key, hasKey := strings.Cut(line, `["`)
				if hasKey && slices.ContainsFunc(secrets, func(s rootplan.Secrets) bool { return s.AreQuotedIn(key) }) {
					return nil, Refusal("No fix is offered, as its keys would show a sensitive value.")
				}
			}
		}
	}
	return patches, nil
}

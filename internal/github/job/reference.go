package job

import (
	"net/url"
	"strconv"
)

// Reference is the external_id of a check run. Events about a run name no pull
// request when that comes from a fork, so the run has to remember it.
type Reference struct {
	Subject
	// MergeBase is what the commit was compared with.
	MergeBase string
	// Delivery is that of the job which created the run.
	Delivery string
	// Own is the conclusion for the subject alone, where the run shows the worse
	// one of another pull request with the same commit.
	Own string
}

const referenceVersion = "1"

func (r Reference) String() string {
	fields := url.Values{
		"v":        {referenceVersion},
		"pull":     {strconv.Itoa(r.Pull)},
		"group":    {r.GroupBase},
		"base":     {r.MergeBase},
		"delivery": {r.Delivery},
	}
	if r.Own != "" {
		fields.Set("own", r.Own)
	}
	return fields.Encode()
}

// ParseReference reads what [Reference.String] wrote.
func ParseReference(externalID string) (Reference, bool) {
	fields, err := url.ParseQuery(externalID)
	if err != nil || fields.Get("v") != referenceVersion {
		return Reference{}, false
	}
	pull, err := strconv.Atoi(fields.Get("pull"))
	subject := Subject{Pull: pull, GroupBase: fields.Get("group")}
	if err != nil || subject == (Subject{}) {
		return Reference{}, false
	}
	return Reference{Subject: subject, MergeBase: fields.Get("base"), Delivery: fields.Get("delivery"), Own: fields.Get("own")}, true
}

package learn

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"regexp"
	"strings"
)

// format is a kind of string that providers look into. A name only picks the values to ask with, never the answer.
type format struct {
	name, complaint *regexp.Regexp
	samples
	// strict is set where a provider rejects other text in a state.
	strict bool
}

func newFormat(name, complaint string, values ...any) format {
	return format{name: regexp.MustCompile(name), complaint: regexp.MustCompile(complaint), samples: samples{values: values}}
}

func (f format) inOrder() format { f.ordered = true; return f }

func (f format) alsoInState() format { f.strict = true; return f }

func document(name, complaint, template string) format {
	f := newFormat(name, complaint, fmt.Sprintf(template, 1), fmt.Sprintf(template, 2))
	f.respaced = strings.NewReplacer(`{"`, "{\n  \"", `,"`, ",\n  \"").Replace(f.values[0].(string))
	return f
}

func privateKey(seed byte) string {
	der, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(append(make([]byte, ed25519.SeedSize-1), seed)))
	if err != nil {
		panic(err) // the type of key is one that it takes
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

const never = `^\b$`

// formats has the more particular ones first.
var formats = []format{
	newFormat(`(^|_)arns?$`, `(?i)\barn\b`, "arn:aws:iam::123456789012:role/example-a", "arn:aws:iam::123456789012:role/example-b").alsoInState(),
	document(`^container_definitions$`, never, `[{"image":"example:%d","name":"example"}]`),
	// One document for IAM policies and for the lifecycle policies of registries.
	document(`(^|_)polic(y|ies)(_document|_data|_text)?$`, `(?i)json`,
		`{"Statement":[{"Action":"s3:GetObject","Effect":"Allow","Resource":"*","Sid":"S%[1]d"}],"Version":"2012-10-17","rules":[{"rulePriority":%[1]d,"selection":{}}]}`),
	document(`json|(^|_)(definition|document|body|pattern|schema)$`, never, `{"a":%d,"b":"example"}`),
	newFormat(`ipv6.*(cidr|prefix|range)`, `(?i)ipv6`, "2001:db8:0:100::/56", "2001:db8:0:200::/56"),
	newFormat(`cidr|address_(prefix|space)`, `(?i)cidr`, "10.0.0.0/24", "10.1.0.0/24", "10.0.0.0/16").inOrder(),
	newFormat(`(^|_)ip(_address)?(e?s)?$`, `(?i)\bip(v4)?\b`, "10.0.0.4", "10.0.0.5"),
	newFormat(`^(tenant|client|object|principal|subscription)_id$`, `(?i)[gu]uid`, "11111111-2222-4333-8444-555555555551", "11111111-2222-4333-8444-555555555552"),
	newFormat(`_at$|(creat|updat|modif|validity).*_(time|date)$`, `(?i)rfc ?3339`, "2090-01-01T00:00:00Z", "2091-01-01T00:00:00Z").alsoInState(),
	newFormat(`^(create|read|update|delete|default)$`, `(?i)duration`, "20m", "30m"),
	newFormat(`(^|_)ur[li]s?$`, `(?i)\bur[li]\b`, "https://a.example.com/a", "https://b.example.com/b"),
	newFormat(`base64`, `(?i)base ?64`, "ZXhhbXBsZS1h", "ZXhhbXBsZS1i"),
	newFormat(`^private_key_pem$`, never, privateKey(1), privateKey(2)),
	newFormat(`_permission$`, never, "0600", "0700"),
	newFormat(`^region$`, never, "us-west-2", "eu-west-1"),
	newFormat(`^location$`, never, "westeurope", "northeurope"),
	newFormat(`^(requests|limits|capacity)$`, `quantities`, "1Gi", "2Gi"),
	newFormat(`^chart$`, never, "./chart", "./chart/."),
	newFormat(`version$`, never, "1.1", "1.2", "2.1").inOrder(),
}

// formatFor trusts the provider's complaint over the name.
func formatFor(name, complaint string) *format {
	var byComplaint, byName *format
	for i := range formats {
		f := &formats[i]
		named, asked := f.name.MatchString(name), complaint != "" && f.complaint.MatchString(complaint)
		switch {
		case named && (asked || f.complaint.String() == never):
			return f
		case asked && byComplaint == nil:
			byComplaint = f
		case named && byName == nil:
			byName = f
		}
	}
	if byComplaint != nil {
		return byComplaint
	}
	return byName
}

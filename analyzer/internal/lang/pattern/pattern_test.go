package pattern

import (
	"regexp"
	"strings"
	"testing"
)

func TestSamples(t *testing.T) {
	sampler := Sampler{Most: 4, Choose: func(class Class) rune {
		if class.Has('a') {
			return 'a'
		}
		return class[0]
	}}
	for pattern, want := range map[string]string{
		`^(dev|prod)$`:                  "dev prod",
		`^[a-z]{3,8}-\d+$`:              "aaa-0",
		`^arn:aws:iam::\d{12}:role/.+$`: "arn:aws:iam::000000000000:role/a",
		`^[A-Z][^ ]*$`:                  "A",
		`(?i)^Prod$`:                    "prod",
		`prod*`:                         "prod",
		`^(eu|us)-(west|north|mid)$`:    "eu-west eu-north eu-mid us-west",
		`[^\x00-\x{10FFFF}]x`:           "",
	} {
		texts, isValid := sampler.Samples(pattern)
		if got := strings.Join(texts, " "); got != want || !isValid {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
		for _, text := range texts {
			if !regexp.MustCompile(pattern).MatchString(text) {
				t.Errorf("%s does not match %q", pattern, text)
			}
		}
	}
	if _, isValid := sampler.Samples("("); isValid {
		t.Error("an open group is taken for valid")
	}
}

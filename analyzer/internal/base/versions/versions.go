// Package versions says which releases some version constraints allow, without a list of the releases.
package versions

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"
)

// Constraints must all hold. The zero value allows everything.
type Constraints struct {
	all goversion.Constraints
	// bounds has each release that they name, and the one after it.
	bounds []*goversion.Version
}

var namedRelease = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// Parse passes over a line that is not valid, which is Terraform's to report.
func Parse(lines ...string) (c Constraints) {
	for _, line := range lines {
		parsed, _ := goversion.NewConstraint(strings.TrimSpace(line))
		c.all = append(c.all, parsed...)
		for _, text := range namedRelease.FindAllString(line, -1) {
			if named, err := goversion.NewVersion(text); err == nil {
				at := named.Segments()
				c.bounds = append(c.bounds, named, release(at[0], at[1], int(uint32(at[2])+1)))
			}
		}
	}
	return c
}

func release(segments ...int) *goversion.Version {
	segments = append(segments, 0, 0)
	return goversion.Must(goversion.NewVersion(fmt.Sprintf("%d.%d.%d", segments[0], segments[1], segments[2])))
}

// AreNone reports whether no line was valid.
func (c Constraints) AreNone() bool { return len(c.all) == 0 }

// AllowAny reports whether they allow some release whose number starts so, as 1.5.7 does with 1 and 5.
func (c Constraints) AllowAny(start ...int) bool {
	// If any is allowed, the first is, or one at or just after a bound.
	return c.all.Check(release(slices.Clip(start)...)) || slices.ContainsFunc(c.bounds, func(bound *goversion.Version) bool {
		return slices.Equal(bound.Segments()[:len(start)], start) && c.all.Check(bound)
	})
}

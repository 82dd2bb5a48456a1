package english

import (
	"strings"
	"testing"
)

func TestPhrases(t *testing.T) {
	items := strings.Fields("a b c d")
	for _, c := range [][2]string{
		{Count(0, "root"), "0 roots"}, {Count(1, "root"), "1 root"}, {Count(2, "other root"), "2 other roots"},
		{ShortList(items, 2), "a, b and 2 more"}, {ShortList(items, 3), "a, b, c and d"},
		{List(nil), ""}, {List(items[:1]), "a"}, {List(items[:2]), "a and b"}, {List(items[:3]), "a, b and c"},
		{strings.Join(Words("envs/Prod_EU-1.größe"), " "), "envs prod eu 1 größe"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

package sourceaddr

import "testing"

func TestSplit(t *testing.T) {
	for source, want := range map[string][3]string{
		"acme/net/aws":                             {"acme/net/aws", "", ""},
		"acme/net/aws//modules/nat":                {"acme/net/aws", "modules/nat", ""},
		"git@example.com:net.git//a?ref=v1":        {"git@example.com:net.git", "a", "ref=v1"},
		"git::https://example.com/net.git//a//b":   {"git::https://example.com/net.git", "a//b", ""},
		"https://example.com/net.zip?to=http://a/": {"https://example.com/net.zip", "", "to=http://a/"},
	} {
		if location, subdir, query := Split(source); [3]string{location, subdir, query} != want {
			t.Errorf("%s: got %q, %q and %q", source, location, subdir, query)
		}
	}
}

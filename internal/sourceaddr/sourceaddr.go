// Package sourceaddr takes the address of a remote module apart.
package sourceaddr

import "strings"

// Split returns the parts of LOCATION//SUBDIR?QUERY. The location keeps its scheme, and the query is as written.
func Split(source string) (location, subdir, query string) {
	location, query, _ = strings.Cut(source, "?")
	start := 0
	if i := strings.Index(location, "://"); i >= 0 {
		start = i + len("://")
	}
	rest, subdir, _ := strings.Cut(location[start:], "//")
	return location[:start] + rest, subdir, query
}

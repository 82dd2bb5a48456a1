package config

import (
	"path"
	"strings"
)

// IsLocalSource reports whether a module's source is a path in its own package.
func IsLocalSource(source string) bool {
	for _, prefix := range [...]string{"./", "../", `.\`, `..\`} {
		if strings.HasPrefix(source, prefix) {
			return true
		}
	}
	return source == "." || source == ".."
}

// LocalPath returns the folder that a local source in dir names. Links are not resolved.
func LocalPath(dir, source string) string {
	return path.Join(dir, strings.ReplaceAll(source, `\`, "/"))
}

// RelativePath returns the way from one clean folder in a tree to another, as a local source.
func RelativePath(from, to string) string {
	up := "."
	for from != "." && to != from && !strings.HasPrefix(to, from+"/") {
		from, up = path.Dir(from), path.Join(up, "..")
	}
	if from != "." {
		to = to[len(from):]
	}
	if way := path.Join(up, to); IsLocalSource(way) {
		return way
	}
	return "./" + path.Join(up, to)
}

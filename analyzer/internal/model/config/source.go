package config

import (
	"path"
	"strings"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/internal/sourceaddr"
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
	for !tree.Within(to, from) {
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

// withSubdir returns the source of another folder in a remote source's package.
func withSubdir(source, dir string) string {
	location, _, query := sourceaddr.Split(source)
	if dir != "" {
		location += "//" + dir
	}
	return strings.TrimSuffix(location+"?"+query, "?")
}

// endOfPackage follows a remote package's ID in the names of its files. No path in a tree holds it.
const endOfPackage = "//"

// IsRemote reports whether a file lies in a package outside the analysed tree.
func IsRemote(filename string) bool { return strings.Contains(filename, endOfPackage) }

// SplitRemote returns the ID of such a file's package, and its path in there.
func SplitRemote(filename string) (id, file string) {
	end := strings.LastIndex(filename, endOfPackage)
	return filename[:end], filename[end+len(endOfPackage):]
}

package config

import (
	"bytes"
	"regexp"
	"strings"

	"tfsteady/analyzer/internal/lang/syntax"
)

// Outline is what a glance at a file's bytes shows, at a small part of the cost
// of parsing. It may show too much, and never too little.
type Outline struct {
	// Sources has every local module source, unless Unsure says that only parsing can tell.
	Sources []string
	Unsure  bool
	// ReadsFiles is set where a file function may be called, and NamesVarFiles
	// where it may be on a tfvars file.
	ReadsFiles, NamesVarFiles bool
	// ListsCode is set where fileset may be given a literal pattern that finds Terraform files.
	ListsCode bool
	// HasBackend is set where there may be a backend or cloud block.
	HasBackend bool
}

var codePattern = regexp.MustCompile(`(\.tf|\.tofu|\*)"\s*,?\s*\)`)

// Add takes in one more file.
func (o *Outline) Add(name string, content []byte) {
	if strings.HasSuffix(name, ".json") { // escapes can spell anything
		o.Unsure, o.ReadsFiles, o.NamesVarFiles, o.ListsCode, o.HasBackend = true, true, true, true, true
		return
	}
	o.NamesVarFiles = o.NamesVarFiles || bytes.Contains(content, []byte("tfvars"))
	o.ListsCode = o.ListsCode || bytes.Contains(content, []byte("fileset")) && codePattern.Match(content)
	o.HasBackend = o.HasBackend || mayDeclareBackend(content)
	o.ReadsFiles = o.ReadsFiles || bytes.Contains(content, []byte(localFile))
	eachAfter(content, "file", func(rest []byte) {
		next := bytes.TrimLeft(bytes.TrimLeftFunc(rest, inFunctionName), " \t\r\n")
		o.ReadsFiles = o.ReadsFiles || bytes.HasPrefix(next, []byte("(")) || startsComment(next)
	})
	if mayDeclareModule(content) {
		eachAfter(content, "source", func(rest []byte) {
			if before := len(content) - len(rest) - len("source") - 1; before < 0 || !syntax.IsNameByte(content[before]) {
				o.addSource(rest)
			}
		})
	}
}

func (o *Outline) addSource(rest []byte) {
	rest = bytes.TrimLeft(rest, " \t")
	value, assigned := bytes.CutPrefix(rest, []byte("="))
	if !assigned {
		o.Unsure = o.Unsure || bytes.HasPrefix(rest, []byte("/*"))
		return
	}
	value, _, _ = bytes.Cut(value, []byte("\n"))
	value, quoted := bytes.CutPrefix(bytes.TrimLeft(value, " \t"), []byte(`"`))
	text, after, _ := bytes.Cut(value, []byte(`"`))
	after = bytes.TrimLeft(after, " \t\r}")
	alone := len(after) == 0 || after[0] == '#' || bytes.HasPrefix(after, []byte("//"))
	if !quoted || !alone || bytes.ContainsAny(text, `\{`) {
		o.Unsure = true
	} else if IsLocalSource(string(text)) {
		o.Sources = append(o.Sources, string(text))
	}
}

// mayDeclareModule looks for the keyword before a label or a comment.
func mayDeclareModule(content []byte) (found bool) {
	eachAfter(content, "module", func(rest []byte) {
		found = found || len(rest) > 0 && strings.IndexByte(" \t\"/", rest[0]) >= 0
	})
	return found
}

// mayDeclareBackend looks for the keywords where a block can start.
func mayDeclareBackend(content []byte) (found bool) {
	if !bytes.Contains(content, []byte("terraform")) {
		return false
	}
	for _, word := range backendBlocks {
		eachAfter(content, word, func(rest []byte) {
			before := bytes.TrimRight(content[:len(content)-len(rest)-len(word)], " \t")
			startsItem := len(before) > 0 && strings.IndexByte("\n{/", before[len(before)-1]) >= 0
			found = found || startsItem && len(rest) > 0 && strings.IndexByte(" \t\"{/", rest[0]) >= 0
		})
	}
	return found
}

// inFunctionName stops at "f", which no file function has twice, so that no byte is scanned again and again.
func inFunctionName(c rune) bool {
	return c != 'f' && ('a' <= c && c <= 'z' || '0' <= c && c <= '9')
}

func startsComment(text []byte) bool {
	return bytes.HasPrefix(text, []byte("#")) || bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("/*"))
}

// eachAfter calls visit with what follows each occurrence of word.
func eachAfter(content []byte, word string, visit func(rest []byte)) {
	for {
		_, rest, found := bytes.Cut(content, []byte(word))
		if !found {
			return
		}
		visit(rest)
		content = rest
	}
}

package templates

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// plainWord has no meaning to Markdown or to GitHub, but for issueReference.
	plainWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*['’]?$|^\d+(?:[.,]\d+)+$`)
	})
	issueReference = regexp.MustCompile(`(?i)gh-\d`)
	// markedCode is a command that a message has put in backticks.
	markedCode = regexp.MustCompile("^`([a-z][^`]*)`([.,;:)]*)(?: |$)")

	operators = []string{"=", "==", "!=", "<", "<=", ">", ">=", "&&", "||", "?", ":", "=>", "+", "-", "*", "/", "%"}
	// keywords are code wherever they stand, and blockTypes before "block".
	keywords   = []string{"count", "null", "toset", "tolist", "tomap", "coalescelist"}
	blockTypes = []string{"moved", "removed", "import", "dynamic", "validation", "precondition"}
)

// word is a piece of a sentence with the punctuation around it.
type word struct {
	before, text, after string
	isCode              bool
}

// prose turns a plain sentence into Markdown. Only plain words and punctuation
// stay outside code spans. That sets names apart, and it is the only way to
// keep a mention, a link or a tag from working.
func prose(sentence string) string {
	words := splitWords(oneLine(sentence))
	for i := range words {
		w := &words[i]
		if slices.Contains(operators, w.text) {
			for j := max(i-1, 0); j < min(i+2, len(words)); j++ {
				words[j].isCode = true
			}
		}
		beforeBlock := i+1 < len(words) && strings.HasPrefix(words[i+1].text, "block")
		if !plainWord().MatchString(w.text) || issueReference.MatchString(w.text) ||
			slices.Contains(keywords, w.text) || beforeBlock && slices.Contains(blockTypes, w.text) {
			w.isCode = true
		}
	}
	var parts []string
	for _, w := range joinExpressions(words) {
		if w.isCode {
			w.text = code(w.text)
		}
		parts = append(parts, w.before+w.text+w.after)
	}
	return strings.Join(parts, " ")
}

// joinExpressions makes one word of an operator and its operands.
func joinExpressions(words []word) []word {
	var joined []word
	for i, w := range words {
		if i > 0 && (slices.Contains(operators, w.text) || slices.Contains(operators, words[i-1].text)) {
			last := &joined[len(joined)-1]
			last.text, last.after = last.text+last.after+" "+w.before+w.text, w.after
			continue
		}
		joined = append(joined, w)
	}
	return joined
}

// splitWords splits at the spaces that are not inside quotes or brackets. A
// parenthesis that begins a word is taken for punctuation.
func splitWords(sentence string) []word {
	var words []word
	for rest := strings.TrimSpace(sentence); rest != ""; rest = strings.TrimLeft(rest, " ") {
		var w word
		if strings.HasPrefix(rest, "(") && len(rest) > 1 && rest[1] != ' ' {
			w.before, rest = "(", rest[1:]
		}
		if marked := markedCode.FindStringSubmatch(rest); marked != nil {
			words, rest = append(words, word{w.before, marked[1], marked[2], true}), rest[len(marked[0]):]
			continue
		}
		end, closed := wordEnd(rest)
		w.text = rest[:max(closed, len(strings.TrimRight(rest[:end], ".,;:!?)")))]
		if w.text == "" {
			w.text = rest[:end]
		}
		w.after, rest = rest[len(w.text):end], rest[end:]
		words = append(words, w)
	}
	return words
}

// wordEnd returns where the first word ends, and where its last bracket closes.
func wordEnd(text string) (end, closed int) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == ']' || c == '}'):
			depth, closed = depth-1, i+1
		case depth == 0 && c == ' ':
			return i, closed
		}
	}
	if space := strings.IndexByte(text, ' '); space >= 0 && (quoted || depth > 0) {
		return space, 0
	}
	return len(text), closed
}

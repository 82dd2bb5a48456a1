package syntax

import "bytes"

// maxNesting limits the brackets, templates and chained operators that are open
// at one place. The parser recurses on each, and a stack overflow cannot be recovered.
const maxNesting = 1000

// mode is the kind of text that the scanner is in.
type mode uint8

const (
	inCode mode = iota
	inQuotes
	inHeredoc
	inTemplate
	inJSON
)

// frame is one open bracket, string or heredoc.
type frame struct {
	mode   mode
	closer byte
	marker []byte
	// chained counts the operators of the current expression, or a template's open directives.
	chained int
	// byLine is set where a line's end also ends the expression.
	byLine bool
}

// depthScanner knows just enough of HCL to tell code from text, which makes it
// far cheaper than the lexer.
type depthScanner struct {
	text   []byte
	at     int
	frames []frame
	depth  int
}

// tooDeep returns the offset at which text passes maxNesting, or -1.
func tooDeep(text []byte, start mode) int {
	if len(text) <= maxNesting {
		return -1
	}
	s := depthScanner{text: text, frames: append(make([]frame, 0, 16), frame{mode: start, byLine: true})}
	for s.at < len(text) {
		at := s.at
		switch top := &s.frames[len(s.frames)-1]; top.mode {
		case inCode:
			s.code(top)
		case inJSON:
			s.json()
		default:
			s.template(top)
		}
		if s.depth > maxNesting {
			return at
		}
	}
	return -1
}

func (s *depthScanner) code(top *frame) {
	c := s.text[s.at]
	s.at++
	switch c {
	case ' ':
	case '(':
		s.open(frame{closer: ')'})
	case '[':
		s.open(frame{closer: ']'})
	case '{':
		s.open(frame{closer: '}', byLine: true})
	case ')', ']', '}':
		if c == top.closer {
			s.close()
		}
	case '"':
		s.open(frame{mode: inQuotes})
	case '#':
		s.skipLine()
	case '/':
		s.slash(top)
	case '<':
		s.heredoc()
	case '?', '!', '-', '+', '%':
		s.chain(top, 1)
	case '*':
		s.star(top)
	case '&', '|', '=':
		if s.skip(string(c)) {
			s.chain(top, 1)
		}
	case ',':
		s.chain(top, -top.chained)
	case '\n':
		if top.byLine {
			s.chain(top, -top.chained)
		}
	default:
		if start := s.at - 1; IsNameByte(c) {
			s.skipName()
			// A for expression in braces runs on over lines.
			if string(s.text[start:s.at]) == "for" && top.closer != 0 {
				top.byLine = false
			}
		}
	}
}

func (s *depthScanner) slash(top *frame) {
	switch {
	case s.skip("/"):
		s.skipLine()
	case s.skip("*"):
		if length := bytes.Index(s.text[s.at:], []byte("*/")); length >= 0 {
			s.at += length + 2
			return
		}
		// An unclosed comment is two operators. Counting it as too deep after
		// a few keeps the search for its end from being repeated without bound.
		s.depth += maxNesting / 10
	default:
		s.chain(top, 1)
	}
}

// star counts a splat against the frame around its brackets, where it nests what follows.
func (s *depthScanner) star(top *frame) {
	if top.closer == ']' && bytes.HasPrefix(bytes.TrimLeft(s.text[s.at:], " \t\r\n"), []byte("]")) {
		top = &s.frames[len(s.frames)-2]
	}
	s.chain(top, 1)
}

func (s *depthScanner) heredoc() {
	if !s.skip("<") {
		return
	}
	s.skip("-")
	start := s.at
	s.skipName()
	if marker := s.text[start:s.at]; len(marker) > 0 && bytes.HasPrefix(bytes.TrimPrefix(s.text[s.at:], []byte("\r")), []byte("\n")) {
		s.open(frame{mode: inHeredoc, marker: marker})
	}
}

func (s *depthScanner) template(top *frame) {
	c := s.text[s.at]
	s.at++
	switch {
	case c == '$' || c == '%':
		s.sequence(top, c)
	case top.mode == inQuotes && c == '\\':
		s.at = min(s.at+1, len(s.text))
	case top.mode == inQuotes && c == '"':
		s.close()
	case top.mode == inHeredoc && c == '\n':
		line, _, _ := bytes.Cut(s.text[s.at:], []byte("\n"))
		if bytes.Equal(bytes.TrimSpace(line), top.marker) {
			s.at += len(line)
			s.close()
		}
	}
}

// sequence follows "$" or "%" in a template. Doubled before a brace, they are text.
func (s *depthScanner) sequence(top *frame, sign byte) {
	if s.skip(string(sign)+"{") || !s.skip("{") {
		return
	}
	if sign == '%' {
		switch word := bytes.TrimLeft(s.text[s.at:], "~ \t\r\n"); {
		case bytes.HasPrefix(word, []byte("end")):
			s.chain(top, -min(top.chained, 1))
		case !bytes.HasPrefix(word, []byte("else")):
			s.chain(top, 1)
		}
	}
	s.open(frame{closer: '}'})
}

func (s *depthScanner) json() {
	switch s.text[s.at] {
	case '[', '{':
		s.depth++
	case ']', '}':
		s.depth = max(s.depth-1, 0)
	case '"':
		for s.at++; s.at < len(s.text) && s.text[s.at] != '"' && s.text[s.at] >= ' '; s.at++ {
			if s.text[s.at] == '\\' {
				s.at++
			}
		}
	}
	s.at++
}

func (s *depthScanner) open(f frame) {
	s.frames = append(s.frames, f)
	s.depth++
}

func (s *depthScanner) close() {
	last := len(s.frames) - 1
	s.depth -= 1 + s.frames[last].chained
	s.frames = s.frames[:last]
}

func (s *depthScanner) chain(f *frame, count int) {
	f.chained += count
	s.depth += count
}

func (s *depthScanner) skip(prefix string) bool {
	end := s.at + len(prefix)
	if end > len(s.text) || string(s.text[s.at:end]) != prefix {
		return false
	}
	s.at = end
	return true
}

func (s *depthScanner) skipLine() {
	line, _, _ := bytes.Cut(s.text[s.at:], []byte("\n"))
	s.at += len(line)
}

func (s *depthScanner) skipName() {
	for s.at < len(s.text) && (IsNameByte(s.text[s.at]) || s.text[s.at] == '-' || isDigit(s.text[s.at])) {
		s.at++
	}
}

// IsNameByte reports whether a name may start with the byte.
func IsNameByte(c byte) bool {
	return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c >= 0x80
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

package eval

import (
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/lang/value"
)

const notCommitted = "a file that is not in the repository"

// absentFile is the result of reading a file that the tree lacks. Whoever plans may
// have it, unless the code has a fallback, and so expects to do without.
func (c invocation) absentFile() *value.Value {
	if c.attempts > 0 && c.asides == 0 {
		failed := c.invalid(c.expr, "it reads "+notCommitted)
		failed.Unknown.Note = notCommitted
		return failed
	}
	content := value.Outside(value.File, path.Join(c.WorkDir, c.args[0].Text), cty.String, notCommitted, c.expr.Range(), value.StringOf(c.name))
	content.Unknown.NotNull = true
	return content
}

// decodeJSON returns nil for all but jsondecode of valid JSON, which cty would read once for each level of nesting.
func (c invocation) decodeJSON(args []*value.Value) *value.Value {
	if c.name != "jsondecode" || len(args) != 1 || args[0].Kind != value.String || !json.Valid([]byte(args[0].Text)) {
		return nil
	}
	if err := funcs.CheckDocument(args[0].Text); err != nil {
		c.stop(err)
	}
	decoder := json.NewDecoder(strings.NewReader(args[0].Text))
	decoder.UseNumber()
	var document any
	if decoder.Decode(&document) != nil {
		return nil
	}
	return value.FromJSON(document, cty.NormalizeString)
}

var lineInError = regexp.MustCompile(`\bline (\d+)`)

// undecodable is the error of a function that decodes a text, placed in the file that has that text.
func (c invocation) undecodable(err error) *value.Value {
	text, line, problem := c.args[0].Text, 1, err.Error()
	if found := lineInError.FindStringSubmatch(problem); found != nil {
		line, _ = strconv.Atoi(found[1]) // one past all numbers gives the last line
	}
	if c.name == "jsondecode" {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
			line, problem = 1+strings.Count(text[:max(0, syntax.Offset-1)], "\n"), syntax.Error()
		}
		if strings.HasPrefix(text, "\uFEFF") {
			problem = "it starts with a byte order mark"
		}
	}
	lines := 1 + strings.Count(strings.TrimSuffix(text, "\n"), "\n")
	at := hcl.Pos{Line: max(1, min(line, lines))}
	if c.name == "yamldecode" && strings.HasPrefix(strings.TrimLeft(strings.Split(text, "\n")[at.Line-1], " "), "\t") {
		problem += " (YAML cannot be indented with a tab)"
	}
	fault := Fault{Expr: c.expr, Detail: c.name + "() cannot read its text: " + problem}
	if name := c.fileWith(text); name != "" {
		fault.Document, fault.Detail = hcl.Range{Filename: name, Start: at, End: at}, c.name+"() cannot read "+name+": "+problem
	}
	return c.Fail(fault)
}

// fileWith returns the first of the files read so far that has a text, or "".
func (c *Context) fileWith(text string) (first string) {
	for key, content := range c.read.Range {
		call := key.(callKey)
		if name := path.Join(c.WorkDir, call.first); call.name == "file" && content.(*value.Value).Text == text && (first == "" || name < first) {
			first = name
		}
	}
	return first
}

package analyzer_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer"
)

// runners has two calls of a module whose list gets a new first item. Each <name> is a place for a comment.
func runners(first string, comments ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, code := range map[string]string{
		"main.tf": `<variable>
variable "names" { default = [FIRST"b", "c"] }
locals {
  <local>
  names = var.names
  <unread>
  other = 1
}
<call>
module "ci" {
  source = "./runners"
  <argument>
  names = local.names
}
module "cd" {
  source = "./runners"
  names  = [FIRST"y", "z"]
}
`,
		"runners/main.tf": `variable "names" {}
<block>
resource "terraform_data" "runner" {
  count            = length(var.names)
  triggers_replace = var.names[count.index]
}
`} {
		code = regexp.MustCompile(`<\w+>`).ReplaceAllStringFunc(strings.ReplaceAll(code, "FIRST", first), func(place string) string {
			if slices.Contains(comments, strings.Trim(place, "<>")) {
				return "# tfsteady:ignore index-shift drained"
			}
			return ""
		})
		files[name] = &fstest.MapFile{Data: []byte(code)}
	}
	return files
}

func TestCommentAcceptsWhatIsCausedThere(t *testing.T) {
	for name, c := range map[string]struct {
		base, head []string
		want       string
	}{
		"none":                 {want: "cd fails, ci fails"},
		"on the call":          {head: []string{"call"}, want: "cd fails, ci accepted at 9"},
		"on its argument":      {head: []string{"argument"}, want: "cd fails, ci accepted at 12"},
		"on a local":           {head: []string{"local"}, want: "cd fails, ci accepted at 4"},
		"on a variable":        {head: []string{"variable"}, want: "cd fails, ci accepted at 1"},
		"on an unread local":   {head: []string{"unread"}, want: "cd fails, ci fails, nothing accepted at 6"},
		"on the block":         {head: []string{"block"}, want: "cd accepted at 2, ci accepted at 2"},
		"from long ago":        {base: []string{"block"}, head: []string{"block"}, want: "cd accepted at 2 earlier, ci accepted at 2 earlier"},
		"an old and a new one": {base: []string{"block"}, head: []string{"block", "call"}, want: "cd accepted at 2 earlier, ci accepted at 9"},
		"the same words again": {base: []string{"unread"}, head: []string{"local", "unread"}, want: "cd fails, ci accepted at 4"},
		"removed":              {base: []string{"block"}, want: "cd fails, ci fails"},
	} {
		report := analyse(t, runners("", c.base...), runners(`"a", `, c.head...), analyzer.Options{})
		call := strings.NewReplacer("module.", "", ".terraform_data.runner", "")
		var got []string
		for _, f := range report.Findings {
			got = append(got, call.Replace(f.Address)+" fails")
		}
		for _, ignored := range report.Ignored {
			line := fmt.Sprint(call.Replace(ignored.Address), " accepted at ", ignored.CommentLine)
			if ignored.Address == "" {
				line = "nothing" + line
			}
			if ignored.PredatesChange {
				line += " earlier"
			}
			got = append(got, line)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

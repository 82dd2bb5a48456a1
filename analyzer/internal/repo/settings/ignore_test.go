package settings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfsteady/analyzer/internal/repo/settings"
)

const commented = `# tfsteady:ignore index-shift, address-change we rebuild these
# another comment
resource "a" "b" {
  count = 1
}
locals {
  a = x[0] // tfsteady:ignore absent-instance always on
  b = x[0]
  /* tfsteady:ignore key-mismatch: spans lines */
  c = a ? {
    k = 1
  } : {
    k = 2
  }
  d = "# tfsteady:ignore absent-instance in a string"
  e = <<-EOT
    # tfsteady:ignore absent-instance in a heredoc
  EOT
  # tfsteady-cli is prose, and so is a mention of tfsteady:ignore
}
module "m" { # tfsteady:ignore unknown-keys applied in two steps
  source = "./m"
}`

func TestIgnores(t *testing.T) {
	want := []string{
		"[index-shift address-change] 3-5 we rebuild these", "[absent-instance] 7-7 always on",
		"[key-mismatch] 10-14 spans lines", "[unknown-keys] 21-23 applied in two steps",
	}
	for _, content := range []string{commented, "\ufeff" + strings.ReplaceAll(commented, "\n", "\r\n")} {
		list, skips := settings.FileIgnores("main.tf", []byte(content))
		var got []string
		for _, ignore := range list {
			got = append(got, fmt.Sprintf("%v %d-%d %s", ignore.Rules, ignore.From, ignore.To, ignore.Reason))
		}
		if !slices.Equal(got, want) || skips != nil {
			t.Fatalf("got %q, %v", got, skips)
		}
		if list.Find("absent-instance", "main.tf", 6, 7) == nil || list.Find("absent-instance", "main.tf", 8, 8) != nil ||
			list.Find("bad-move", "main.tf", 7, 7) != nil || list.Find("absent-instance", "other.tf", 7, 7) != nil {
			t.Error("Find must go by rule, file and lines")
		}
	}
}

func TestIgnoreMistakes(t *testing.T) {
	for comment, want := range map[string]string{
		"# tfsteady:ignore index-shfit why":  `unknown rule "index-shfit"; the nearest valid one is "index-shift"`,
		"# tfsteady:ingore index-shift why":  `unknown directive "tfsteady:ingore"; the nearest valid one is "tfsteady:ignore"`,
		"# tfsteady-ignore index-shift why":  `unknown directive "tfsteady-ignore"`,
		"# tfsteady: ignore index-shift why": `unknown directive "tfsteady: ignore"`,
		"# tfsteady:ignore index-shift":      "it gives no reason",
		"# tfsteady:ignore":                  "it names no rule",
	} {
		list, skips := settings.FileIgnores("main.tf", []byte("\n"+comment+"\nlocals {}\n"))
		if list != nil || len(skips) != 1 || skips[0].Line != 2 || skips[0].Blocking || !strings.Contains(skips[0].Reason, want) {
			t.Errorf("%s: got %v, %+v", comment, list, skips)
		}
	}
}

func FuzzIgnores(f *testing.F) {
	f.Add(commented)
	f.Fuzz(func(t *testing.T, content string) {
		list, _ := settings.FileIgnores("main.tf", []byte(content))
		for _, ignore := range list {
			if ignore.From < ignore.Line || ignore.To < ignore.From || ignore.Reason == "" {
				t.Errorf("got %+v", ignore)
			}
		}
	})
}

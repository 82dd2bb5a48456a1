package syntax

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestALongTemplateRendersAsInHCL(t *testing.T) {
	text := []string{"a", "\n", "\n", "\n", "\n", "  \n", "\r\n", " ", `"$ref": 5%`, "$\n", "%\n", "$$ ", "$${x}", "%%{x}", "é\u0301", `\n`}
	code := []string{
		"${1}", "${~ 2 ~}", "%{~ if true ~}\n\n\n\n\n\n\n\n%{~ endif ~}", "%{ for x in [1, 2] }\na\n$b\nc\nd\ne\nf\n${x}%{ endfor }",
		"${<<-E\n a\n b\n c\n d\n e\n f\n g\n E\n}", "${[\n1,\n2,\n3,\n4 % 3,\n5,\n6,\n][3]}", `${"${"a"}\n"}`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 40 {
		var template strings.Builder
		template.WriteString([]string{"", "", "", "\ufeff", `${"\u0001"}`, "\x03", "${", "\r"}[i%8])
		for range 6 * fewLines {
			from := text
			if random.IntN(40) == 0 {
				from = code
				template.WriteString([]string{" ", "\n"}[random.IntN(2)])
			}
			template.WriteString(from[random.IntN(len(from))])
		}
		want, wrong := hclsyntax.ParseTemplate([]byte(template.String()), "t", hcl.InitialPos)
		got, problem := ParseTemplate("t", []byte(template.String()))
		if wrong.HasErrors() != (problem != nil) || i%8 == 0 && problem != nil {
			t.Fatalf("template %d: got %v, want %v", i, problem, wrong)
		} else if problem != nil {
			continue
		}
		rendered, _ := got.Value(nil)
		if expected, _ := want.Value(nil); !rendered.RawEquals(expected) || !expected.IsKnown() {
			t.Errorf("template %d: got %#v, want %#v", i, rendered, expected)
		}
	}
}

func TestTheTextOfALongTemplateIsFewTokens(t *testing.T) {
	content := []byte("${a}" + strings.Repeat(`  "$ref": "100%",`+"\r\n", 10*fewLines) + "${b}")
	if tokens, _ := hclsyntax.LexTemplate(masked(content), "t", hcl.InitialPos); len(tokens) > 50 {
		t.Errorf("got %d tokens", len(tokens))
	}
}

package fix

import (
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/syntax"
)

func treeOf(name, text string) *tree.Tree {
	return tree.New(fstest.MapFS{name: {Data: []byte(text)}})
}

func replacing(text, old, now string) Patch {
	at := strings.Index(text, old)
	return Patch{Changes: []Change{{File: "main.tf", Start: at, End: at + len(old), Text: now}}}
}

func TestEditsMakeWhatThePatchMakes(t *testing.T) {
	// Never formatted, so that edits may change nothing else.
	const code = "locals  {\n a = 1\n\n b = [\n2]\n}\n# note\nlocals  { c = 3 }\n\nlocals  {\n}"
	random := rand.New(rand.NewPCG(1, 2))
	files := treeOf("main.tf", code)
	body, _ := syntax.Parse("main.tf", []byte(code))
	var extents []hcl.Range
	for _, block := range body.Blocks {
		extents = append(extents, block.Range())
	}
	for range 2000 {
		var patch Patch
		for at := random.IntN(20); at <= len(code); at += 1 + random.IntN(25) {
			end := min(at+random.IntN(3)*random.IntN(6), len(code))
			if strings.Contains(code[max(0, at-7):min(end+7, len(code))], "note") {
				continue
			}
			text := []string{"", "x", "\n", "x\ny", "\n\nx"}[random.IntN(5)]
			patch.Changes, at = append(patch.Changes, Change{File: "main.tf", Start: at, End: end, Text: text}), end
		}
		want, applies := patch.Apply(files)
		printer := &Printer{Files: files, Extents: func(string) []hcl.Range { return extents }}
		edits := printer.Edits(patch)
		if !applies || len(edits) == 0 {
			continue
		}
		for _, edits := range [][]finding.Edit{edits, printer.AsOne(edits)} {
			got, err := finding.Apply([]byte(code), edits)
			if squeezed := strings.NewReplacer(" ", ""); err != nil || squeezed.Replace(string(got)) != squeezed.Replace(string(want["main.tf"])) {
				t.Fatalf("%+v gives %q, %v; want %q", patch.Changes, got, err, want["main.tf"])
			}
		}
	}
}

func TestThen(t *testing.T) {
	const code = "a = x\nb = y\n"
	first, middle := replacing(code, "x", "toset(x)"), "a = toset(x)\nb = y\n"
	both, fits := first.Then(replacing(middle, "y", "z"))
	if got, _ := both.Apply(treeOf("main.tf", code)); !fits || string(got["main.tf"]) != "a = toset(x)\nb = z\n" {
		t.Errorf("got %q, %v", got["main.tf"], fits)
	}
	if _, fits := first.Then(replacing(middle, "set", "map")); fits {
		t.Error("an edit of what the first patch wrote fits")
	}
}

func TestJoin(t *testing.T) {
	const code = "a = left + right\n"
	if joined, fits := Join(replacing(code, "left", "1"), replacing(code, "left", "1"), replacing(code, "right", "2")); !fits || len(joined.Changes) != 2 {
		t.Errorf("got %+v, %v", joined, fits)
	}
	if _, fits := Join(replacing(code, "left", "1"), replacing(code, "left + right", "3")); fits {
		t.Error("changes that overlap fit")
	}
}

func TestAPatchThatLosesACommentDoesNotApply(t *testing.T) {
	const code = "a = f(1, /* why */ 2)\n"
	if _, applies := replacing(code, "f(1, /* why */ 2)", "g(1, 2)").Apply(treeOf("main.tf", code)); applies {
		t.Error("the comment is lost")
	}
	if _, applies := replacing(code, "f(1, /* why */ 2)", "g(1, /* why */ 2)").Apply(treeOf("main.tf", code)); !applies {
		t.Error("the comment is kept, and the patch does not apply")
	}
}

func TestItemName(t *testing.T) {
	for _, c := range [][3]string{
		{"var.ports", "", "port"}, {"local.policies", "", "policy"}, {"var.mailboxes", "", "mailbox"}, {"var.status", "", "item"},
		{"var.modules", "", "each_module"}, {"var.ports", "[for port in x : port]", "each_port"},
	} {
		if got := itemName(c[0], c[1]); got != c[2] {
			t.Errorf("%s in %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestJoinAddsAConditionOnce(t *testing.T) {
	adding := func(text string) Patch {
		return Patch{Summary: text, Changes: []Change{{File: "main.tf", Start: 5, End: 5, Text: text}}}
	}
	joined, _ := Join(adding(" && var.b"), adding(" && var.a && var.b"), adding(" && var.c"))
	if want := "&& var.a && var.b  && var.c"; len(joined.Changes) != 2 || joined.Summary != want {
		t.Errorf("got %+v, want the summary %q", joined, want)
	}
}

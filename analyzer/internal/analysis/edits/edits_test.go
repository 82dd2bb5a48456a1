package edits

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/layout"
	"tfsteady/analyzer/internal/repo/settings"
)

var example = map[string]string{
	"main.tf": `
terraform {
  required_version = "~> 1.9.0"
  backend "local" {}
}
provider "aws" { region = "eu-west-1" }
provider "aws" {
  alias  = "us"
  region = "us-east-1"
}
variable "name" { description = "Its name." }
variable "size" {
  default = 1
  validation {
    condition     = var.size > 0
    error_message = "Too small."
  }
}
locals {
  label = "app-${var.name}"
  ping  = [local.pong, "ping"]
  pong  = local.ping
}
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  lifecycle { prevent_destroy = false }
}
resource "aws_subnet" "waits" { depends_on = [aws_vpc.main] }
data "terraform_remote_state" "late" { depends_on = [module.app] }
module "app" {
  source    = "./app"
  count     = var.size
  name      = local.label
  providers = { aws = aws.us }
}
output "label" { value = module.app[0].label }
output "bucket" { value = module.app[0].bucket }
`,
	"app/main.tf": `
variable "name" {}
resource "aws_s3_bucket" "logs" { bucket = "logs" }
output "label" { value = var.name }
output "bucket" { value = aws_s3_bucket.logs.id }
`,
	"override.tf":      `resource "aws_vpc" "main" { tags = { team = "web" } }`,
	"terraform.tfvars": `name = "shop"`,
}

// edited returns the example's root before and after one replacement.
func edited(t *testing.T, old, replacement string) (set *Set, base, head *layout.Root) {
	t.Helper()
	return editedIn(t, example, old, replacement)
}

func editedIn(t *testing.T, files map[string]string, old, replacement string) (set *Set, base, head *layout.Root) {
	t.Helper()
	before, after := fstest.MapFS{}, fstest.MapFS{}
	var changed []string
	for name, content := range files {
		before[name], after[name] = &fstest.MapFile{Data: []byte(content)}, &fstest.MapFile{Data: []byte(strings.Replace(content, old, replacement, 1))}
		if strings.Contains(content, old) {
			changed = append(changed, name)
		}
	}
	baseTree, headTree := tree.New(before), tree.New(after)
	loaded, _ := settings.Load(baseTree, headTree, nil, nil)
	roots, skips := layout.Affected(baseTree, headTree, changed, config.NewLoader(t.Context(), nil), loaded, layout.Options{})
	if len(changed) != 1 || len(roots) != 1 || len(skips) > 0 {
		t.Fatalf("%q is in %v, and gives %d roots and %v", old, changed, len(roots), skips)
	}
	return New(baseTree, headTree, changed), roots[0].Base, roots[0].Head
}

func reached(reach *Reach, root *config.Node) string {
	if reach == Everything {
		return "everything"
	}
	var names []string
	address.Walk(root, func(node *config.Node, path address.Address) {
		for _, block := range node.Module.Blocks {
			if reach.At(root, path).Has(block, "") {
				names = append(names, path.Child(block.Address, address.Key{}).Static())
			}
		}
	})
	return strings.Join(slices.Sorted(slices.Values(names)), " ")
}

func TestReach(t *testing.T) {
	const (
		late   = "data.terraform_remote_state.late "
		name   = "local.label module.app module.app.output.label module.app.var.name output.label"
		bucket = late + "module.app.aws_s3_bucket.logs module.app.output.bucket output.bucket"
		vpc    = "aws_subnet.waits aws_vpc.main"
		app    = late + "module.app module.app.aws_s3_bucket.logs module.app.output.bucket module.app.output.label module.app.var.name output.bucket output.label"
	)
	for title, c := range map[string]struct{ old, replacement, want string }{
		"an override":                  {`"web"`, `"shop"`, vpc},
		"a comment":                    {"locals {", "# Reviewed.\nlocals { // here too", ""},
		"spacing and parentheses":      {"count     = var.size", "count = (\nvar.size\n)", ""},
		"a description":                {"Its name.", "The name.", ""},
		"an error message":             {"Too small.", "Not enough.", ""},
		"a value, spelled anew":        {`name = "shop"`, `name="shop" # as before`, ""},
		"a value":                      {`"shop"`, `"store"`, name + " var.name"},
		"a value that goes":            {`name = "shop"`, ``, name + " var.name"},
		"a local":                      {"app-", "service-", name},
		"a cycle":                      {`"ping"`, `"pang"`, "local.ping local.pong"},
		"a resource in a module":       {`bucket = "logs"`, `bucket = "audit"`, bucket},
		"a resource that goes":         {`resource "aws_s3_bucket" "logs" { bucket = "logs" }`, "", late + "module.app.output.bucket output.bucket"},
		"an output that goes":          {`output "label" { value = var.name }`, "", "output.label"},
		"lifecycle":                    {"prevent_destroy = false", "prevent_destroy = true", vpc},
		"a validation":                 {"var.size > 0", "var.size >= 0", "var.size"},
		"the keys of a call":           {"default = 1", "default = 2", app + " var.size"},
		"a provider":                   {"eu-west-1", "eu-west-2", vpc + " provider.aws"},
		"a provider that a call takes": {"us-east-1", "us-east-2", bucket + " provider.aws.us"},
		"a moved block":                {"locals {", "moved {\n from = aws_vpc.old\n to = aws_vpc.main\n}\nlocals {", vpc},
		"an import": {"locals {", "import {\n id = \"x\"\n to = module.app[0].aws_s3_bucket.logs\n}\nlocals {",
			strings.Replace(bucket, late, late+"import.module.app.aws_s3_bucket.logs ", 1)},
		"the engine": {"1.9.0", "1.8.0", "everything"},
	} {
		t.Run(title, func(t *testing.T) {
			set, base, head := edited(t, c.old, c.replacement)
			if got := reached(set.Reach(base, head, head.Environments[0]), head.Node); got != c.want {
				t.Errorf("reaches\n%s\nwant\n%s", got, c.want)
			}
			if got := set.HasRoot(base, head); got != (c.want != "") {
				t.Errorf("HasRoot is %t", got)
			}
		})
	}
}

func TestLoosened(t *testing.T) {
	for replacement, want := range map[string]int{
		"var.size >= 0": 1,
		"(var.size>0)":  0,
		"var.size < 9\n}\nvalidation {\ncondition = var.size > 0": 0,
	} {
		set, base, head := edited(t, "var.size > 0", replacement)
		if got := set.Loosened(base.Node, head.Node); len(got) != want {
			t.Errorf("%q loosens %v", replacement, got)
		}
	}
}

func TestFirstLine(t *testing.T) {
	set, _, head := edited(t, "default = 1", "default = 2")
	size := head.Node.Module.ByAddress["var.size"]
	if got := set.FirstLine(size.Range); got.Start.Line != size.Value.Range.Start.Line {
		t.Errorf("got %v, want the line of the default", got)
	}
	for _, same := range []hcl.Range{head.Node.Module.ByAddress["var.name"].Range, {Filename: "gone.tf"}} {
		if got := set.FirstLine(same); got != same {
			t.Errorf("got %v for %v, which has no edit", got, same)
		}
	}
}

func TestReachInFirstPlans(t *testing.T) {
	const (
		late    = "data.terraform_remote_state.late "
		bucket  = late + "module.app.aws_s3_bucket.logs"
		readers = " module.app.output.bucket output.bucket"
	)
	for title, c := range map[string]struct{ old, replacement, reader, want string }{
		"a reader of the id":          {`"logs" }`, `"other" }`, "aws_s3_bucket.logs.id", bucket},
		"a reader in a loop":          {`"logs" }`, `"other" }`, "[for b in [1] : aws_s3_bucket.logs.arn]", bucket},
		"a reader of the argument":    {`"logs" }`, `"other" }`, "aws_s3_bucket.logs.bucket", bucket + readers},
		"a reader of what is derived": {`"logs" }`, `"other" }`, "aws_s3_bucket.logs.tags_all", bucket + readers},
		"a reader of all":             {`"logs" }`, `"other" }`, "aws_s3_bucket.logs", bucket + readers},
		"an id that is set":           {`bucket = "logs"`, `id = "logs"`, "aws_s3_bucket.logs.id", bucket + readers},
		"keys":                        {`bucket = "logs"`, `count = 1`, "one(aws_s3_bucket.logs[*].id)", bucket + readers},
	} {
		files := maps.Clone(example)
		files["app/main.tf"] = strings.Replace(files["app/main.tf"], "aws_s3_bucket.logs.id", c.reader, 1)
		set, base, head := editedIn(t, files, c.old, c.replacement)
		if got := reached(set.ReachInFirstPlans(base, head, head.Environments[0]), head.Node); got != c.want {
			t.Errorf("%s reaches\n%s\nwant\n%s", title, got, c.want)
		}
	}
}

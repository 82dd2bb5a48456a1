//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// files is a generated repository, by path. Each plans without error and needs
// no provider.
type files map[string]string

func (f files) write(dir string) error {
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// repeat formats each i in [from, to). The format gets i, then i-1.
func repeat(from, to int, format string) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, format, i, i-1)
	}
	return text.String()
}

const backend = `terraform {
  backend "local" {}
}
`

// networkModule has the usual mix: a toggle with a guarded reference, keys from
// an expression, and a block whose keys are another's.
const networkModule = `variable "name" {
  type = string
}

variable "zones" {
  type    = list(string)
  default = ["a", "b", "c"]
}

variable "logging" {
  type    = bool
  default = true
}

resource "terraform_data" "log" {
  count = var.logging ? 1 : 0
  input = "${var.name}-log"
}

resource "terraform_data" "subnet" {
  for_each = { for i, zone in var.zones : "${var.name}-${zone}" => cidrsubnet("10.0.0.0/16", 8, i) }
  input    = { cidr = each.value, log = var.logging ? terraform_data.log[0].id : null }
}

resource "terraform_data" "route" {
  for_each = terraform_data.subnet
  input    = terraform_data.subnet[each.key].id
}

output "subnets" {
  value = { for key, subnet in terraform_data.subnet : key => subnet.id }
}
`

// networkCall takes a number and the module's source.
const networkCall = `
module "network_%[1]d" {
  source  = %[2]q
  name    = "net-%[1]d"
  logging = var.logging
}

resource "terraform_data" "host_%[1]d" {
  for_each = module.network_%[1]d.subnets
  input    = each.value
}
`

const loggingVariable = `
variable "logging" {
  type    = bool
  default = true
}
`

// manyRoots gives each root its own inputs, so that none can borrow another's result.
func manyRoots(n int) files {
	f := files{"modules/network/main.tf": networkModule}
	for i := range n {
		f[fmt.Sprintf("stacks/s%d/main.tf", i)] = backend + loggingVariable + fmt.Sprintf(networkCall, i, "../../modules/network")
	}
	return f
}

// manyUnits is manyRoots for Terragrunt.
func manyUnits(n int) files {
	f := files{"modules/network/main.tf": networkModule, "root.hcl": "inputs = { logging = true }\n"}
	for i := range n {
		f[fmt.Sprintf("live/u%d/terragrunt.hcl", i)] = fmt.Sprintf(`include "root" { path = find_in_parent_folders("root.hcl") }
terraform { source = "../../modules//network" }
inputs = { name = "net-%d" }
`, i)
	}
	return f
}

// renamed gives a block of the shared module another name, which needs a fix that is proved in every root.
func renamed(generate func(n int) files) func(n int) files {
	return func(n int) files {
		f := generate(n)
		f["modules/network/main.tf"] = strings.ReplaceAll(networkModule, `"route"`, `"routing"`)
		return f
	}
}

// countedBlocks has n blocks that each walk a list of their own, which starts with first.
func countedBlocks(first string) func(n int) files {
	return func(n int) files {
		return files{"main.tf": backend + repeat(0, n, `
locals {
  list_%[1]d = [`+first+`"b%[1]d", "c%[1]d"]
}

resource "terraform_data" "user_%[1]d" {
  count            = length(local.list_%[1]d)
  triggers_replace = local.list_%[1]d[count.index]
}
`)}
	}
}

func manyCalls(n int) files {
	var calls strings.Builder
	for i := range n {
		fmt.Fprintf(&calls, networkCall, i, "./modules/network")
	}
	return files{"modules/network/main.tf": networkModule, "main.tf": backend + loggingVariable + calls.String()}
}

func names(from, to int) string {
	return "\nlocals {\n  names = [\n" + repeat(from, to, "    \"user-%[1]d\",\n") + "  ]\n}\n"
}

func manyInstances(n int) files {
	return files{"main.tf": backend + names(0, n) + `
resource "terraform_data" "user" {
  for_each = toset(local.names)
  input    = each.key
}

resource "terraform_data" "key" {
  for_each = { for name in local.names : name => upper(name) }
  input    = terraform_data.user[each.key].id
}
`}
}

// countedList takes identity from position: a higher from shifts every instance.
func countedList(from, to int) files {
	return files{"main.tf": backend + names(from, to+1) + `
resource "terraform_data" "user" {
  count            = length(local.names)
  triggers_replace = local.names[count.index]
}
`}
}

// chainedLocals decides one count at the end of the chain. Each link reads the
// one before twice, which is exponential for an evaluator that does not memoise.
func chainedLocals(n int) files {
	chain := "\nlocals {\n  step_0 = 0\n" + repeat(1, n+1, "  step_%[1]d = max(local.step_%[2]d, local.step_%[2]d + 1)\n") + "}\n"
	return files{"main.tf": backend + chain + fmt.Sprintf(`
resource "terraform_data" "last" {
  count = local.step_%[1]d == %[1]d ? 1 : 0
}

output "last" {
  value = terraform_data.last[0].id
}
`, n)}
}

package e2e

import (
	"fmt"

	"tfsteady/internal/testing/fakegithub"
)

// optional has a resource that need not exist.
var optional = fakegithub.Files{"main.tf": `variable "enabled" {
  type    = bool
  default = true
}

resource "terraform_data" "archive" {
  count = var.enabled ? 1 : 0
}
`}

func output(value string) fakegithub.Files {
	return fakegithub.Files{"outputs.tf": fmt.Sprintf("output \"archive\" {\n  value = %s\n}\n", value)}
}

// Changes to optional: with no finding, with a warning, and with a failure.
var (
	safe   = optional.With(output("one(terraform_data.archive[*].id)"))
	risky  = optional.With(output("terraform_data.archive[0].id"))
	broken = optional.With(output("terraform_data.archive.id"))
)

// workers takes identity from position. Its list is far from the block, in another file.
func workers(names ...string) fakegithub.Files {
	list := ""
	for _, name := range names {
		list += fmt.Sprintf("    %q,\n", name)
	}
	return fakegithub.Files{
		"locals.tf": "locals {\n  names = [\n" + list + "  ]\n}\n",
		"main.tf": `resource "terraform_data" "worker" {
  count            = length(local.names)
  triggers_replace = local.names[count.index]
}
`,
	}
}

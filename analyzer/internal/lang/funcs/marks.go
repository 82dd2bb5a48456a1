package funcs

// Mark is a cty mark that Terraform puts on values.
type Mark string

// The marks that decide whether a value may be a for_each.
const (
	Sensitive Mark = "sensitive"
	Ephemeral Mark = "ephemeral"
)

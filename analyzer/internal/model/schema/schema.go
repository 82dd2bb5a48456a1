// Package schema says what providers declare about their resources' attributes.
package schema

import "github.com/zclconf/go-cty/cty"

// Block is the schema of a resource or of a block nested in one. It is immutable.
type Block struct {
	Attributes map[string]*Attribute
	Blocks     map[string]*Nested
}

// Attribute is one attribute.
type Attribute struct {
	Type                          cty.Type
	Optional, Computed, Sensitive bool
	// AfterApply is set where the attribute, left unset on a new instance, is
	// surely unknown in the plan.
	AfterApply bool
	// NotNull is set where the plan knows that the unknown value will not be null.
	NotNull bool
}

// IsRequired is false for nil.
func (a *Attribute) IsRequired() bool { return a != nil && !a.Optional && !a.Computed }

// Nesting is how the instances of a nested block appear as a value.
type Nesting uint8

// The ways of nesting.
const (
	Single Nesting = iota
	List
	Set
	Map
)

// Nested is a type of nested block.
type Nested struct {
	Nesting Nesting
	Block   *Block
}

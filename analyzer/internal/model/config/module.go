// Package config reads folders of Terraform files into modules. Override files
// are merged, and JSON syntax is rewritten as native expressions, so that
// later stages see one form. Modules are immutable and safe to share.
package config

import (
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
)

// Module is one folder. The Filename of every range is a key of Sources: the
// Prefix and then the path in the tree, with links resolved.
type Module struct {
	Tree *tree.Tree
	Dir  string
	// Prefix is "" in the analysed tree. In a remote package it is what [SplitRemote] takes off.
	Prefix string
	*Content
}

// Content is what a folder's files declare. Modules with equal files, in any
// revision, share one, so that comparing the pointers says whether they differ.
type Content struct {
	// Sources holds each file's bytes as saved; byte offsets in ranges index them.
	Sources map[string][]byte
	// Extents has the ranges of each file's top-level blocks, of any type.
	Extents map[string][]hcl.Range
	// Blocks has every declaration, by file name and then position.
	Blocks []*Block
	// ByAddress finds a block by its Address.
	ByAddress map[string]*Block
	Moves     []*Move
	Removals  []*Removal
	// RequiredVersions has the text of each required_version.
	RequiredVersions []string
	// ProviderSources maps local provider names to their source, where one is given.
	ProviderSources map[string]string
	// ProviderVersions has each constraint on a provider's version.
	ProviderVersions []ProviderVersion
	// Backend is set by a backend or cloud block.
	Backend bool
	// BackendText is that block's source, with white space closed up.
	BackendText string
	// ReadsFiles is set where a function that reads files is called, and
	// ReadsWorkspace where terraform.workspace is used.
	ReadsFiles, ReadsWorkspace bool
	// FileCalls are the calls that set ReadsFiles. A local_file data source counts as one of file.
	FileCalls []*hclsyntax.FunctionCallExpr
	// Problems are the reasons why the module cannot be analysed, such as syntax errors.
	Problems []finding.Skip
	// Repeats are the attributes that an object type has twice. Only newer versions reject them.
	Repeats []finding.Skip

	derive  sync.Once
	derived any
}

// Derived keeps the graph of references with the content that it is of. Only package refs calls it.
func (c *Content) Derived(build func(*Content) any) any {
	c.derive.Do(func() { c.derived = build(c) })
	return c.derived
}

// ProviderVersion is a constraint on the provider with a local name.
type ProviderVersion struct{ Name, Constraint string }

// Kind is what a Block declares.
type Kind uint8

// The kinds of block, with the form of their Address.
const (
	Managed   Kind = iota // aws_vpc.main
	Data                  // data.aws_vpc.main, also when it is nested in a check
	Ephemeral             // ephemeral.random_password.main
	Call                  // module.network
	Variable              // var.name
	Local                 // local.name; each entry of a locals block is a Block
	Output                // output.name
	Provider              // provider.aws, provider.aws.alias
	Check                 // check.name
	Import                // import.aws_vpc.main, from its target; "#2" and so on marks repeats
)

// IsResource reports whether a provider serves the kind: a resource, a data source or an ephemeral resource.
func (k Kind) IsResource() bool { return k == Managed || k == Data || k == Ephemeral }

// HasInstances reports whether the kind is a resource of any sort or a module call.
func (k Kind) HasInstances() bool { return k.IsResource() || k == Call }

// IsStored reports whether the state holds the kind.
func (k Kind) IsStored() bool { return k == Managed || k == Data }

// Block is one declaration. Fields that its kind lacks are zero.
type Block struct {
	Kind    Kind
	Address string
	// Type is the resource type or the provider's local name.
	Type, Name string
	// Header is the line that opens the block, and Range all of it.
	Header, Range hcl.Range

	// Count, ForEach and Enabled decide the instances. Enabled is OpenTofu's lifecycle argument.
	Count, ForEach, Enabled *Attribute
	// Body has the arguments without the meta-arguments; it is never nil. An
	// import keeps id and identity here.
	Body *Body
	// Value is a local's or output's value, a variable's default, or an import's target.
	Value *Attribute
	// Provisioners has the bodies of provisioner and connection blocks.
	Provisioners []*Body

	DependsOn []hclsyntax.Expression
	// Provider is the Address of the provider configuration that a resource uses, declared or not.
	Provider string
	// Providers maps provider addresses in a called module to those of the caller.
	Providers map[string]string
	// ProviderRefs has the provider argument of a resource, or the values of a call's providers.
	ProviderRefs []ProviderRef
	// Preconditions also holds a variable's validations; Postconditions, a check's asserts.
	Preconditions, Postconditions []*Condition
	ReplaceTriggeredBy            []hclsyntax.Expression
	// IgnoreChanges has the names and keys of each ignored path. The path "*" is all.
	IgnoreChanges [][]string
	// PreventDestroy is the lifecycle argument, where it is true.
	PreventDestroy      *Attribute
	CreateBeforeDestroy bool

	// Source and Version belong to a module call. SourceText and VersionText
	// are their values, or "" where they cannot be worked out.
	Source, Version         *Attribute
	SourceText, VersionText string

	// Sensitive and IsEphemeral belong to variables and outputs.
	Sensitive, IsEphemeral bool
	// Input belongs to a variable.
	Input *Input

	// syntax is what an override is merged into.
	syntax *hclsyntax.Block
	// isAsWritten is set where Range holds all its code: not in JSON, nor after an override.
	isAsWritten bool
}

// ProviderRef is a reference to a provider configuration of the same module.
type ProviderRef struct {
	// Address is that of the configuration, and As the one that a called module knows it by.
	Address, As string
	// Key picks an instance of a configuration with OpenTofu's for_each. It may be nil.
	Expr, Key hclsyntax.Expression
}

// Input is what a variable accepts.
type Input struct {
	// Type is cty.DynamicPseudoType where none is given. It keeps optional attributes.
	Type     cty.Type
	Defaults *typeexpr.Defaults
	// Default is cty.NilVal for a required variable. It is as written, not yet converted to Type.
	Default  cty.Value
	Nullable bool
	// Typed is set where there is a type argument, even "any".
	Typed bool
}

// Body is the arguments and nested blocks of a block, in source order.
type Body struct {
	Attributes []*Attribute
	Blocks     []*Nested
}

// Attribute is one "name = expression".
type Attribute struct {
	Name  string
	Expr  hclsyntax.Expression
	Range hcl.Range
}

// Nested is a block inside a Body. A dynamic block has ForEach and Iterator,
// its label as Type and its content as Body.
type Nested struct {
	Type     string
	Body     *Body
	Range    hcl.Range
	ForEach  *Attribute
	Iterator string
}

// Condition is a validation, precondition, postcondition or assert.
type Condition struct {
	Test hclsyntax.Expression
	// Message may be nil.
	Message hclsyntax.Expression
}

// Move is a moved block. From and To are as written, and may be malformed.
type Move struct {
	From, To      *Attribute
	Header, Range hcl.Range
}

// Removal is a removed block. Destroy is nil where the block does not say.
type Removal struct {
	From          *Attribute
	Destroy       *bool
	Header, Range hcl.Range
}

// HasKeys reports whether the block has count or for_each.
func (b *Block) HasKeys() bool { return b.Count != nil || b.ForEach != nil }

// IsPlainVariable reports whether the block is a variable with no validation. Most blocks of a large module are, and a plan has nothing to do for them.
func (b *Block) IsPlainVariable() bool { return b.Kind == Variable && len(b.Preconditions) == 0 }

// Repetition returns the block's count, for_each or enabled, or nil.
func (b *Block) Repetition() *Attribute {
	switch {
	case b.Count != nil:
		return b.Count
	case b.ForEach != nil:
		return b.ForEach
	}
	return b.Enabled
}

const localFile = "local_file"

// LocalFile returns the argument that names the file which a data source reads, or nil.
func (b *Block) LocalFile() *Attribute {
	if b.Kind != Data || b.Type != localFile {
		return nil
	}
	return b.Body.Attribute("filename")
}

// Attribute returns the argument with this name, or nil.
func (b *Body) Attribute(name string) *Attribute {
	for _, attribute := range b.Attributes {
		if attribute.Name == name {
			return attribute
		}
	}
	return nil
}

// Text returns the source of a range in the module.
func (c *Content) Text(r hcl.Range) string {
	return string(r.SliceBytes(c.Sources[r.Filename]))
}

// Calls returns the module calls, in the order of Blocks.
func (c *Content) Calls() []*Block {
	var calls []*Block
	for _, block := range c.Blocks {
		if block.Kind == Call {
			calls = append(calls, block)
		}
	}
	return calls
}

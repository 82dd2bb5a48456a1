// Package analyzer works out what `terraform plan` would do with count and
// for_each, with no credentials, state or providers.
package analyzer

import (
	"context"
	"errors"
	"io/fs"

	"tfsteady/analyzer/finding"
)

// ErrNoTerraform means that neither tree holds a Terraform module.
var ErrNoTerraform = errors.New("no Terraform files found")

// Analyze reports the faults in head. With a base, which is taken as applied,
// it reports only those that the change brings; base may be nil.
//
// Symbolic links are followed inside a tree that implements [fs.ReadLinkFS],
// and are never passed to its Open. An error means that nothing could be analysed.
func Analyze(ctx context.Context, base, head fs.FS, options Options) (*finding.Report, error) {
	return nil, errors.ErrUnsupported
}

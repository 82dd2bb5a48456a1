// Package deploytest checks the deployment and release files, each with its own
// linter where it has one. It holds only tests.
package deploytest

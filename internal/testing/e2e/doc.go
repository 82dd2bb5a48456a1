// Package e2e tests the real binary as a GitHub App: from a signed delivery,
// through the real client, to what a reviewer sees on a loopback GitHub.
package e2e

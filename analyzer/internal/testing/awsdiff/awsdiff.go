// Package awsdiff holds the predicted action of each instance against what
// Terraform plans with the AWS provider, over a state that was applied to moto.
//
// Its test replays recorded plans. To record another seed, put terraform and
// moto_server on PATH, set TF_PLUGIN_DIR to a mirror of providers, and run
//
//	go test ./analyzer/internal/testing/awsdiff -run TestActions -record SEED
package awsdiff

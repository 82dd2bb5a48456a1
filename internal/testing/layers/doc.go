// Package layers tests that imports run one way.
package layers

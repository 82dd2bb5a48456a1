package main

import (
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"tfsteady/analyzer/internal/model/schema"
)

func TestEmbeddedBehavioursAreWhatTheProvidersSay(t *testing.T) {
	notes := notebook(t.TempDir())
	providers := []string{"null", "random", "tls"}
	if err := learnBehaviours(t.Context(), needMirror(t), providers, regexp.MustCompile(""), notes, filepath.Join(t.TempDir(), "table")); err != nil {
		t.Fatal(err)
	}
	learnt, err := notes.read()
	if err != nil {
		t.Fatal(err)
	}
	for resourceType, behaviour := range learnt {
		if embedded := schema.BehaviourOf(resourceType, ""); embedded == nil || embedded.Version == behaviour.Version && !reflect.DeepEqual(embedded, behaviour) {
			t.Errorf("%s differs from the embedded table", resourceType)
		}
	}
	certificate := learnt["tls_self_signed_cert"]
	if certificate.Argument("private_key_pem").Change != schema.Replaces || certificate.Argument("early_renewal_hours").Change != schema.InPlace {
		t.Error("a new key must replace a certificate, and its time of renewal must not")
	}
}

package rules

import (
	"testing"

	"tfsteady/analyzer/internal/model/schema"
)

func TestTypesThatHoldDataExist(t *testing.T) {
	for resourceType := range dataTypes() {
		if schema.Builtin().Lookup(schema.Managed, resourceType) == nil {
			t.Errorf("no provider has %s", resourceType)
		}
	}
}

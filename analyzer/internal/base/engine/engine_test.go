package engine

import "testing"

func TestVersions(t *testing.T) {
	for _, c := range []struct {
		engine                Engine
		name                  string
		from111, movesModules bool
	}{
		{Engine{Minor: 13}, "Terraform 0.13", false, false},
		{Engine{Major: 1, Minor: 9}, "Terraform 1.9", false, false},
		{Engine{Major: 1, Minor: 11}, "Terraform 1.11", true, false},
		{Engine{Major: 2}, "Terraform 2.0", true, false},
		{Engine{OpenTofu: true, Major: 1, Minor: 10}, "OpenTofu 1.10", false, false},
		{Engine{OpenTofu: true, Major: 1, Minor: 11}, "OpenTofu 1.11", true, true},
	} {
		if got := c.engine.String(); got != c.name {
			t.Errorf("%s is named %s", c.name, got)
		}
		if got := c.engine.AtLeast(1, 11); got != c.from111 {
			t.Errorf("%s: AtLeast(1, 11) is %t", c.name, got)
		}
		if got := c.engine.MovesModulesItself(); got != c.movesModules {
			t.Errorf("%s: MovesModulesItself is %t", c.name, got)
		}
	}
}

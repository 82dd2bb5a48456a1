package fix

import "testing"

func TestOpposite(t *testing.T) {
	for condition, want := range map[string]string{
		`var.on`:                   `!var.on`,
		`!var.on`:                  `var.on`,
		`!(var.a || var.b)`:        `(var.a || var.b)`,
		`!var.a && var.b`:          `!(!var.a && var.b)`,
		`var.name != ""`:           `var.name == ""`,
		`length(a.b) > 0`:          `length(a.b) == 0`,
		`contains(keys(a.b), "k")`: `!contains(keys(a.b), "k")`,
	} {
		if got := opposite(condition); got != want {
			t.Errorf("the opposite of %s is %s, want %s", condition, got, want)
		}
	}
}

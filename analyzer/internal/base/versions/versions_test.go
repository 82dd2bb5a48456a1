package versions

import (
	"strings"
	"testing"
)

func TestAllowAny(t *testing.T) {
	for lines, want := range map[string][2]bool{ // whether any 1.x is allowed, and any 1.5.x
		"":                        {true, true},
		"not valid":               {true, true},
		">= 0.13":                 {true, true},
		"~> 1.4.2":                {true, false},
		"~> 1.4":                  {true, true},
		"1.5.7":                   {true, true},
		"> 1.5.7;< 1.6":           {true, true},
		"> 1.5.7, != 1.5.8":       {true, true},
		">= 1.6;< 1.6":            {false, false},
		">= 2":                    {false, false},
		"< 1":                     {false, false},
		"> 1.9223372036854775807": {true, false},
	} {
		c := Parse(strings.Split(lines, ";")...)
		if got := [2]bool{c.AllowAny(1), c.AllowAny(1, 5)}; got != want {
			t.Errorf("%q: got %v, want %v", lines, got, want)
		}
	}
}

package rootplan

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// secrets are the texts that a plan would hide somewhere. A value is often
// marked only further on, by the module or provider that it is passed to.
type secrets map[string]bool

func (s secrets) add(v *value.Value) {
	if v.Kind == value.String && v.Text != "" {
		s[v.Text] = true
	}
	for _, item := range v.Items {
		s.add(item)
	}
}

// variableSecrets returns the values, at head and at base, of every variable that head calls sensitive.
func (s *Plans) variableSecrets() secrets {
	if s.secrets != nil {
		return s.secrets
	}
	s.secrets = secrets{}
	for _, scenario := range s.Scenarios() {
		plan.Walker{Visits: isSensitiveVariable}.Walk(scenario.Fresh.Top, func(block *plan.Block) {
			s.secrets.add(block.Value())
			if scenario.Base != nil {
				for _, old := range scenario.Base.Top.Find(block.Path()) {
					s.secrets.add(old.Value())
				}
			}
		})
	}
	return s.secrets
}

// NoteSecrets remembers the arguments of a resource instance that its provider calls sensitive.
func (s *Plans) NoteSecrets(instance *plan.Instance) {
	known := instance.Block.Schema()
	for _, argument := range instance.Block.Config.Body.Attributes {
		if known != nil && known.Attributes[argument.Name] != nil && known.Attributes[argument.Name].Sensitive {
			s.variableSecrets().add(instance.Part(argument.Name).Value)
		}
	}
}

// HoldsSecret reports whether any part of a value must not be shown.
func (s *Plans) HoldsSecret(v *value.Value) bool {
	return v.DeepMarks()&value.Secret != 0 || v.Kind == value.String && s.variableSecrets()[v.Text] || slices.ContainsFunc(v.Items, s.HoldsSecret)
}

// QuotesSecret reports whether a text has a secret in it.
func (s *Plans) QuotesSecret(text string) bool {
	for secret := range s.variableSecrets() {
		if strings.Contains(text, secret) {
			return true
		}
	}
	return false
}

// Show describes a value without its secrets.
func (s *Plans) Show(v *value.Value) string { return s.marked(v).Describe() }

func (s *Plans) marked(v *value.Value) *value.Value {
	if !s.HoldsSecret(v) {
		return v
	} else if len(v.Items) == 0 {
		return v.Marked(value.Sensitive)
	}
	items := make([]*value.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = s.marked(item)
	}
	return v.WithItems(items)
}

func isSensitiveVariable(_ *plan.Module, block *config.Block) bool {
	return block.Kind == config.Variable && block.Sensitive
}

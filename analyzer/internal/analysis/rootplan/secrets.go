package rootplan

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Secrets are the texts that a plan would hide somewhere. A value is often
// marked only further on, by the module or provider that it is passed to.
type Secrets struct{ ofVariables, ofArguments texts }

type texts map[string]bool

func (t texts) add(v *value.Value) {
	if v.Kind == value.String && v.Text != "" {
		t[v.Text] = true
	}
	for _, item := range v.Items {
		t.add(item)
	}
}

func (t texts) addKeys(v *value.Value) {
	for _, key := range v.Keys {
		t[key] = true
	}
	for _, item := range v.Items {
		t.addKeys(item)
	}
}

// Secrets returns those of the root's sensitive variables, and the arguments that
// providers call sensitive in the instances that a message or a fix is about. Any may be nil.
func (s *Plans) Secrets(about ...*plan.Instance) Secrets {
	secrets := Secrets{s.variableSecrets(), texts{}}
	for _, instance := range about {
		if instance == nil || !instance.Block.IsResource() || instance.Block.Schema() == nil {
			continue
		}
		for _, argument := range instance.Block.Config.Body.Attributes {
			if known := instance.Block.Schema().Attributes[argument.Name]; known != nil && known.Sensitive {
				secrets.ofArguments.add(instance.Part(argument.Name).Value)
			}
		}
	}
	return secrets
}

// variableSecrets returns the values, at head and at base, of every variable that head calls sensitive.
func (s *Plans) variableSecrets() texts {
	if s.secrets != nil {
		return s.secrets
	}
	s.secrets, s.secretKeys = texts{}, texts{}
	add := func(block *plan.Block) {
		s.secrets.add(block.Value())
		s.secretKeys.addKeys(block.Value())
	}
	for _, scenario := range s.Scenarios() {
		plan.Walker{Visits: isSensitiveVariable}.Walk(scenario.Fresh.Top, func(block *plan.Block) {
			add(block)
			if scenario.Base != nil {
				for _, old := range scenario.Base.Top.Find(block.Path()) {
					add(old)
				}
			}
		})
	}
	return s.secrets
}

// isSecretKey is apart from Secrets, as most keys are words like "name", which would hide every text that has them.
func (s *Plans) isSecretKey(text string) bool {
	s.variableSecrets()
	return s.secretKeys[text]
}

func (s *Plans) holdsSecret(v *value.Value) bool { return s.Secrets().AreIn(v) }

// AreNone reports whether there is no such text.
func (s Secrets) AreNone() bool { return len(s.ofVariables)+len(s.ofArguments) == 0 }

// AreIn reports whether any part of a value must not be shown.
func (s Secrets) AreIn(v *value.Value) bool {
	return v.DeepMarks()&value.Secret != 0 || v.Kind == value.String && (s.ofVariables[v.Text] || s.ofArguments[v.Text]) || slices.ContainsFunc(v.Items, s.AreIn)
}

// AreQuotedIn reports whether a text has a secret in it.
func (s Secrets) AreQuotedIn(text string) bool {
	for _, secrets := range [...]texts{s.ofVariables, s.ofArguments} {
		for secret := range secrets {
			if strings.Contains(text, secret) {
				return true
			}
		}
	}
	return false
}

// Show describes a value without them.
func (s Secrets) Show(v *value.Value) string { return s.marked(v).Describe() }

func (s Secrets) marked(v *value.Value) *value.Value {
	if !s.AreIn(v) {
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

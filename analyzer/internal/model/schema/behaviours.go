package schema

import (
	_ "embed"
	"encoding/json"
	"io"
)

//go:embed behaviours.zip
var behavioursZip string

var builtinBehaviours = newShards(behavioursZip, func(line []byte) (*Behaviour, error) {
	behaviour := &Behaviour{}
	return behaviour, json.Unmarshal(line, behaviour)
})

// BehaviourOf returns what was learnt of a managed type of the provider with
// that source address, or nil. An empty source is the one that the type implies.
func BehaviourOf(resourceType, providerSource string) *Behaviour {
	if !Builtin().Serves(resourceType, providerSource) {
		return nil
	}
	return builtinBehaviours.get(key{Managed, resourceType})
}

// WriteBehaviours writes the table that BehaviourOf reads.
func WriteBehaviours(w io.Writer, byType map[string]*Behaviour) error {
	lines := map[key]string{}
	for resourceType, behaviour := range byType {
		line, err := json.Marshal(behaviour)
		if err != nil {
			return err
		}
		lines[key{Managed, resourceType}] = string(line)
	}
	return writeShards(w, lines)
}

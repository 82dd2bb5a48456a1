package oracle

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Object is an applied instance. Its digests are free of random ids, so they
// can be compared between two applies.
type Object struct {
	Address string `json:"address"`
	// Identity covers the type, and the "name" and "parent" among its arguments.
	Identity string `json:"identity"`
	// Content covers the type and all arguments.
	Content string `json:"content"`
	// Values is Content without the types of nulls. An older recording lacks it.
	Values string `json:"values,omitempty"`
}

type stateFileContent struct {
	Outputs   map[string]struct{ Value any }
	Resources []struct {
		Module, Mode, Type, Name string
		Instances                []struct {
			Key        any `json:"index_key"`
			Attributes map[string]any
			Sensitive  any `json:"sensitive_attributes"`
		}
	}
}

// providerArguments are those that generated code sets, beside input, triggers and keepers. The first names the object.
var providerArguments = map[string][]string{
	"local_file":       {"filename", "content", "file_permission"},
	"random_string":    {"length", "upper"},
	"tls_cert_request": {"dns_names", "subject"},
	"tls_private_key":  {"algorithm", "ecdsa_curve"},
}

// readState fills Objects and Outputs from State.
func (a *Answer) readState() error {
	if len(a.State) == 0 {
		return nil
	}
	var state stateFileContent
	if err := json.Unmarshal(a.State, &state); err != nil {
		return fmt.Errorf("reading the state: %w", err)
	}
	identities, contents, values := descriptions{}, descriptions{}, descriptions{}
	var ids []string
	for _, r := range state.Resources {
		for _, i := range r.Instances {
			if r.Mode != "managed" {
				continue
			}
			id, at := fmt.Sprint(i.Attributes["id"]), i.Attributes
			arguments := []any{at["input"], at["triggers"], at["keepers"], at["triggers_replace"]}
			for _, name := range providerArguments[r.Type] {
				arguments = append(arguments, at[name])
			}
			identities[id] = fmt.Sprint(r.Type, identity(arguments))
			contents[id] = fmt.Sprint(r.Type, arguments, i.Sensitive)
			for _, argument := range arguments {
				if wrapped, _ := argument.(map[string]any); wrapped["type"] != nil {
					wrapped["type"] = typeWithoutNulls(wrapped["value"], wrapped["type"])
				}
			}
			values[id] = fmt.Sprint(r.Type, arguments, i.Sensitive)
			ids = append(ids, id)
			a.Objects = append(a.Objects, Object{Address: strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".") + keySuffix(i.Key)})
		}
	}
	for n, id := range ids {
		a.Objects[n].Identity, a.Objects[n].Content = digest(identities.expand(identities[id])), digest(contents.expand(contents[id]))
		a.Objects[n].Values = digest(values.expand(values[id]))
	}
	a.Outputs = digest(identities.expand(fmt.Sprint(state.Outputs)))
	return nil
}

// typeWithoutNulls blanks, in place, the types of an object's attributes that are null.
func typeWithoutNulls(value, ty any) any {
	if value == nil {
		return nil
	}
	object, _ := value.(map[string]any)
	if pair, _ := ty.([]any); len(pair) == 2 && pair[0] == "object" {
		attributes, _ := pair[1].(map[string]any)
		for name, attribute := range attributes {
			attributes[name] = typeWithoutNulls(object[name], attribute)
		}
	}
	return ty
}

func keySuffix(key any) string {
	switch key := key.(type) {
	case nil:
		return ""
	case string:
		return "[" + strconv.Quote(key) + "]"
	}
	return fmt.Sprint("[", key, "]")
}

func identity(arguments []any) any {
	for _, argument := range arguments {
		object, _ := argument.(map[string]any)
		// The state wraps an argument of no fixed type together with its type.
		if value, wrapped := object["value"]; wrapped {
			argument = value
			object, _ = value.(map[string]any)
		}
		if name, named := object["name"]; named {
			return []any{name, object["parent"]}
		}
		if argument != nil {
			return []any{argument, nil}
		}
	}
	return nil
}

// descriptions holds a text for each object, by its id.
type descriptions map[string]string

var idLike = regexp.MustCompile(`[\w-]{11,}`)

// expand replaces each id in text by the description of its object.
func (d descriptions) expand(text string) string {
	return idLike.ReplaceAllStringFunc(text, func(word string) string {
		return cmp.Or(d.digestOf(word), word)
	})
}

func (d descriptions) digestOf(id string) string {
	if text, ok := d[id]; ok {
		return digest(d.expand(text))
	}
	return ""
}

package fix

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
)

// naming is a way to make a key of an item: of the item itself, or of one or two of its attributes.
type naming struct {
	attributes []string
	// isText is set where what is read is a string already.
	isText bool
}

// mostAttributes bounds those that are tried in pairs.
const mostAttributes = 6

// of returns the key of the item that an expression gives.
func (n naming) of(item string) string {
	if len(n.attributes) == 2 {
		return `"${` + attributeOf(item, n.attributes[0]) + "}-${" + attributeOf(item, n.attributes[1]) + `}"`
	}
	if len(n.attributes) == 1 {
		item = attributeOf(item, n.attributes[0])
	}
	if n.isText {
		return item
	}
	return "tostring(" + item + ")"
}

func (n naming) isItem() bool { return len(n.attributes) == 0 && n.isText }

// key returns false for an item that gives no key which is known, public and apart from its position.
func (n naming) key(item *value.Value) (string, bool) {
	parts := []*value.Value{item}
	if len(n.attributes) > 0 {
		parts = nil
	}
	for _, attribute := range n.attributes {
		parts = append(parts, attributeValue(item, attribute))
	}
	var texts []string
	for _, part := range parts {
		if part == nil || part.Kind != value.String && (n.isText || part.Kind != value.Number) || (item.Marks|part.Marks)&(value.Secret|value.Position) != 0 {
			return "", false
		}
		texts = append(texts, part.AsText())
	}
	return strings.Join(texts, "-"), true
}

func attributeValue(item *value.Value, name string) *value.Value {
	if item.Kind == value.Instance {
		return item.Fields.Field(name)
	}
	if i, err := strconv.Atoi(name); err == nil && item.Kind.IsSequence() && i < len(item.Items) {
		return item.Items[i]
	}
	return item.Get(name)
}

func (n naming) tellsApart(collection *value.Value) bool {
	seen := map[string]bool{}
	for _, item := range collection.Items {
		key, ok := n.key(item)
		if !ok || seen[key] {
			return false
		}
		seen[key] = true
	}
	return collection.Marks&value.Secret == 0
}

// namesOf returns the namings that tell apart the items in each of the collections, the most natural first.
func namesOf(collections []*value.Value) []naming {
	at := slices.IndexFunc(collections, func(c *value.Value) bool { return len(c.Items) > 0 })
	if at < 0 {
		return nil
	}
	// Both halves of a pair name it, even where one would do today.
	if first, pair := collections[at].Items[0], (naming{attributes: []string{"0", "1"}}); first.Kind.IsSequence() && len(first.Items) == 2 &&
		!slices.ContainsFunc(collections, func(c *value.Value) bool { return !pair.tellsApart(c) }) {
		return []naming{pair}
	}
	attributes := slices.Clone(collections[at].Items[0].Keys)
	slices.SortStableFunc(attributes, func(a, b string) int { return cmp.Compare(namingRank(a), namingRank(b)) })
	var texts, numbers, pairs []naming
	for i, attribute := range attributes {
		texts, numbers = append(texts, naming{[]string{attribute}, true}), append(numbers, naming{[]string{attribute}, false})
		for _, other := range attributes[min(i+1, len(attributes)):min(max(i+1, mostAttributes), len(attributes))] {
			pairs = append(pairs, naming{attributes: []string{attribute, other}})
		}
	}
	for _, all := range [][]naming{append(texts, naming{isText: true}), append(numbers, naming{}), pairs} {
		all = slices.DeleteFunc(all, func(n naming) bool {
			return slices.ContainsFunc(n.attributes, mayBeSecret) || slices.ContainsFunc(collections, func(c *value.Value) bool { return !n.tellsApart(c) })
		})
		if len(all) > 0 {
			return all
		}
	}
	return nil
}

func namingRank(attribute string) int {
	names := []string{"name", "key", "id"}
	if at := slices.Index(names, attribute); at >= 0 {
		return at
	}
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(attribute, name) }) {
		return len(names)
	}
	if attribute == "description" || attribute == "comment" || attribute == "value" {
		return len(names) + 2
	}
	return len(names) + 1
}

// mayBeSecret keeps out of addresses what its name calls a secret, though nothing marks it so.
func mayBeSecret(attribute string) bool {
	return slices.ContainsFunc([]string{"password", "secret", "token", "private"}, func(word string) bool {
		return strings.HasSuffix(strings.TrimSuffix(attribute, "_key"), word)
	})
}

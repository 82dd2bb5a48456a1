package fix

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// naming is a way to make a key of an item: of the item itself, or of some of its attributes.
type naming struct {
	attributes []string
	// isText is set where what is read is a string already.
	isText bool
}

// mostAttributes keeps a key readable.
const mostAttributes = 4

// of returns the key of the item that an expression gives.
func (n naming) of(item string) string {
	parts := make([]string, len(n.attributes))
	for i, attribute := range n.attributes {
		parts[i] = attributeOf(item, attribute)
	}
	if len(parts) > 1 {
		return `"${` + strings.Join(parts, "}-${") + `}"`
	} else if len(parts) == 1 {
		item = parts[0]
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

// The names of attributes, by what they say about an item.
var (
	// An id is often known only after apply, and changes when its object is replaced.
	idWord = regexp.MustCompile(`(^|_)(ids?|arns?|self_links?)(_list)?\W*$`)
	// A name is unique only within its scope.
	scopeWord = regexp.MustCompile(`(^|_)(account|cluster|database|domain|env|environment|location|namespace|parent|project|region|scope|stage|zone)(_id|_name)?$`)
	// Many objects have the same size or type.
	propertyWord = regexp.MustCompile(`(^|_)(ami|capacit(y|ie)|class|flavou?r|gb|image|size|sku|type|version|weight)(e?s)?$`)
	remarkWord   = regexp.MustCompile(`^(comment|description|labels|note|tags)$`)
	secretWord   = regexp.MustCompile(`(password|secret|token|private)(_key)?$`)
)

// namingOf returns a key for the items that a block is made for, where the code
// gives a reason why no two share it. That today's differ is no such reason.
// The collections are the values that items has.
func (s source) namingOf(block *plan.Block, items expr, collections []*value.Value) (naming, bool) {
	at := slices.IndexFunc(collections, func(c *value.Value) bool { return len(c.Items) > 0 })
	if at < 0 {
		return naming{}, false
	}
	first := collections[at].Items[0]
	candidates := [][]string{nil}
	switch {
	case first.Kind.IsSequence() && len(first.Items) == 2:
		candidates = [][]string{{"0", "1"}}
	case first.Kind.IsMapping():
		candidates = s.identities(block.Config, items, first.Keys)
	}
	isUnfit := func(attribute string) bool {
		return idWord.MatchString(attribute) || secretWord.MatchString(attribute) || s.mayLeaveOut(items, attribute) || s.isPassedAsSecret(block, attribute)
	}
	for _, attributes := range candidates {
		if s.isOnlyProperty(block.Config, items, attributes) {
			continue
		}
		for _, n := range []naming{{attributes, len(attributes) < 2}, {attributes, false}} {
			if len(attributes) <= mostAttributes && !slices.ContainsFunc(attributes, isUnfit) &&
				!slices.ContainsFunc(collections, func(c *value.Value) bool { return !n.tellsApart(c) }) {
				return n, true
			}
		}
	}
	return naming{}, false
}

// isOnlyProperty reports whether some attributes of an item, or with none the item itself, say only what an object is like.
func (s source) isOnlyProperty(block *config.Block, items expr, attributes []string) bool {
	if len(attributes) > 0 {
		return !slices.ContainsFunc(attributes, func(attribute string) bool { return !propertyWord.MatchString(attribute) })
	}
	list := s.text(bare(items))
	readers := slices.DeleteFunc(slices.Clone(block.Body.Attributes), func(a *config.Attribute) bool { return !strings.Contains(s.text(a.Expr), list) })
	isProperty := func(a *config.Attribute) bool { return propertyWord.MatchString(a.Name) }
	isName := func(a *config.Attribute) bool { return strings.HasSuffix(a.Name, "name") }
	return !slices.ContainsFunc(readers, isName) && (propertyWord.MatchString(list) || slices.ContainsFunc(readers, isProperty))
}

// isPassedAsSecret reports whether a block gives an attribute of its item to an argument that its provider hides.
func (s source) isPassedAsSecret(block *plan.Block, attribute string) bool {
	return block.IsResource() && block.Schema() != nil && slices.ContainsFunc(block.Config.Body.Attributes, func(argument *config.Attribute) bool {
		known := block.Schema().Attributes[argument.Name]
		return known != nil && known.Sensitive && readsAttribute(s.text(argument.Expr), attribute)
	})
}

// identities returns the sets of attributes that two items share only if they stand for one object, the most natural first.
func (s source) identities(block *config.Block, items expr, attributes []string) [][]string {
	where := func(matches func(string) bool) []string {
		return slices.DeleteFunc(slices.Clone(attributes), func(attribute string) bool { return !matches(attribute) })
	}
	readBy := func(arguments ...string) []string {
		var code string
		for _, name := range arguments {
			if argument := block.Body.Attribute(name); argument != nil {
				code += s.text(argument.Expr) + " "
			}
		}
		return where(func(attribute string) bool { return readsAttribute(code, attribute) })
	}
	names := readBy("name")
	if len(names) == 0 {
		names = where(func(attribute string) bool { return attribute == "name" || attribute == "key" })
	}
	// The records of a DNS name differ in their type.
	isRecord := strings.Contains(block.Address, "record") || strings.Contains(block.Address, "dns")
	if len(names) > 0 {
		names = append(names, where(func(attribute string) bool {
			return !slices.Contains(names, attribute) && (scopeWord.MatchString(attribute) || isRecord && attribute == "type")
		})...)
	}
	all := [][]string{s.validatedAsUnique(items, attributes), names, readBy("triggers_replace", "triggers", "keepers"), where(func(attribute string) bool { return !remarkWord.MatchString(attribute) })}
	return slices.DeleteFunc(all, func(some []string) bool { return len(some) == 0 })
}

// validatedAsUnique returns the attributes that a validation of the items' variable counts the distinct values of.
func (s source) validatedAsUnique(items expr, attributes []string) []string {
	variable := s.declared(s.resolved(items))
	if variable == nil || variable.Kind != config.Variable {
		return nil
	}
	for _, validation := range variable.Preconditions {
		if code := s.spelling(validation.Test); strings.Contains(code, "length("+variable.Address+")") &&
			(strings.Contains(code, "length(distinct(") || strings.Contains(code, "length(toset(")) {
			return slices.DeleteFunc(slices.Clone(attributes), func(attribute string) bool { return !readsAttribute(s.text(validation.Test), attribute) })
		}
	}
	return nil
}

var attributeRead = regexp.MustCompile(`(\b(?:var|local))?\.([\w-]+)|"([\w-]+)"\s*[\]),]`)

// readsAttribute reports whether code takes an attribute of this name from anything but a declaration.
func readsAttribute(code, attribute string) bool {
	return slices.ContainsFunc(attributeRead.FindAllStringSubmatch(code, -1), func(match []string) bool {
		return match[1] == "" && match[2]+match[3] == attribute
	})
}

// listsIDs reports whether an expression is an input that its name calls a list of ids.
func (s source) listsIDs(items expr) bool {
	isIDs := func(variable *config.Block) bool {
		return idWord.MatchString(variable.Name) && !variable.Input.Type.IsPrimitiveType()
	}
	inputs := s.inputsOf(items)
	return slices.ContainsFunc(inputs, isIDs) || len(inputs) > 0 && idWord.MatchString(s.text(s.resolved(items)))
}

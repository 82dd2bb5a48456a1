package plan

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
)

// This file has what a resource takes from the configuration of its provider.

// inherited has, by provider, the arguments whose default is the provider's own of that name.
var inherited = map[string][]string{"aws": {"region"}, "google": {"project", "region", "zone"}}

// defaultTags says how a provider adds its own tags to those of a resource.
type defaultTags struct {
	// own is the resource's argument, and all its attribute that has both.
	own, all string
	// setting is the provider's argument, or its block that has an argument named own.
	setting string
}

var tagging = map[string]defaultTags{
	"aws":    {own: "tags", all: "tags_all", setting: "default_tags"},
	"google": {own: "labels", all: "terraform_labels", setting: "default_labels"},
}

// family returns the provider whose schema the block has, as its type names it, or "".
func (b *Block) family() string {
	if b.Schema() == nil {
		return ""
	}
	name, _, _ := strings.Cut(b.Config.Type, "_")
	return name
}

// providerSetting returns an argument of that configuration. It is null where the repository does not set it.
func (b *Block) providerSetting(name string) *value.Value {
	provider := b.providerBlock()
	switch {
	case provider == nil:
		return value.Nil
	case provider.Config.ForEach != nil:
		return value.Leaf(cty.DynamicPseudoType, value.Opaque, provider.Config.Address+"."+name, provider.Config.Address, provider.Config.Header)
	}
	return provider.single().Part(name).Value
}

func (b *Block) isInherited(name string) bool {
	if !slices.Contains(inherited[b.family()], name) {
		return false
	}
	attribute := b.Schema().Attributes[name]
	return attribute != nil && attribute.Optional && attribute.Computed
}

// inherits reports whether either side takes an argument from its provider, so that providerSettings compares it.
func (c *comparison) inherits(name string, before, after *value.Value) bool {
	return (before.Kind == value.Null || after.Kind == value.Null) && c.now.Block.isInherited(name)
}

func (c *comparison) providerSettings() {
	block := c.now.Block
	c.most = surely
	c.otherConfiguration()
	for _, name := range inherited[block.family()] {
		if before, after := c.before(name), c.now.Part(name).Value; c.inherits(name, before, after) && !ignoresAny(block.Config, name) {
			c.inheritedArgument(name, before, after)
		}
	}
	if tags, isTagged := tagging[block.family()]; isTagged && block.Declares(tags.all) && block.Declares(tags.own) {
		c.defaultTags(tags)
	}
}

// otherConfiguration is for a resource that is handed to another provider block, which may reach another account.
func (c *comparison) otherConfiguration() {
	if c.old.Instance == nil {
		return
	}
	old, now := c.old.Instance.Block.providerBlock(), c.now.Block.providerBlock()
	if old == nil || now == nil || old.Config.Address == now.Config.Address {
		return
	}
	family := c.now.Block.family()
	for _, name := range slices.Concat(old.Config.Body.Names(), now.Config.Body.Names()) {
		before, after := c.old.Instance.Block.providerSetting(name), c.now.Block.providerSetting(name)
		if name != tagging[family].setting && !slices.Contains(inherited[family], name) && !c.isSame(before, after) {
			c.diffs = append(c.diffs, Diff{
				Path: "provider", Step: Vertex{Block: c.now.Block}, Before: before, After: after, Changes: value.Maybe, Replaces: value.Maybe,
			})
			return
		}
	}
}

func (c *comparison) inheritedArgument(name string, before, after *value.Value) {
	block := c.now.Block
	step := Vertex{Block: block, Part: name}
	if before.Kind == value.Null && c.old.Instance != nil {
		before = c.old.Instance.Block.providerSetting(name)
	}
	if after.Kind == value.Null {
		if after = block.providerSetting(name); after.Kind != value.Null {
			step = Vertex{Block: block.providerBlock(), Part: name}
		}
	}
	found := c.differ(before, after, reading{ty: cty.String})
	if found == same || c.old.Instance == nil && (before.Kind != value.String || after.Kind != value.String || block.family() != "aws") {
		return
	}
	diff := Diff{Path: name, Step: step, Before: before, After: after, Changes: value.Maybe, Replaces: value.Maybe}
	// Where neither block sets it, it comes from the environment. Only AWS is known to act on another default.
	isSet := before.Kind != value.Null && after.Kind != value.Null && !after.MayWait()
	if c.learn(); found == surely && isSet && block.family() == "aws" && c.behaviour != nil && !c.otherRelease {
		diff.Changes, diff.Replaces = value.Yes, value.Yes
	}
	c.diffs = append(c.diffs, diff)
}

// defaults returns the tags that the provider adds to the block's instances.
func (t defaultTags) defaults(block *Block) *value.Value {
	given := block.providerSetting(t.setting)
	if given.Kind == value.Tuple && len(given.Items) == 1 {
		return orNull(given.Items[0].Get(t.own))
	}
	return given
}

// mergeTags returns the default tags with a resource's own over them.
func mergeTags(defaults, own *value.Value) *value.Value {
	if info, isUnknown := value.Blame("tags", nil, defaults, own); isUnknown {
		info.Cover(defaults, own)
		return value.UnknownOf(cty.Map(cty.String), info)
	}
	all := map[string]*value.Value{}
	for _, tags := range []*value.Value{defaults, own} {
		for n, key := range tags.Keys {
			if tags.Items[n].Kind != value.Null {
				all[key] = tags.Items[n]
			}
		}
	}
	return value.ObjectOf(all)
}

func (c *comparison) defaultTags(tags defaultTags) {
	block := c.now.Block
	defaults, own := tags.defaults(block), c.now.Part(tags.own).Value
	var before *value.Value
	if c.old.Instance != nil {
		before = tags.defaults(c.old.Instance.Block)
		if c.isSame(before, defaults) {
			return
		}
		before = mergeTags(before, own)
	} else if before = c.before(tags.all); !defaults.IsKnown() || !own.IsKnown() || block.providerBlock() == nil || block.family() != "aws" ||
		ignoresAny(block.Config, tags.own) || before.Kind == value.Null {
		return
	}
	after := mergeTags(defaults, own)
	found := c.differ(before, after, reading{ty: cty.Map(cty.String)})
	if found == same {
		return
	}
	if c.step = (Vertex{Block: block.providerBlock(), Part: tags.setting}); c.step.Block == nil {
		c.step = Vertex{Block: block}
	}
	if c.learn(); ignoresWhole(block.Config, tags.all) && block.family() == "aws" && c.behaviour != nil && c.behaviour.Legacy {
		return // for the older SDK, Terraform also puts back what the provider itself changes
	} else if ignoresAny(block.Config, tags.all) || block.providerSetting("ignore_tags").Kind != value.Null {
		found = perhaps
	}
	effect := schema.NotLearnt
	if !c.mayReplace(c.behaviour.Argument(tags.own), false) {
		effect = schema.InPlace
	}
	c.record(attributePath{key: tags.own, shown: tags.all}, before, after, effect, found)
	c.diffs[len(c.diffs)-1].rewritten = value.No
}

// providerSource returns the source address of a resource's provider, or "" where its name implies it.
func providerSource(module *config.Module, declared *config.Block) string {
	return module.ProviderSources[providerName(declared)]
}

func providerName(declared *config.Block) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(declared.Provider, "provider."), ".")
	return name
}

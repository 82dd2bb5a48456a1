package pairing

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Departure is an instance whose block goes from a root, and comes nowhere else in it. It holds no plan.
type Departure struct {
	Root string
	// At is its address there, and Block the outermost block on that which goes.
	At, Block address.Address
	// IsForgotten is set where a removed block keeps it from being destroyed, and IsUndecided where it may not exist.
	IsForgotten, IsUndecided bool

	description description
}

// description is what roots can compare, as they share no objects.
type description struct {
	label   string
	content value.Digest
	// name is zero unless it is known. arguments and provider have what is known of each.
	name                value.Digest
	arguments, provider map[string]value.Digest
}

// incidental are the arguments that differ from root to root, and say nothing of which object is meant.
var incidental = []string{"tags", "labels", "description", "default_tags", "default_labels", "ignore_tags", "features"}

// essentialArguments returns a digest of each argument that counts and is not incidental.
func essentialArguments(arguments *value.Value, digests *value.Digester, counts func(*value.Value) bool) map[string]value.Digest {
	found := map[string]value.Digest{}
	for i, name := range arguments.Keys {
		if counts(arguments.Items[i]) && !slices.Contains(incidental, name) {
			found[name] = digests.Of(arguments.Items[i])
		}
	}
	return found
}

func describe(instance *plan.Instance, digests *value.Digester) description {
	known := func(arguments *value.Value) map[string]value.Digest {
		return essentialArguments(arguments, digests, (*value.Value).IsKnown)
	}
	declared := instance.Block.Config
	d := description{label: declared.Address, content: instance.Content(digests), arguments: known(instance.Arguments())}
	if name := nameOfInstance(instance); name != nil && name.IsKnown() {
		d.name = value.DigestOf(declared.Address + packageOf(declared)).Mix(digests.Of(name))
	}
	home, name := instance.Block.Module.ProviderHome(declared.Provider)
	if provider := home.Node.Module.ByAddress[name]; provider != nil && firstOf(home.Block(provider)) != nil {
		d.provider = known(firstOf(home.Block(provider)).Arguments())
	}
	return d
}

func contradict(a, b map[string]value.Digest) bool {
	for name, digest := range a {
		if other, isKnown := b[name]; isKnown && other != digest {
			return true
		}
	}
	return false
}

// outermostMissing returns the shortest start of an address that a tree of modules does not declare, or nil.
func outermostMissing(root *config.Node, at address.Address) address.Address {
	for length := 1; length <= len(at); length++ {
		if root == nil {
			return at[:length]
		} else if declared, sure := address.Declared(root, at[:length]); declared == nil && sure {
			return at[:length]
		}
	}
	return nil
}

// Departures returns what another root may be taking over.
func (c *Change) Departures(root string) (found []Departure) {
	if c.Base == nil {
		return nil
	}
	gone := slices.Concat(c.Head.Prior.Objects, c.Head.Prior.Open)
	gone = slices.DeleteFunc(gone, func(object *plan.Object) bool {
		return len(object.Moves) > 0 || outermostMissing(c.Head.Root, object.At) == nil
	})
	if len(gone) == 0 {
		return nil
	}
	isRenamed, digests := c.renamedBlocks(), value.NewDigester(nil)
	add := func(instance *plan.Instance) {
		at := instance.Path()
		if !isUnnamed(instance) && !startsAtOrAbove(at, isRenamed) {
			found = append(found, Departure{
				Root: root, At: at, Block: outermostMissing(c.Head.Root, at), description: describe(instance, digests),
				IsForgotten: c.Head.ChangeOf(&plan.Object{At: at}).Action == plan.Forgotten, IsUndecided: isUndecided(instance.Block),
			})
		}
	}
	for _, object := range gone {
		if object.Instance != nil {
			add(object.Instance)
		} else if block, _ := c.Base.Top.At(object.Was); block != nil {
			holdsAny(block, func(inner *plan.Block) bool {
				add(firstOf(inner))
				return false
			})
		}
	}
	return found
}

// renamedBlocks returns the static addresses of the blocks that come back within the root.
func (c *Change) renamedBlocks() map[string]bool {
	renamed := map[string]bool{}
	for _, rename := range c.Renames() {
		for _, pair := range rename.Pairs {
			renamed[pair.From.Static()] = true
		}
		for _, object := range rename.Unpaired {
			renamed[object.At.Static()] = true
		}
	}
	for _, rename := range c.PossibleRenames(func(*plan.Block) bool { return true }) {
		renamed[rename.Old.Path().Static()] = true
	}
	return renamed
}

// Departures has those of every root. Once it is filled, goroutines may share it.
type Departures struct {
	byContent, byName map[value.Digest][]*Departure
	types             map[string]bool
}

// Add takes those of one root.
func (d *Departures) Add(departures []Departure) {
	if d.types == nil && len(departures) > 0 {
		d.byContent, d.byName, d.types = map[value.Digest][]*Departure{}, map[value.Digest][]*Departure{}, map[string]bool{}
	}
	for _, departure := range departures {
		resourceType, _, _ := strings.Cut(departure.description.label, ".")
		d.types[resourceType] = true
		d.byContent[departure.description.content] = append(d.byContent[departure.description.content], &departure)
		if name := departure.description.name; name != 0 {
			d.byName[name] = append(d.byName[name], &departure)
		}
	}
}

// IsEmpty reports whether no root loses a block.
func (d *Departures) IsEmpty() bool { return d == nil || len(d.types) == 0 }

// Arrival is a new instance that another root had.
type Arrival struct {
	*Departure
	To *plan.Instance
	// Block is the outermost new block that holds it.
	Block      *plan.Block
	IsImported bool
}

// Arrivals returns what a root makes anew of what the others lose. The plan is applied, and base is nil for a new root.
func (d *Departures) Arrivals(root string, head *plan.Plan, base *config.Node) (found []Arrival) {
	digests := value.NewDigester(nil)
	head.Top.Walk(true, func(block *plan.Block) {
		resourceType, _, _ := strings.Cut(block.Config.Address, ".")
		if !d.types[resourceType] || block.Config.Kind != config.Managed && !block.IsUnread() {
			return
		}
		comes := outermostMissing(base, block.Path())
		if comes == nil {
			return
		}
		for _, instance := range block.Expansion().Evaluated() {
			if departure := d.find(root, base, describe(instance, digests)); departure != nil {
				outermost := block
				for up := len(block.Path()) - len(comes); up > 0 && len(departure.Block) < len(departure.At); up-- {
					outermost = outermost.Module.Call.Block
				}
				found = append(found, Arrival{Departure: departure, To: instance, Block: outermost, IsImported: isImported(block)})
			}
		}
	})
	return found
}

func (d *Departures) find(root string, base *config.Node, now description) *Departure {
	alike, namesakes := d.byContent[now.content], d.byName[now.name]
	for _, departure := range slices.Concat(alike[:min(len(alike), fewEnough)], namesakes[:min(len(namesakes), fewEnough)]) {
		// A root that had the block too has only lost it for itself.
		was := departure.description
		if departure.Root != root && outermostMissing(base, departure.At) != nil && !contradict(was.provider, now.provider) && !contradict(was.arguments, now.arguments) {
			return departure
		}
	}
	return nil
}

func isImported(block *plan.Block) bool {
	target := "import." + block.Path().Static() + "."
	return slices.ContainsFunc(block.Module.Plan.Root.Module.Blocks, func(declared *config.Block) bool {
		return declared.Kind == config.Import && strings.HasPrefix(declared.Address+".", target)
	})
}

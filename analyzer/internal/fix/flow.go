package fix

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/schema"
)

// depth is where a value stands in the one that carries it.
type depth uint8

const (
	atTop depth = iota
	inObject
	inList
	// inDocument is for a value inside JSON or YAML, which is checked only when it is applied.
	inDocument
	// usedUp is for a value that an operator, template or function has made another of.
	usedUp
)

// nullConsumers are the functions whose result holds no null that they were given.
var nullConsumers = []string{"can", "coalesce", "compact", "contains", "keys", "length"}

// acceptsNull reports whether a site may be null wherever a block, which may be nil, is absent.
// A provider may refuse null, which no analysis of the code would show. What
// the language itself refuses is left to that analysis.
func (d *draft) acceptsNull(at site, absent *config.Block) bool {
	f, dropsMore := d.newFlow(absent), d.isJoinedWithin(at)
	isRefused := slices.ContainsFunc(f.from(at), func(a argument) bool { return !a.acceptsNull() || dropsMore && !a.takesAnything() })
	return !isRefused && !f.slipsThrough
}

// isJoinedWithin reports whether an expression around the site joins it with other text or items, which null in its place would drop too.
func (s site) isJoinedWithin(outer site) bool {
	return slices.ContainsFunc(s.path[len(outer.path)-1:len(s.path)-1], func(e expr) bool {
		switch e := e.(type) {
		case *hclsyntax.TemplateExpr:
			return true
		case *hclsyntax.TupleConsExpr:
			return len(e.Exprs) > 1
		}
		call := callOf(e, "concat", "format", "merge", "setunion")
		return call != nil && len(call.Args) > 1
	})
}

// mayDoWithout reports whether nothing is built wrong where null, another value or none stands in for the site's.
// Such a plan has no error, so only the code can tell.
func (d *draft) mayDoWithout(n need) bool {
	reached := d.newFlow(n.target).from(d.site)
	isExact := func(a argument) bool { return a.placesObject() || a.fillsObject() || a.protectsObject() }
	return len(reached) == 0 || n.isSwitchedOff && !slices.ContainsFunc(reached, isExact)
}

// isReadByPosition reports whether anything takes an item of the site's list by its place, or pairs it with another list's.
// values() sorts by key, which is the order of the items only by chance.
func (d *draft) isReadByPosition() bool {
	f := d.newFlow(nil)
	f.from(d.site)
	return f.isIndexed
}

// argument is a place where a value ends, other than an output of the root.
type argument struct {
	block *config.Block
	// name is "" for a meta-argument. schema is nil where the provider is not known, and for a module.
	name   string
	schema *schema.Attribute
	// within has the nested blocks around it.
	within []*config.Nested
	// isChecked is set for a precondition, a postcondition or an assert.
	isChecked bool
	// variable is the input of a module that we can read.
	variable *config.Block
	depth    depth
}

// A schema calls an argument optional also where one of several must be given.
// That is the rule in a resource that joins two things, and for where a thing is placed.
var (
	joinsThings = regexp.MustCompile(`_(association|attachment|binding|gateway|mapping|member|permission|propagation|route|rule|subscription|target)$`)
	placesThing = regexp.MustCompile(`(subnet|network|vpc|gateway|table|zone|template|cluster|project)_(id|name|arn|identifier)$|` +
		`^(ami|bucket|cidr_block|network|project|region|subnets?|subnetwork|zones?)$|subnet_(ids|group_name)$`)
)

// These match the names of arguments and of nested blocks. No schema says what either is for.
var (
	fillsThing    = regexp.MustCompile(`(^|_)(snapshot_(id|identifier|name|arn)s?|restore|replicate_source|source_(db|disk|image|snapshot))(_|$)`)
	protectsThing = regexp.MustCompile(`kms|encrypt|(^|_)(acl|auth|authentication|authorization|authorizer|boundary|certificates?|cidr_blocks|condition|` +
		`firewall|identity|instance_profile|key_vault|members?|password|policy|principals?|protection|roles?|scopes?|secret|security_groups?|` +
		`service_account|source_(account|arn|ranges)|ssl|tls|token|waf)(_|$)`)
)

// fillsObject reports whether the argument says where the object's data comes from, so that it starts empty without it.
func (a argument) fillsObject() bool { return a.isNamed(fillsThing) }

// protectsObject reports whether the argument encrypts, says who may do what, or stops a plan. Without it the object may be made all the same, but open.
// A provider's settings say in whose name every object is made.
func (a argument) protectsObject() bool {
	isPolicy := a.block.Kind == config.Data && protectsThing.MatchString(a.block.Type) && len(a.within) > 0
	return a.isChecked || a.block.Kind == config.Provider || isPolicy || a.isNamed(protectsThing)
}

func (a argument) isNamed(pattern *regexp.Regexp) bool {
	return pattern.MatchString(a.name) || slices.ContainsFunc(a.within, func(nested *config.Nested) bool { return pattern.MatchString(nested.Type) })
}

// placesObject reports whether the argument says where the object is, so that any other value puts it elsewhere.
func (a argument) placesObject() bool { return placesThing.MatchString(a.name) }

func (a argument) takesAnything() bool {
	return a.schema != nil && a.schema.Type == cty.DynamicPseudoType
}

func (a argument) acceptsNull() bool {
	switch {
	case a.depth == usedUp:
		return true
	case a.schema == nil:
		return false
	case a.takesAnything():
		return a.depth != atTop || a.schema.Optional
	case a.depth == atTop:
		// For a computed argument, null lets the provider choose.
		return a.schema.Optional && !a.schema.Computed && a.block.Kind == config.Managed && !joinsThings.MatchString(a.block.Type) && !a.placesObject()
	}
	return a.depth == inObject && a.schema.Type.IsMapType()
}

// isEssential reports whether the block is of no use without the argument. A queue is, without its dead-letter queue.
func (a argument) isEssential() bool {
	switch {
	case a.block.Kind == config.Call:
		return a.variable != nil && a.variable.Input.Default == cty.NilVal
	case a.block.Kind != config.Managed, joinsThings.MatchString(a.block.Type), a.placesObject():
		return true
	}
	// These resources have no other purpose than to hold their arguments.
	holdsOnly := a.block.Type == "terraform_data" || a.block.Type == "null_resource" || a.name == "keepers"
	return holdsOnly || a.schema != nil && !a.schema.Optional && slices.ContainsFunc(a.block.Body.Attributes, func(own *config.Attribute) bool { return own.Name == a.name })
}

// flow follows a value through locals, outputs and module inputs to the arguments that it ends in.
type flow struct {
	// plan is of the root that the value has got to, and roots returns all that it may get to.
	plan  *plan.Plan
	roots func() []Root
	// Behind the conditions, in the module origin, the value is there in any case.
	origin     *config.Module
	conditions []string
	seen       map[flowStep]bool
	reached    []argument
	// isIndexed is set once the value is found to be read by position.
	isIndexed bool
	// slipsThrough is set once the code is found to provide for its absence in a way that null does not set off.
	slipsThrough bool
}

type flowStep struct {
	block *config.Block
	depth depth
}

// newFlow is for a value that changes only where a block, which may be nil, is absent.
func (d *draft) newFlow(absent *config.Block) *flow {
	f := &flow{plan: d.root.Scenarios()[0].Head, origin: d.Module, seen: map[flowStep]bool{}}
	f.roots = func() []Root { return d.users(d.block.Range.Filename) }
	if absent != nil && d.isToggle(absent) {
		f.conditions = d.conditionsOf(absent)
	}
	return f
}

func (f *flow) from(at site) []argument {
	f.follow(at, atTop)
	return f.reached
}

func (f *flow) follow(at site, d depth) {
	if isSameModule(at.Module, f.origin) && len(f.conditions) > 0 && len(lacking(f.conditions, at.given())) == 0 {
		return
	}
	for ; at.parent() != nil; at = at.up() {
		f.isIndexed = f.isIndexed || d < inDocument && at.isTakenByPosition()
		f.slipsThrough = f.slipsThrough || d < inDocument && at.isComparedWithEmpty() || at.hasFallback(d)
		d = max(d, depthIn(at))
	}
	switch block := at.block; {
	case block.Kind == config.Local:
		f.toUsers(at.source, block, d)
	case block.Kind == config.Output && block.Value != nil && block.Value.Expr == at.expr():
		f.toCallers(at.Module, block, d)
	default:
		end := f.argumentAt(at)
		end.depth = d
		if variable := end.variable; variable != nil {
			f.toUsers(source{f.nodeOf(at.Module).Children[block.Name].Module}, variable, d)
			if len(variable.Preconditions) == 0 && (variable.Input.Nullable || variable.Input.Default != cty.NilVal) {
				return
			}
		}
		f.reached = append(f.reached, end)
	}
}

func (s site) isTakenByPosition() bool {
	p, isPick := pickOf(s.parent())
	loop, isLoop := s.parent().(*hclsyntax.ForExpr)
	return isPick && p.from == s.expr() || callOf(s.parent(), "zipmap", "slice", "index") != nil ||
		isLoop && loop.CollExpr == s.expr() && loop.KeyVar != ""
}

func (s site) isComparedWithEmpty() bool {
	test, ok := s.parent().(*hclsyntax.BinaryOpExpr)
	if !ok || s.text(test.LHS) != `""` && s.text(test.RHS) != `""` {
		return false
	}
	// The usual x != null && x != "" takes both for none.
	return !slices.ContainsFunc(s.sitesOf(s.path[0]), func(other site) bool {
		beside, isTest := other.parent().(*hclsyntax.BinaryOpExpr)
		return isTest && s.text(other.expr()) == s.text(s.expr()) && (isNull(beside.LHS) || isNull(beside.RHS))
	})
}

// hasFallback reports whether a try or lookup has a fallback for what is at a depth in the site. Neither takes it for null.
func (s site) hasFallback(d depth) bool {
	var fallbacks []expr
	if call := callOf(s.parent(), "try"); call != nil && d <= inObject && call.Args[0] == s.expr() {
		fallbacks = call.Args[1:]
	} else if call := callOf(s.parent(), "lookup"); call != nil && d == inObject && len(call.Args) == 3 && call.Args[0] == s.expr() {
		fallbacks = call.Args[2:]
	}
	return slices.ContainsFunc(fallbacks, func(fallback expr) bool { return !isNull(fallback) })
}

// depthIn returns where a site stands in the value of its parent.
func depthIn(at site) depth {
	switch parent := at.parent().(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.TemplateExpr:
		return usedUp
	case *hclsyntax.ConditionalExpr:
		if parent.Condition == at.expr() {
			return usedUp
		}
	case *hclsyntax.ObjectConsExpr:
		return inObject
	case *hclsyntax.TupleConsExpr, *hclsyntax.ForExpr:
		return inList
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains(nullConsumers, parent.Name) {
			return usedUp
		} else if parent.Name == "jsonencode" || parent.Name == "yamlencode" {
			return inDocument
		} else if parent.Name != "try" && parent.Name != "merge" {
			return inList
		}
	}
	return atTop
}

func (f *flow) isNew(block *config.Block, d depth) bool {
	isSeen := f.seen[flowStep{block, d}]
	f.seen[flowStep{block, d}] = true
	return !isSeen
}

func (f *flow) toUsers(module source, block *config.Block, d depth) {
	if f.isNew(block, d) {
		for _, use := range module.usesOf(block) {
			f.follow(use, d)
		}
	}
}

func (f *flow) toCallers(module *config.Module, output *config.Block, d depth) {
	if !f.isNew(output, d) {
		return
	}
	own := f.plan
	for _, root := range f.roots() {
		if scenarios := root.Scenarios(); len(scenarios) > 0 {
			f.plan = scenarios[0].Head
			f.toCallersInRoot(module, output, d)
		}
	}
	f.plan = own
}

func (f *flow) toCallersInRoot(module *config.Module, output *config.Block, d depth) {
	for _, node := range f.plan.Root.Nodes() {
		caller := source{node.Module}
		for _, call := range caller.Calls() {
			if child := node.Children[call.Name]; child == nil || !isSameModule(child.Module, module) {
				continue
			}
			for _, use := range caller.usesOf(call) {
				switch caller.refOf(use.expr()).Output() {
				case output.Name:
					f.follow(use, d)
				case "":
					f.follow(use, max(d, inList))
				}
			}
		}
	}
}

// argumentAt returns the argument whose whole value a site is.
func (f *flow) argumentAt(whole site) argument {
	node, found := f.nodeOf(whole.Module), argument{block: whole.block}
	found.isChecked = whole.block.Kind != config.Variable && slices.ContainsFunc(slices.Concat(whole.block.Preconditions, whole.block.Postconditions),
		func(c *config.Condition) bool { return c.Test == whole.expr() })
	if !whole.block.Kind.HasInstances() {
		return found
	}
	var known *schema.Block
	if whole.block.Kind != config.Call {
		known = (&plan.Module{Plan: f.plan, Node: node}).Block(whole.block).Schema()
	}
	found.name, found.schema = attributeFor(whole.expr(), whole.block.Body, known)
	found.within = blocksAround(whole.block.Body, whole.expr().Range())
	if child := node.Children[whole.block.Name]; child != nil && whole.block.Kind == config.Call {
		found.variable = child.Module.ByAddress["var."+found.name]
	}
	return found
}

func (f *flow) nodeOf(module *config.Module) *config.Node {
	nodes := f.plan.Root.Nodes()
	return nodes[slices.IndexFunc(nodes, func(node *config.Node) bool { return node.Module == module })]
}

// blocksAround returns the nested blocks that hold a range, the outermost first.
func blocksAround(body *config.Body, at hcl.Range) []*config.Nested {
	for _, nested := range body.Blocks {
		if nested.Range.Overlaps(at) {
			return append([]*config.Nested{nested}, blocksAround(nested.Body, at)...)
		}
	}
	return nil
}

// attributeFor returns the name of the argument whose value is e, and its schema where that is known.
func attributeFor(e expr, body *config.Body, known *schema.Block) (string, *schema.Attribute) {
	if known == nil {
		known = &schema.Block{}
	}
	for _, attribute := range body.Attributes {
		if attribute.Expr == e {
			return attribute.Name, known.Attributes[attribute.Name]
		}
	}
	for _, nested := range body.Blocks {
		var inner *schema.Block
		if found := known.Blocks[nested.Type]; found != nil {
			inner = found.Block
		}
		if name, attribute := attributeFor(e, nested.Body, inner); name != "" {
			return name, attribute
		}
	}
	return "", nil
}

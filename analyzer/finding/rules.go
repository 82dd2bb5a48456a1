package finding

// The rule ids.
const (
	UnknownKeys    = "unknown-keys"
	InvalidKeys    = "invalid-keys"
	MissingIndex   = "missing-index"
	AbsentInstance = "absent-instance"
	KeyMismatch    = "key-mismatch"
	IndexShift     = "index-shift"
	AddressChange  = "address-change"
	BadMove        = "bad-move"
	PositionalKeys = "positional-keys"
	PlanContract   = "plan-contract"
	BadItem        = "bad-item"

	PreventDestroy    = "prevent-destroy"
	ForcedReplacement = "forced-replacement"
	BrokenCall        = "broken-call"
)

// Traits are what the front ends need to know of a rule.
type Traits struct {
	// CanBeMeant is set where the findings are about a plan that runs, so that somebody may accept what it does.
	CanBeMeant bool
	// FixMoves is set where the moved blocks of a fix hold without its other edits.
	FixMoves bool
	// Foretells is the rule whose findings this one's notices warn of.
	Foretells string
	// ModuleRemedy is the advice for a module's author where a caller has the finding.
	ModuleRemedy string
	// IsForModule is set where only callers get the findings, each for one declaration of the module, and in words for its author.
	IsForModule bool
}

// rules is the one list of rules: they run in this order.
var rules = []struct {
	id     string
	traits Traits
}{
	{id: UnknownKeys},
	{id: InvalidKeys},
	{id: MissingIndex},
	{id: AbsentInstance},
	{id: KeyMismatch},
	{id: BadItem},
	{IndexShift, Traits{
		CanBeMeant:   true,
		ModuleRemedy: "Keep the items in their order and add new ones at the end, or release this as a breaking change.",
	}},
	{AddressChange, Traits{
		CanBeMeant: true, FixMoves: true,
		ModuleRemedy: "Add moved blocks to the module. Where the addresses depend on a caller's values, release this as a breaking change: each caller then needs its own.",
	}},
	{id: BadMove},
	{id: PreventDestroy},
	{ForcedReplacement, Traits{CanBeMeant: true}},
	{PositionalKeys, Traits{Foretells: IndexShift}},
	{PlanContract, Traits{Foretells: UnknownKeys}},
	{BrokenCall, Traits{IsForModule: true}},
}

// Rules lists every rule id, in the order in which they run.
func Rules() []string {
	ids := make([]string, len(rules))
	for i, rule := range rules {
		ids[i] = rule.id
	}
	return ids
}

// TraitsOf returns the traits of a rule, and none for an unknown id.
func TraitsOf(id string) Traits {
	for _, rule := range rules {
		if rule.id == id {
			return rule.traits
		}
	}
	return Traits{}
}

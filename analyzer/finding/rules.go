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
)

// CanBeMeant reports whether a rule's findings are about a plan that runs, so that somebody may accept what it does.
func CanBeMeant(rule string) bool {
	return rule == IndexShift || rule == AddressChange || rule == ForcedReplacement
}

// Rules lists every rule id. It is the one list of rules: they run in this order.
func Rules() []string {
	return []string{
		UnknownKeys, InvalidKeys, MissingIndex, AbsentInstance, KeyMismatch, BadItem,
		IndexShift, AddressChange, BadMove, PreventDestroy, ForcedReplacement,
		PositionalKeys, PlanContract,
	}
}

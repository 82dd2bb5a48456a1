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

	PreventDestroy    = "prevent-destroy"
	ForcedReplacement = "forced-replacement"
)

// Rules lists every rule id. It is the one list of rules: they run in this order.
func Rules() []string {
	return []string{
		UnknownKeys, InvalidKeys, MissingIndex, AbsentInstance, KeyMismatch,
		IndexShift, AddressChange, BadMove, PreventDestroy, ForcedReplacement,
		PositionalKeys, PlanContract,
	}
}

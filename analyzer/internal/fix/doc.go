// Package fix drafts the source edits that may mend a finding. A draft must hold
// for every valid input, or change nothing for those where it does not apply, and only
// the code can show that. Package verify then tries it with the inputs that there are.
//
// [ForError] drafts for a plan error, in the file that is named after its rule.
// [ForAddresses] drafts moved blocks (rename.go) and the rewrite to for_each (shift.go).
// Both return a [Patch] of bytes, which a [Printer] turns into edits of whole lines.
package fix

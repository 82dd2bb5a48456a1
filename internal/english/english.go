// Package english words counts and lists for messages, and takes names apart into words.
package english

import (
	"fmt"
	"strings"
	"unicode"
)

// Count is "1 root" or "2 roots".
func Count(n int, noun string) string { return fmt.Sprint(n, " ", ByNumber(n, noun, noun+"s")) }

// ByNumber picks the form that goes with so many.
func ByNumber(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// List is "a", "a and b" or "a, b and c".
func List(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// ShortList is List with only so many items, where that leaves out more than one.
func ShortList(items []string, most int) string {
	if len(items) > most+1 {
		items = append(items[:most:most], fmt.Sprint(len(items)-most, " more"))
	}
	return List(items)
}

// Words splits a name, in lower case, at all that is no letter or number.
func Words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

package pairing

import (
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/internal/english"
)

// fewEnough is the most candidates that are compared one by one.
const fewEnough = 32

// shortlists keep the pairing of thousands of equal instances from being
// quadratic. They index each long list by the words in its members' keys.
type shortlists[T any] map[*T]map[string][]T

// of returns the members that may be meant by an address. Where no key
// says which, it returns a few, which is enough to find the choice ambiguous.
func (s shortlists[T]) of(members []T, at address.Address, addressOf func(T) address.Address) []T {
	if len(members) <= fewEnough {
		return members
	}
	byWord := s[&members[0]]
	if byWord == nil {
		byWord = map[string][]T{}
		for _, member := range members {
			for word := range wordsOf(addressOf(member)) {
				byWord[word] = append(byWord[word], member)
			}
		}
		s[&members[0]] = byWord
	}
	best, bestWord := members, ""
	for word := range wordsOf(at) {
		if found := byWord[word]; len(found) > 0 && (len(found) < len(best) || len(found) == len(best) && word < bestWord) {
			best, bestWord = found, word
		}
	}
	return best[:min(len(best), fewEnough)]
}

// wordsOf returns the words in an address's keys, and all the keys as one.
func wordsOf(at address.Address) map[string]bool {
	found, whole := map[string]bool{}, ""
	for _, key := range keysOf(at) {
		for _, word := range english.Words(key) {
			found[word] = true
		}
		whole += "[" + squashed(key)
	}
	found[whole] = true
	return found
}

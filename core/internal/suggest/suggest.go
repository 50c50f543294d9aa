// Package suggest finds the word that a user most likely meant.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest bounds the work on a word that is no typing mistake.
const longest = 200

// Nearest returns the choice with the fewest edits from word, whatever the letter case. It
// returns "" if there are no choices.
func Nearest(word string, choices []string) string {
	word = strings.ToLower(word[:min(len(word), longest)])
	nearest, least := "", 0
	for _, choice := range choices {
		lower := strings.ToLower(choice)
		if edits := levenshtein.ComputeDistance(word, lower[:min(len(lower), longest)]); nearest == "" || edits < least {
			nearest, least = choice, edits
		}
	}
	return nearest
}

// Package plain keeps a user's text from acting on the terminal or the file that shows it.
package plain

import (
	"strings"
	"unicode"
)

// Text replaces control characters, other than tabs and line ends, with U+FFFD.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		control := unicode.IsControl(r) && r != '\t' && r != '\n'
		if control || unicode.Is(unicode.Bidi_Control, r) || r == 0xFFFE || r == 0xFFFF {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Line is Text with spaces for tabs and line ends.
func Line(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Text(text), "\t", " "), "\n", " ")
}

// Cell returns text for a CSV cell that no spreadsheet takes for a formula, even one that splits
// cells at semicolons. An apostrophe marks a cell as text.
func Cell(text string) string {
	parts := strings.Split(strings.TrimSpace(Line(text)), ";")
	for i, part := range parts {
		if rest := strings.TrimLeft(part, `"`); rest != "" && strings.ContainsRune("=+-@", rune(rest[0])) {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

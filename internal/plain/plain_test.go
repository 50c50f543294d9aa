package plain

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestControlCharactersDoNotPass(t *testing.T) {
	assert.Equal(t, "a\t\uFFFD[2J\uFFFD\uFFFD\né", Text("a\t\x1b[2J\u009b\u202e\né"))
	assert.Equal(t, "a b c", Line("a\tb\nc"))
}

func TestNoCellIsAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "\t+1": "'+1", "-1": "'-1", "@%p1 bra L;": "'@%p1 bra L;", "a;=1": "a;'=1", "a = b;": "a = b;",
	} {
		assert.Equal(t, want, Cell(text))
	}
}

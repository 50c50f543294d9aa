package names

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNames(t *testing.T) {
	const mangled = "_ZN2ns5scaleIfLi4EEEvPT_"
	assert.Equal(t, "ns::scale<float, 4>", Display(mangled))
	assert.Equal(t, "_Zebra", Display("_Zebra"))
	for plain, want := range map[string]bool{
		"scale": true, "ns::scale": true, "scale<float,4>": true, "scale<int, 4>": false, "cale": false, "ns": false,
	} {
		assert.Equal(t, want, Matches(mangled, plain), plain)
	}
}

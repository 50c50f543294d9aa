package ptx_test

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"warpline/core"
)

// Every case gives an H100's bits, timed or not, and is blamed for nothing.
func TestRecordedOutputs(t *testing.T) {
	cases, err := filepath.Glob("testdata/h100/*/*.launch.json")
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	modes := map[string]core.Options{
		"functional": {Functional: true},
		"timed":      {GPU: "h100"},
		"teaching":   {GPU: "teaching"},
	}
	for _, file := range cases {
		var want struct {
			Buffers map[string]struct{ SHA256 string }
		}
		data, err := os.ReadFile(strings.Replace(file, ".launch.", ".expect.", 1))
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &want))
		require.NotEmpty(t, want.Buffers)
		for mode, options := range modes {
			t.Run(filepath.Base(file)+"/"+mode, func(t *testing.T) {
				sim, err := core.Load(t.Context(), core.Disk(), file, options)
				require.NoError(t, err)
				defer sim.Close()
				report, err := sim.Run(t.Context())
				require.NoError(t, err)
				assert.Empty(t, report.Warnings)
				for name, buffer := range want.Buffers {
					got, err := sim.Buffer(t.Context(), name)
					require.NoError(t, err)
					sum := sha256.Sum256(got)
					assert.Equal(t, buffer.SHA256, hex.EncodeToString(sum[:]), name)
				}
			})
		}
	}
}

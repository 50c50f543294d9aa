package cuda_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each file of testdata/language has a kernel test(int one) whose CHECKs print their line if they fail.
// The argument is 1, which the optimiser cannot know.
const checkMacro = `#define CHECK(...) do { if (!(__VA_ARGS__)) printf("line %d fails\n", __LINE__ - 1); } while (0)` + "\n"

func TestLanguage(t *testing.T) {
	paths, err := filepath.Glob("testdata/language/*.cu")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		text := checkMacro + read(t, path)
		t.Run(filepath.Base(path), func(t *testing.T) {
			threads := 1
			if strings.Contains(path, "gpu_") {
				threads = 64
			}
			bothWays(t, text, func(t *testing.T, g *gpu) {
				assert.Empty(t, g.result.Notices)
				g.launch("test", dim(1), dim(threads), 1)
				assert.Equal(t, "done\n", g.stdout)
			})
			if threads == 1 && !testing.Short() { // it is plain C++, so g++ can check the checks
				t.Run("g++", func(t *testing.T) {
					assert.Equal(t, "done\n", onHost(t, "#include <stdio.h>\n"+text+"\nint main() { test(1); }"))
				})
			}
		})
	}
}

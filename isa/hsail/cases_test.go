package hsail_test

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"warpline/core"
	"warpline/isa/hsail"
)

func readFolder(t *testing.T, folder string) fstest.MapFS {
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	files := fstest.MapFS{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = &fstest.MapFile{Data: data}
	}
	return files
}

// simulate runs a launch file, and returns what reads its buffers.
func simulate(t *testing.T, files fstest.MapFS, name string, functional bool) func(buffer string) []byte {
	s, err := core.Load(t.Context(), files, name+".launch.json", core.Options{Functional: functional})
	require.NoError(t, err)
	t.Cleanup(s.Close)
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	assert.Empty(t, report.Warnings)
	return func(buffer string) []byte {
		data, err := s.Buffer(t.Context(), buffer)
		require.NoError(t, err)
		return data
	}
}

// Each case runs from its BRIG, from that under another name, from its text and from its disassembly.
func TestCases(t *testing.T) {
	folders, _ := filepath.Glob("testdata/cases/*")
	require.NotEmpty(t, folders)
	more, _ := filepath.Glob("../../../shared/reference/hsail/*")
	for _, folder := range append(folders, more...) {
		name, files := filepath.Base(folder), readFolder(t, folder)
		var expected struct {
			Buffers map[string]struct{ SHA256 string }
		}
		require.NoError(t, json.Unmarshal(files[name+".expect.json"].Data, &expected))
		disassembly, err := hsail.Disassemble(name, files[name+".brig"].Data)
		require.NoError(t, err)
		files[name+".asm"], files[name+".back.hsail"] = files[name+".brig"], &fstest.MapFile{Data: []byte(disassembly)}
		launch := string(files[name+".launch.json"].Data)
		for _, extension := range []string{".brig", ".asm", ".hsail", ".back.hsail"} {
			t.Run(name+extension, func(t *testing.T) {
				files[name+".launch.json"].Data = []byte(strings.Replace(launch, ".brig", extension, 1))
				buffer := simulate(t, files, name, extension != ".brig")
				for bufferName, want := range expected.Buffers {
					if sum := sha256.Sum256(buffer(bufferName)); want.SHA256 != "" {
						assert.Equal(t, want.SHA256, hex.EncodeToString(sum[:]), bufferName)
					}
				}
			})
		}
	}
}

func TestExamples(t *testing.T) {
	files := readFolder(t, "../../public/examples/hsail")
	for name, example := range map[string]struct {
		buffer string
		start  any
	}{
		"vector_add": {"c", []float32{0.5, 1.5, 2.5}},
		"divergence": {"steps", []uint32{0, 0, 1, 7, 2, 5, 8, 16, 3, 19}},
		"reduction":  {"sums", []uint32{32640, 98176, 163712, 229248}},

		"divergent_loops": {"out", []uint32{0}},
	} {
		want, err := binary.Append(nil, binary.LittleEndian, example.start)
		require.NoError(t, err)
		assert.Equal(t, want, simulate(t, files, name, false)(example.buffer)[:len(want)], name)
	}
}

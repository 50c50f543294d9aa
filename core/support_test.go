package core_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"warpline/core"
)

func testdata(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(data)
}

// memory makes a file system of names and contents, which alternate.
func memory(pairs ...string) fs.FS {
	files := map[string]core.File{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = strings.NewReader(pairs[i+1])
	}
	return core.Files(files)
}

// small returns files that launch one of the kernels in small.ptx.
func small(t testing.TB, kernel string, grid, block int, arguments string) fs.FS {
	return memory("small.ptx", testdata(t, "small.ptx"), "a.launch.json", fmt.Sprintf(
		"{\"program\": \"small.ptx\",\n\"kernel\": %q,\n\"grid\": %d,\n\"block\": %d,\n\"args\": [%s]}", kernel, grid, block, arguments))
}

const oneWord = `{"name": "out", "type": "u32", "count": 1}`

func load(t testing.TB, fsys fs.FS, name string, options core.Options) *core.Simulation {
	t.Helper()
	sim, err := core.Load(t.Context(), fsys, name, options)
	require.NoError(t, err)
	t.Cleanup(sim.Close)
	return sim
}

func run(t testing.TB, sim *core.Simulation) *core.Report {
	t.Helper()
	report, err := sim.Run(t.Context())
	require.NoError(t, err)
	return report
}

func reportOf(t testing.TB, sim *core.Simulation) *core.Report {
	t.Helper()
	report, err := sim.Report(t.Context())
	require.NoError(t, err)
	return report
}

func seek(t testing.TB, sim *core.Simulation, cycle int64) core.Position {
	t.Helper()
	at, err := sim.Seek(t.Context(), cycle)
	require.NoError(t, err)
	return at
}

func buffer(t testing.TB, sim *core.Simulation, name string) []byte {
	t.Helper()
	data, err := sim.Buffer(t.Context(), name)
	require.NoError(t, err)
	return data
}

// failure returns why something does not load or does not run.
func failure(t testing.TB, fsys fs.FS, name string, options core.Options) *core.Error {
	t.Helper()
	sim, err := core.Load(t.Context(), fsys, name, options)
	if err == nil {
		defer sim.Close()
		_, err = sim.Run(t.Context())
	}
	var fault *core.Error
	require.ErrorAs(t, err, &fault)
	return fault
}

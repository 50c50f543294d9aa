package core_test

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"warpline/core"
)

// hostile is a kernel's name that would act in a page, a spreadsheet or a terminal.
const hostile = "=<script>&\"\x1b[2J</title>"

// finished returns a run on one SM, whose timeline therefore holds all that the report counts.
func finished(t *testing.T) (*core.Simulation, *core.Report) {
	trace := strings.Replace(traceText(t), "vector_add", hostile, 1)
	sim := load(t, memory("k.traceg", trace), ".", core.Options{GPU: "teaching"})
	return sim, run(t, sim)
}

func export(t *testing.T, sim *core.Simulation, format string, options core.ExportOptions) string {
	var b strings.Builder
	warning, err := sim.Export(t.Context(), &b, format, options)
	require.NoError(t, err)
	require.Nil(t, warning)
	assert.NotContains(t, b.String(), "\x1b")
	return b.String()
}

func TestSVGShowsEachStateAndKeepsNamesText(t *testing.T) {
	sim, report := finished(t)
	text := export(t, sim, "svg", core.ExportOptions{})
	var svg struct {
		Title string `xml:"title"`
		Paths []struct {
			Class string `xml:"class,attr"`
			Fill  string `xml:"fill,attr"`
		} `xml:"path"`
	}
	require.NoError(t, xml.Unmarshal([]byte(text), &svg))
	assert.Equal(t, strings.Replace(hostile, "\x1b", "\uFFFD", 1)+" on teaching", svg.Title)

	var total int64
	for _, cycles := range report.Stalls {
		total += cycles
	}
	for state, cycles := range report.Stalls {
		share := fmt.Sprintf(`%.1f%% <tspan font-size="10">%s<`, 100*float64(cycles)/float64(total), state)
		assert.Equal(t, cycles > 0, strings.Contains(text, share), state)
	}
	page, err := os.ReadFile("../ui/panels/states.ts")
	require.NoError(t, err)
	for _, path := range svg.Paths {
		if path.Class != "" {
			assert.Regexp(t, regexp.MustCompile(`\b`+path.Class+`: \{[^}]*light: "`+path.Fill), string(page), "the page's colour")
		}
	}
}

func TestCSVAddsUpToTheReport(t *testing.T) {
	trace, _ := finished(t)
	for _, sim := range []*core.Simulation{trace, load(t, core.Disk(), "testdata/rotate.launch.json", core.Options{})} {
		report := run(t, sim)
		rows, err := csv.NewReader(strings.NewReader(export(t, sim, "csv", core.ExportOptions{}))).ReadAll()
		require.NoError(t, err)
		sums := map[string]int64{}
		for _, row := range rows[1:] {
			for i, cell := range row {
				assert.NotRegexp(t, `^[=+@-]`, cell)
				n, _ := strconv.ParseInt(cell, 10, 64)
				sums[rows[0][i]] += n
			}
		}
		assert.Equal(t, report.WarpInstructions, sums["warp_instructions"])
		for state, cycles := range report.Stalls {
			assert.Equal(t, cycles, sums[state], state)
		}
	}
}

func TestKanataFollowsItsFormat(t *testing.T) {
	sim, report := finished(t)
	for _, options := range []core.ExportOptions{{}, {From: report.Cycles / 3, To: report.Cycles / 2}} {
		lines := strings.Split(strings.TrimSuffix(export(t, sim, "kanata", options), "\n"), "\n")
		require.Equal(t, []string{"Kanata\t0004", fmt.Sprint("C=\t", options.From)}, lines[:2])
		begun, retired, arrows, open := 0, 0, 0, map[int]bool{}
		for _, line := range lines[2:] {
			fields := strings.Split(line, "\t")
			id, err := strconv.Atoi(fields[1])
			require.NoError(t, err)
			if fields[0] == "C" {
				require.Positive(t, id)
				continue
			}
			require.Len(t, fields, 4)
			if fields[0] == "I" {
				require.Equal(t, begun, id)
				begun, open[id] = begun+1, true
			}
			require.True(t, open[id], line)
			switch other, _ := strconv.Atoi(fields[2]); fields[0] {
			case "W":
				require.Less(t, other, id)
				arrows++
			case "R":
				require.Equal(t, retired, other)
				retired++
				delete(open, id)
			}
		}
		assert.Empty(t, open)
		assert.Positive(t, arrows)
		assert.Equal(t, options.To == 0, int64(retired) == report.WarpInstructions)
	}
}

func TestPerfettoSlicesNeverOverlapAndAddUp(t *testing.T) {
	sim, report := finished(t)
	var trace struct {
		TraceEvents []struct {
			Ph, Name, Cat     string
			Pid, Tid, Ts, Dur int64
		}
	}
	require.NoError(t, json.Unmarshal([]byte(export(t, sim, "perfetto", core.ExportOptions{})), &trace))
	ends, states, instructions := map[[2]int64]int64{}, map[string]int64{}, int64(0)
	for _, e := range trace.TraceEvents {
		if e.Ph != "X" {
			continue
		}
		track := [2]int64{e.Pid, e.Tid}
		require.GreaterOrEqual(t, e.Ts, ends[track])
		ends[track] = e.Ts + e.Dur
		switch e.Cat {
		case "state":
			states[e.Name] += e.Dur
		case "instruction":
			instructions++
		}
	}
	assert.Equal(t, report.WarpInstructions, instructions)
	for state, cycles := range report.Stalls {
		assert.Equal(t, cycles, states[state], state)
	}
}

func TestARunPastOneTimelineIsDrawnWholeAndExportedInParts(t *testing.T) {
	options := core.Options{GPU: "teaching", Set: []string{"launch.args.rounds=1500"}, CheckShared: new(false), History: true}
	sim := load(t, core.Disk(), "testdata/rotate.launch.json", options)
	report := run(t, sim)
	assert.Contains(t, export(t, sim, "svg", core.ExportOptions{}), "H936.0v", "the rows reach the right edge")
	warning, err := sim.Export(t.Context(), io.Discard, "kanata", core.ExportOptions{})
	require.NoError(t, err)
	require.NotNil(t, warning)
	assert.Contains(t, warning.Cause, "ends at cycle")
	assert.Contains(t, export(t, sim, "kanata", core.ExportOptions{From: report.Cycles - 100}), "ret")
}

func TestExportsOfNothingAreRefused(t *testing.T) {
	sim, report := finished(t)
	for want, options := range map[string]core.ExportOptions{
		"there is no SM 1": {SM: 1}, "kernel 2 has not run": {Kernel: 2}, "nothing to export": {From: report.Cycles},
	} {
		_, err := sim.Export(t.Context(), &strings.Builder{}, "svg", options)
		assert.ErrorContains(t, err, want)
	}
	_, err := sim.Export(t.Context(), &strings.Builder{}, "png", core.ExportOptions{})
	assert.ErrorContains(t, err, "choose from svg")
}
